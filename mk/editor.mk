# `make editor`: the program, with the page of `noisebake edit` in it. The page is the library as WebAssembly and a
# bundle of src/web/editor/. It is the same for every configuration and system, so it is built once.

.PHONY: editor editor-page editor-engine

PACKAGES_editor += clang lld wasi-libc libclang-rt-dev-wasm32 $(NODE_PACKAGES) $(SOURCE_PACKAGES)

EDITOR_GOALS := editor browser-test deb package-test windows windows-build windows-test windows-%-test
EDITOR_MODULES := src/web/node_modules/.package-lock.json
EDITOR_SCRIPTS := $(shell find src/web/editor src/web/page -type f)
EDITOR_SOURCES := $(foreach name,cjson stb libdeflate zstd,$(SOURCES)/$(name)/.pinned)
# The user's compiler and flags are for this machine.
EDITOR_SETTINGS = BUILD=build/editor/engine config=release CC=clang AR=ar CFLAGS=-O2 CPPFLAGS= LDFLAGS= LAUNCHER= \
	PKG_CONFIG=false KEEP_SETTINGS= CMAKE_FLAGS=$(call quote,--toolchain $(call quote,$(CURDIR)/cmake/wasm-toolchain.cmake) \
	-DNOISEBAKE_SOURCES=$(call quote,$(CURDIR)/$(SOURCES)))

build/editor/page/editor.html: mk/editor.mjs $(EDITOR_SCRIPTS) mk/keys.json $(EDITOR_MODULES) \
		$(EDITOR_SOURCES)
	@node mk/editor.mjs $(SOURCES) $(@D)

editor-page: build/editor/page/editor.html editor-engine

editor-engine: $(EDITOR_SOURCES) | after-setup
	@mkdir -p build/editor/engine
	@$(EDITOR_SETTINGS) $(if $(LOCK),flock build/editor/engine) sh mk/build.sh engine

editor: all
windows-build: editor-page

# The benchmark times the editor in Chromium, unless ONLY leaves that group out.
ifneq ($(if $(ONLY),$(filter editor,$(ONLY)),all),)
EDITOR_GOALS += bench
PACKAGES_bench += $(PACKAGES_editor) chromium
bench: $(NODE_TOOLS)
endif

# Once there is a page, every build keeps it up to date, so that it bakes what the program bakes.
ifneq ($(wildcard build/editor/page/engine.wasm)$(filter $(EDITOR_GOALS),$(MAKECMDGOALS)),)
before-build: editor-page
endif
