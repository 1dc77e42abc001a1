# The runtime's own goals: its benchmark, its example, the plots of docs/runtime.md, and its portability.

.PHONY: bench bench-runtime

$(BUILD)/bench/runtime: $(BUILD)/obj/bench/runtime.o $(RUNTIME_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ -lm -o $@

bench: bench-runtime

bench-runtime: $(BUILD)/bench/runtime
	@$<
