# `make windows` cross-builds the program and the libraries, and packs them in a zip. `make windows-test` tests them
# under Wine. See docs/windows.md.

.PHONY: windows windows-build windows-test windows-system-test windows-program-test

# Without the preloader, Wine now and then finds its own heap where Windows needs the addresses, and does not start.
WINE_PACKAGES := wine wine64 wine64-preloader
PACKAGES_windows += clang lld llvm gcc-mingw-w64-x86-64-win32 zip $(PACKAGES_editor)
PACKAGES_windows-test += $(PACKAGES_windows) $(PACKAGES_test) $(WINE_PACKAGES)

WINDOWS_BUILD := build/windows
WINDOWS_LIBRARIES := build/windows-libraries
WINDOWS_TOOLCHAIN := --toolchain $(call quote,$(CURDIR)/cmake/windows/toolchain.cmake)
WINDOWS_SOURCES := $(foreach name,cjson stb libdeflate zlib libpng zstd giflib civetweb openexr,$(SOURCES)/$(name)/.pinned)
WINDOWS_ROOT := $(call quote,$(CURDIR)/$(WINDOWS_LIBRARIES)/root)
# The user's compiler and flags are for this machine.
WINDOWS_SETTINGS = BUILD=$(WINDOWS_BUILD) config=$(if $(filter strict%,$(config)),strict,release) CC=clang AR=ar \
	CFLAGS=-O2 CPPFLAGS= LDFLAGS= CMAKE_FLAGS=$(call quote,$(WINDOWS_TOOLCHAIN) -DCMAKE_FIND_ROOT_PATH=$(WINDOWS_ROOT) \
	-DCMAKE_PREFIX_PATH=$(WINDOWS_ROOT))

$(WINDOWS_LIBRARIES)/ready: $(WINDOWS_SOURCES) cmake/windows/toolchain.cmake cmake/windows/libraries/CMakeLists.txt
	@rm -rf $(@D)
	@CFLAGS=-O2 LDFLAGS= cmake -G Ninja -S cmake/windows/libraries -B $(@D) $(WINDOWS_TOOLCHAIN) \
		-DSOURCES=$(call quote,$(CURDIR)/$(SOURCES)) -DCMAKE_INSTALL_PREFIX=$(WINDOWS_ROOT) \
		-DCMAKE_INSTALL_MESSAGE=NEVER >/dev/null
	@echo "Building the libraries for Windows" >&2
	@cmake --build $(@D) --target install >$(@D)/log || { cat $(@D)/log; exit 1; }
	@touch $@

windows-build: $(WINDOWS_LIBRARIES)/ready
	@$(MAKE) --no-print-directory $(WINDOWS_SETTINGS) $(WINDOWS_BUILD)/all $(WINDOWS_BUILD)/windows-test-tools

windows: windows-build
	@VERSION=$(VERSION) BUILD=$(WINDOWS_BUILD) LIBRARIES=$(WINDOWS_ROOT) sh packaging/zip.sh

UNDER_WINE = NOISEBAKE_WINDOWS_BUILD=$(abspath $(WINDOWS_BUILD)) sh mk/wine.sh env

# Wine has one server for the folder, so the two halves take turns.
windows-test: | after-setup
	@$(MAKE) --no-print-directory windows-system-test
	@$(MAKE) --no-print-directory windows-program-test

# What is particular to Windows.
windows-system-test: windows $(PROGRAM)
	$(UNDER_WINE) $(PYTEST) -n auto $(or $(TESTS),tests/windows)

# The command line's own tests, with the .exe in place of the program. Much of a test is waiting for Wine's server.
windows-program-test: windows-build
	@$(call build,all test-tools)
	$(UNDER_WINE) NOISEBAKE_PROGRAM=$(abspath tests/windows/noisebake) PYTHONPATH=tests $(PYTEST) -n $$((2 * $$(nproc))) \
		-p support.wine_skips $(or $(TESTS),tests/program)
