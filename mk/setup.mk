# System packages. A goal names its own in PACKAGES_goal, and `make setup GOAL...` installs them first.

.PHONY: setup after-setup

LIBRARY_PACKAGES := libcjson-dev libstb-dev libdeflate-dev libpng-dev zlib1g-dev libzstd-dev libgif-dev libcivetweb-dev \
	libopenexr-dev
BUILD_PACKAGES := gcc libc6-dev cmake ninja-build pkg-config $(LIBRARY_PACKAGES)

# Alone, it prepares for the whole program, which has the editor.
SETUP_GOALS := $(or $(filter-out setup,$(MAKECMDGOALS)),editor)

setup:
	@sh mk/setup.sh $(sort $(BUILD_PACKAGES) $(foreach goal,$(SETUP_GOALS),$(PACKAGES_$(goal))))

# Everything that needs a package waits for this, so `make -j setup GOAL` is safe.
after-setup: $(filter setup,$(MAKECMDGOALS))

# npm writes this file last, so it stands for the packages of its folder.
%/node_modules/.package-lock.json: %/package.json %/package-lock.json | after-setup
	cd $* && npm ci --ignore-scripts --no-audit --no-fund --loglevel error
