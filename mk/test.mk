# `make test`: each tests/unit/test_*.c is a cmocka program, and pytest drives the real one.

.PHONY: test unit-test program-test

PACKAGES_test += libcmocka-dev python3-pytest python3-pytest-xdist python3-numpy python3-pil python3-jsonschema \
	python3-yaml python3-zstandard pngcheck

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
# Small programs that the Python tests call.
TEST_TOOLS := $(patsubst tests/tools/%.c,$(BUILD)/tests/%,$(wildcard tests/tools/*.c))
PYTEST = NOISEBAKE_BUILD=$(abspath $(BUILD)) NOISEBAKE_CONFIG=$(config) $(PYTHON) -B -m pytest -q

$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARY_LIBS) -lcmocka -o $@

$(TEST_TOOLS): $(BUILD)/tests/%: $(BUILD)/obj/tests/tools/%.o $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARY_LIBS) -o $@

test: unit-test program-test

unit-test: $(UNIT_TESTS)
	@set -e; for test in $^; do $$test; done

program-test: all $(TEST_TOOLS)
	$(PYTEST) -n auto $(or $(TESTS),tests/program)
