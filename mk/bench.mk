# `make bench [PEER=command] [ONLY="kernels png"]`. docs/performance.md has the other variables.

.PHONY: bench bench-programs

# Release 1.1.0 is built too, from git.
PACKAGES_bench += python3 time git python3-scipy

bench-programs: | before-build
	@$(call build,all bench-programs)

# Through the environment, so that a command may hold quotes.
export PEER PEER_AVX2 PEER_BASELINE
bench: bench-programs
	@$(PYTHON) -B bench/bench.py $(BUILD) --peer "$$PEER" --peer-avx2 "$$PEER_AVX2" --peer-baseline "$$PEER_BASELINE" \
		$(if $(BASELINE),--baseline $(call quote,$(BASELINE))) $(if $(ROUNDS),--rounds $(ROUNDS)) \
		$(if $(CLOCK),--clock $(CLOCK)) $(if $(ONLY),--only $(ONLY))
