# Bakes each presets/NAME.json to build/NAME.ktx2, and again when anything that it reads has changed.

NOISEBAKE ?= noisebake
VOLUMES := $(patsubst presets/%.json,build/%.ktx2,$(wildcard presets/*.json))

.PHONY: all clean

all: $(VOLUMES)

build/%.ktx2: presets/%.json
	$(NOISEBAKE) bake $< -o $@ --depfile $@.d

-include $(VOLUMES:=.d)

clean:
	rm -rf build
