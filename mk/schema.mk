# `make schema` prints the table of keys, and writes the JSON Schema, the manual's tables and the fuzzer's dictionary from
# it. A test fails while one of them is out of date.

.PHONY: schema

schema: | after-setup
	@$(call build,keys)
	$(BUILD)/keys | sed 's/{"name":"[^"]*","group"/\n&/g' > mk/keys.json
	$(PYTHON) mk/language.py
