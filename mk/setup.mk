# System packages. A goal names its own in PACKAGES_goal, and `make setup GOAL...` installs them first.

.PHONY: setup libraries

PACKAGE_libcjson := libcjson-dev
PACKAGE_stb := libstb-dev
PACKAGE_libdeflate := libdeflate-dev
PACKAGE_libpng := libpng-dev
PACKAGE_zlib := zlib1g-dev
PACKAGE_libzstd := libzstd-dev
PACKAGE_cgif := libcgif-dev
LIBRARY_PACKAGES := $(foreach library,$(LIBRARIES),$(PACKAGE_$(library)))
BUILD_PACKAGES := gcc libc6-dev pkg-config $(LIBRARY_PACKAGES)

setup:
	@sh mk/setup.sh $(sort $(BUILD_PACKAGES) $(foreach goal,$(MAKECMDGOALS),$(PACKAGES_$(goal))))

# Everything that compiles waits for this, and this waits for `setup`, so `make -j setup GOAL` is safe.
libraries: $(filter setup,$(MAKECMDGOALS))
	@command -v $(firstword $(PKG_CONFIG)) >/dev/null || \
		{ echo 'pkg-config is missing: install the package pkg-config, or run `make setup`' >&2; exit 1; }
	@status=0; $(foreach library,$(LIBRARIES),$(PKG_CONFIG) --exists $(library) || { status=1; \
		echo '$(library) is missing: install the package $(PACKAGE_$(library)), or run `make setup`' >&2; };) \
		exit $$status
