# `make reproduce-test`: the golden hashes from other compilers, vector widths and CPUs. Needs an x86-64 Debian.

REPRODUCE_GOALS := golden-clang golden-wide golden-nehalem golden-aarch64
.PHONY: golden reproduce-test thread-test $(REPRODUCE_GOALS)

PACKAGES_reproduce-test += clang qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
PACKAGES_thread-test += $(PACKAGES_test)

SYSROOT := $(abspath build/sysroot-arm64)

# Sixteen lanes in portable code: the logic of the AVX-512 kernels, for a machine that cannot run those.
FLAGS_wide := -O1 -DNB_UNROLL= -DNB_LANES=16 -Wno-psabi
ifeq ($(config),wide)
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2)
endif
FLAGS_aarch64 := -Werror --sysroot=$(SYSROOT) -Wl,-rpath-link,$(SYSROOT)/lib/aarch64-linux-gnu

golden: $(PROGRAM)
	@sh tests/golden/verify.sh $(RUNNER) $(abspath $(PROGRAM))

reproduce-test: $(REPRODUCE_GOALS)

golden-clang: | libraries
	@$(MAKE) config=strict-clang golden

golden-wide: | libraries
	@$(MAKE) config=wide golden

golden-nehalem: $(PROGRAM)
	@sh tests/golden/verify.sh qemu-x86_64 -cpu Nehalem $(abspath $(PROGRAM))

golden-aarch64: $(SYSROOT)/ready
	@PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) \
		PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/aarch64-linux-gnu/pkgconfig:$(SYSROOT)/usr/share/pkgconfig \
		$(MAKE) config=aarch64 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar RUNNER='qemu-aarch64 -L $(SYSROOT)' golden

$(SYSROOT)/ready: mk/sysroot.sh | libraries
	sh mk/sysroot.sh arm64 $(SYSROOT) libc6-dev $(LIBRARY_PACKAGES)
	@touch $@

# `make thread-test`: all that runs on the pool, under ThreadSanitizer.
thread-test: | libraries
	@FLAGS=-j4 $(MAKE) config=thread golden
	@$(MAKE) config=thread program-test TESTS=tests/program/test_threads.py
