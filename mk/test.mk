# `make test`: each tests/unit/test_*.c is a cmocka program, and pytest drives the real one.

.PHONY: test unit-test program-test

PACKAGES_test += libcmocka-dev python3-pytest python3-pytest-xdist python3-numpy python3-scipy python3-pil python3-jsonschema \
	python3-yaml python3-openimageio python3-zstandard pngcheck make binutils locales

UNIT_TESTS := $(patsubst tests/unit/%.c,tests/%,$(wildcard tests/unit/test_*.c))
PYTEST = NOISEBAKE_BUILD=$(abspath $(BUILD)) NOISEBAKE_CONFIG=$(config) $(PYTHON) -B -m pytest -q

test: unit-test program-test

unit-test: | after-setup
	@$(call build,$(UNIT_TESTS))
	@set -e; for test in $(UNIT_TESTS); do $(BUILD)/$$test; done

program-test: | after-setup
	@$(call build,all test-tools $(filter tests/test_library%,$(UNIT_TESTS)))
	$(PYTEST) -n auto $(or $(TESTS),tests/program)
