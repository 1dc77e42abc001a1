# make            build/noisebake and build/libnoisebake.a
# make setup      installs the system packages that the other goals on the command line need
# make bake       bakes presets/ into out/
# make test       the tests; `make config=sanitize test` runs them under ASan and UBSan
# The other goals stand in mk/, one topic a file.

VERSION := 1.0.0

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all bake clean

include mk/config.mk
include mk/program.mk
include $(filter-out mk/config.mk mk/program.mk mk/setup.mk,$(sort $(wildcard mk/*.mk)))
include mk/setup.mk

all: $(PROGRAM) $(RUNTIME_LIBRARY)

bake: $(PROGRAM)
	$(PROGRAM) bake presets --out-dir out

clean:
	rm -rf build
