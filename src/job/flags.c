#include "job/flags.h"

#include "base/checked.h"
#include "format/file_plan.h"

#include <string.h>

static const struct {
    unsigned bit;
    const char *name, *reason;
} flags[] = {
    {NB_OPTION_FORMAT, "--format", "a .png or a .raw file cannot hold block compression"},
    {NB_OPTION_MIPS, "--mips", "a .raw file has no mips, and a .png only has them through a --sidecar"},
    {NB_OPTION_COMPRESS, "--compress", "only a .ktx2 file can be compressed"},
    {NB_OPTION_SRGB, "--srgb", "a .raw file cannot be tagged as sRGB, and neither can a normal or a vector"},
    {NB_OPTION_LAYOUT, "--layout", "only a .png or a flipbook (--as 2d) has a layout"},
    {NB_OPTION_COLUMNS, "--columns", "only a .png or a flipbook (--as 2d) has columns"},
    {NB_OPTION_SIDECAR, "--sidecar", "a .png takes unity or godot, and an .asset takes unity"},
    {NB_OPTION_PREMULTIPLY, "--premultiply", "it needs a volume with alpha that has not been multiplied yet"},
    {NB_OPTION_PADDING, "--padding", "only an image or a flipbook (--as 2d) has padding"},
    {NB_OPTION_MOTION, "--motion", "a vector field cannot hold motion vectors"},
    {NB_OPTION_GREEN, "--green", "it is for --motion"},
    {NB_FLAG_INPUT_GRID, "--input-grid", "it cuts pictures and 2D textures that do not give their own frames"},
    {NB_FLAG_SET, "--set", "it changes presets, and no input is one"},
    {NB_FLAG_OUT_DIR, "--out-dir", "-o replaces the preset's outputs; put the folder in that path"},
    {NB_FLAG_INPUT_SIZE, "--input-size", "it describes files that do not give their own size"},
    {NB_FLAG_INPUT_FORMAT, "--input-format", "it describes files that do not give their own format"},
    {NB_FLAG_INPUT_OFFSET, "--input-offset", "it is for files of bare voxels that have no description"},
    {NB_FLAG_CONTENT, "--content",
     "it describes files that do not say what they hold; a preset has the key \"content\""},
};

static unsigned bit_if(bool condition, unsigned bit) {
    return condition ? bit : 0;
}

unsigned nb_flags_asking(const nb_output_options *options, const nb_input_hint *hint) {
    unsigned idle = bit_if(!options->mips, NB_OPTION_MIPS) | bit_if(!options->compress, NB_OPTION_COMPRESS) |
                    bit_if(!options->srgb, NB_OPTION_SRGB) | bit_if(!options->sidecar, NB_OPTION_SIDECAR) |
                    bit_if(!options->premultiply, NB_OPTION_PREMULTIPLY) |
                    bit_if(!options->padding, NB_OPTION_PADDING) | bit_if(!options->motion, NB_OPTION_MOTION);
    return (options->given & ~idle) | bit_if(hint->size.side[0], NB_FLAG_INPUT_SIZE) |
           bit_if(hint->format.channels, NB_FLAG_INPUT_FORMAT) | bit_if(hint->offset, NB_FLAG_INPUT_OFFSET) |
           bit_if(hint->content, NB_FLAG_CONTENT) | bit_if(hint->grid[0], NB_FLAG_INPUT_GRID);
}

unsigned nb_flags_reaching_output(unsigned taken, const nb_output *output, const nb_volume_spec *spec) {
    const nb_container *container = nb_container_of(output->name);
    return taken & ~bit_if(container && container->is_image && !output->options.sidecar, NB_OPTION_MIPS) &
           ~bit_if(!nb_can_premultiply(spec), NB_OPTION_PREMULTIPLY) & ~bit_if(nb_is_direction(spec), NB_OPTION_SRGB);
}

unsigned nb_flags_reaching_file(const nb_input_hint *hint, const nb_reader_info *file) {
    nb_voxel_format format = file->info.format;
    return bit_if(file->grid[0], NB_FLAG_INPUT_GRID) | bit_if(hint->content == file->info.content, NB_FLAG_CONTENT) |
           bit_if(nb_extent_equal(hint->size, file->info.size), NB_FLAG_INPUT_SIZE) |
           bit_if(hint->format.type == format.type && hint->format.channels == format.channels, NB_FLAG_INPUT_FORMAT) |
           bit_if(strcmp(file->container, "raw") == 0 && !file->description_path, NB_FLAG_INPUT_OFFSET);
}

void nb_warn_of_unused_flags(unsigned unused, nb_diagnostics *diagnostics) {
    for (size_t i = 0; i < NB_COUNT(flags); i++)
        if (unused & flags[i].bit)
            nb_warn(diagnostics, (nb_place){0}, NB_WARN_UNUSED_FLAG, "%s had no effect: %s", flags[i].name,
                    flags[i].reason);
}
