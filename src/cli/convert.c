/* noisebake convert: the same voxels in another container, format or size. */
#include "job/convert.h"
#include "cli/shared_flags.h"

typedef struct {
    nb_run_def run;
    nb_extent size;
} convert_settings;

static const nb_flag flags[] = {
    {"--size", "WxHxD", "resample to this size", nb_parse_extent, .offset = offsetof(convert_settings, size)},
    {0},
};

static bool check(const void *settings, nb_error *error) {
    return ((const nb_run_def *)settings)->outputs.paths.count > 0 || nb_fail(error, NB_USAGE, "convert needs -o FILE");
}

static void convert(nb_run *run, const void *settings, const nb_strings *operands) {
    nb_convert(run, operands->items[0], ((const convert_settings *)settings)->size);
}

const nb_command nb_convert_command = {
    .name = "convert",
    .usage = "INPUT -o FILE... [flags]",
    .summary = "write a volume in another container, format or size",
    .description = "Writes the voxels of a volume file or a preset in another container, format or size. It keeps\n"
                   "all that the target can hold: the content, the kind of texture, mips and compressed blocks.",
    .examples = "noisebake convert shield.ktx2 -o shield.png --layout grid --sidecar godot\n"
                "noisebake convert smoke.raw --input-size 64x64x32 --input-format r16f -o smoke.ktx2\n"
                "noisebake convert shield.ktx2 --size 32 -o small.dds",
    .least_operands = 1,
    .most_operands = 1,
    .flags = {nb_output_path_flags, flags, nb_output_option_flags, nb_pipeline_flags, nb_common_flags},
    .settings_size = sizeof(convert_settings),
    .check = check,
    .work = convert,
};
