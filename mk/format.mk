# `make bench-png`: the shield's sheet through our PNG compression, and through stb_image_write's defaults.

.PHONY: bench bench-png

$(BUILD)/bench/png: $(BUILD)/obj/bench/png.o $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARY_LIBS) -o $@

bench: bench-png

bench-png: $(BUILD)/bench/png $(PROGRAM)
	@$(PROGRAM) bake -q presets/shield.json --format r8 -o $(BUILD)/bench/shield.png
	@$< $(BUILD)/bench/shield.png

# These have plain loops over every voxel, which gcc leaves scalar at -O2.
$(addprefix $(BUILD)/obj/src/,volume/mips.o format/png.o format/png_compress.o): OBJECT_FLAGS := -ftree-vectorize
