# `make browser-test`: the preview page, the editor and the example shader in Chromium, which CHROMIUM or PATH names.
# `noisebake open` is tested in Firefox too, which FIREFOX or PATH names.
# `make lint-js`: prettier, eslint and tsc. Both get their tools from npm; the program needs none of this.

.PHONY: browser-test lint-js format-js

# Node.js from elsewhere conflicts with Debian's packages.
NODE_PACKAGES := $(if $(shell command -v node),,nodejs) $(if $(shell command -v npm),,npm)
PACKAGES_browser-test += $(PACKAGES_editor) chromium firefox-esr
PACKAGES_lint-js += $(NODE_PACKAGES)
PACKAGES_lint += $(NODE_PACKAGES)

NODE_MODULES := tests/browser/node_modules
NODE_TOOLS := $(NODE_MODULES)/.package-lock.json
WEB_FILES = $(foreach extension,js mjs ts tsx html css,$(call find_files,*.$(extension)))
PRETTIER = $(NODE_MODULES)/.bin/prettier --log-level warn --print-width 120

browser-test: $(PROGRAM) $(NODE_TOOLS)
	@NOISEBAKE_BUILD=$(abspath $(BUILD)) node --test --test-concurrency 2 --test-reporter spec \
		$(or $(TESTS),$(wildcard tests/browser/*.test.js))

lint: lint-js

lint-js: $(NODE_TOOLS) src/web/node_modules/.package-lock.json
	$(PRETTIER) --check $(WEB_FILES)
	$(NODE_MODULES)/.bin/eslint --config tests/browser/eslint.config.js --max-warnings 0 $(filter-out %.html %.css,$(WEB_FILES))
	$(NODE_MODULES)/.bin/tsc --project src/web

format: format-js

format-js: $(NODE_TOOLS)
	$(PRETTIER) --write $(WEB_FILES)
