# `make reproduce-test`: the golden hashes from other compilers, vector widths and CPUs. Needs an x86-64 Debian.

REPRODUCE_GOALS := golden-clang golden-wide golden-nehalem golden-aarch64
.PHONY: golden reproduce-test thread-test $(REPRODUCE_GOALS)

PACKAGES_reproduce-test += clang qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
PACKAGES_thread-test += $(PACKAGES_test)

SYSROOT := $(abspath build/sysroot-arm64)

AARCH64_FLAGS := -O2 -Werror --sysroot=$(SYSROOT) -Wl,-rpath-link,$(SYSROOT)/lib/aarch64-linux-gnu

# The golden presets pin down edge cases, so they smear a border and overflow a half on purpose.
VERIFY_GOLDEN = FLAGS="$$FLAGS --no-warn smear --no-warn lost-values" sh tests/golden/verify.sh

golden: $(PROGRAM)
	@$(VERIFY_GOLDEN) $(RUNNER) $(abspath $(PROGRAM))

reproduce-test: $(REPRODUCE_GOALS)

golden-clang: | after-setup
	@$(MAKE) config=strict-clang golden

golden-wide: | after-setup
	@$(MAKE) config=wide golden

golden-nehalem: $(PROGRAM)
	@$(VERIFY_GOLDEN) qemu-x86_64 -cpu Nehalem $(abspath $(PROGRAM))

golden-aarch64: $(SYSROOT)/ready
	@PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) \
		PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/aarch64-linux-gnu/pkgconfig:$(SYSROOT)/usr/share/pkgconfig \
		$(MAKE) config=aarch64 CC=aarch64-linux-gnu-gcc CFLAGS='$(AARCH64_FLAGS)' \
		CMAKE_FLAGS=-DCMAKE_PREFIX_PATH=$(SYSROOT)/usr \
		RUNNER='qemu-aarch64 -L $(SYSROOT)' golden

$(SYSROOT)/ready: mk/sysroot.sh mk/setup.mk | after-setup
	sh mk/sysroot.sh arm64 $(SYSROOT) libc6-dev $(LIBRARY_PACKAGES)
	@touch $@

# `make thread-test`: all that runs on the pool, and the library's tests, under ThreadSanitizer.
thread-test: | after-setup
	@FLAGS=-j4 $(MAKE) config=thread golden
	@$(MAKE) config=thread unit-test UNIT_TESTS='$(filter tests/test_library%,$(UNIT_TESTS))'
	@$(MAKE) config=thread program-test TESTS=tests/program/test_threads.py
