# `make lint`: formatters, linters and type checks. `make format` rewrites what the formatters object to.

.PHONY: lint format lint-format lint-python lint-shell

PACKAGES_lint += clang clang-format clang-tidy mingw-w64-x86-64-dev black flake8 mypy shellcheck $(PACKAGES_test)

find_files = $(sort $(shell find $(wildcard mk packaging src tests bench docs examples) -name node_modules -prune -o -type f -name '$(1)' -print))
C_FILES := $(call find_files,*.c)
H_FILES := $(call find_files,*.h)
PYTHON_FILES := $(call find_files,*.py)
TYPED_PYTHON_FILES := $(filter-out tests/%,$(PYTHON_FILES))
TIDY_FLAGS = -std=c11 -Isrc -Isrc/runtime -Isrc/library -D_FILE_OFFSET_BITS=64 -DNB_VERSION='"$(VERSION)"' \
	-DNB_KERNEL_ISA=baseline $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags libcjson stb libpng OpenEXR))
BLACK := $(PYTHON) -m black --quiet --line-length 120

lint: lint-format lint-python lint-shell $(C_FILES:%=build/tidy/%.ok)

lint-format: | after-setup
	clang-format --dry-run -Werror $(C_FILES) $(H_FILES)

lint-python: | after-setup
	$(BLACK) --check --diff $(PYTHON_FILES)
	$(PYTHON) -m flake8 $(PYTHON_FILES)
	$(if $(TYPED_PYTHON_FILES),$(PYTHON) -m mypy --cache-dir build/mypy $(TYPED_PYTHON_FILES))

lint-shell: | after-setup
	shellcheck $(wildcard .ci/run) $(call find_files,*.sh)

build/tidy/src/os/win32/%.ok build/tidy/tests/windows/%.ok: TIDY_FLAGS = --target=x86_64-w64-mingw32 -std=c11 -Isrc \
	-Isrc/runtime -Isrc/library -D_WIN32_WINNT=0x0A00 -DWIN32_LEAN_AND_MEAN -DNOGDI -idirafter /usr/share/mingw-w64/include

build/tidy/%.ok: % $(H_FILES) .clang-tidy | after-setup
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) > $@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

format:
	clang-format -i $(C_FILES) $(H_FILES)
	$(BLACK) $(PYTHON_FILES)
