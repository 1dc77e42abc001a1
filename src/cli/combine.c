/* noisebake combine: the blend of two inputs. */
#include "job/combine.h"
#include "cli/shared_flags.h"

#include <stdlib.h>

typedef struct {
    nb_run_def run;
    nb_combine_def def;
    unsigned mode_given;
} combine_settings;

static bool parse_scale(const nb_flag *flag, const char *text, void *value, nb_error *error) {
    nb_scale *scale = value;
    *scale = (nb_scale){{1, 1, 1}, nb_names_equal(text, "fit")};
    if (scale->fit)
        return true;
    int count = 0;
    bool in_range = true, ended = false;
    for (const char *at = text; in_range && !ended && count < 3; count++) {
        char *end;
        scale->factor[count] = strtod(at, &end);
        ended = *end == 0;
        in_range = scale->factor[count] >= flag->least && scale->factor[count] <= flag->most && (ended || *end == ',');
        at = end + !ended;
    }
    if (count == 1)
        scale->factor[1] = scale->factor[2] = scale->factor[0];
    return (in_range && ended && count != 2) ||
           nb_fail(error, NB_USAGE, "\"%s\" is not a scale: fit, or one number or X,Y,Z from 1/%d to %d", text,
                   NB_MAX_SIDE, NB_MAX_SIDE);
}

#define AT(member) .offset = offsetof(combine_settings, def.member)
#define SCALE_RANGE .least = 1.0 / NB_MAX_SIDE, .most = NB_MAX_SIDE

static const nb_flag flags[] = {
    {"--mode", "MODE", "how to blend", nb_parse_choice, AT(mode), .choices = nb_blend_modes, .given_bit = 1,
     .given_offset = offsetof(combine_settings, mode_given)},
    {"--opacity", "X", "of TOP, 0 to 1 (default: 0.5 for normal, else 1)", nb_parse_number, AT(opacity), .most = 1},
    {"--size", "WxHxD", "of the result (default: the larger scaled input)", nb_parse_extent, AT(size)},
    {"--base-scale", "X,Y,Z", "stretch BASE: one number, three, or fit", parse_scale, AT(scales[0]), SCALE_RANGE},
    {"--top-scale", "X,Y,Z", "stretch TOP", parse_scale, AT(scales[1]), SCALE_RANGE},
    {0},
};

static void set_defaults(void *settings) {
    ((combine_settings *)settings)->def =
        (nb_combine_def){.opacity = -1, .scales = {{.factor = {1, 1, 1}}, {.factor = {1, 1, 1}}}};
}

static bool check(const void *settings, nb_error *error) {
    const combine_settings *self = settings;
    if (!self->mode_given)
        return nb_fail(error, NB_USAGE, "combine needs --mode MODE; noisebake combine --help lists the modes");
    return self->run.outputs.paths.count > 0 || nb_fail(error, NB_USAGE, "combine needs -o FILE");
}

static void combine(nb_run *run, const void *settings, const nb_strings *operands) {
    nb_combine(run, operands->items[0], operands->items[1], &((const combine_settings *)settings)->def);
}

const nb_command nb_combine_command = {
    .name = "combine",
    .usage = "BASE TOP --mode MODE -o FILE... [flags]",
    .summary = "blend two volumes",
    .description = "Blends two volume files or presets, channel by channel. A smaller input repeats.",
    .examples = "noisebake combine spherical.ktx2 fuzzy.ktx2 --mode overlay -o shield.ktx2\n"
                "noisebake combine cloud.ktx2 mask.json --mode multiply --top-scale fit -o puff.png",
    .least_operands = 2,
    .most_operands = 2,
    .flags = {nb_output_path_flags, flags, nb_output_option_flags, nb_pipeline_flags, nb_common_flags},
    .settings_size = sizeof(combine_settings),
    .set_defaults = set_defaults,
    .check = check,
    .work = combine,
};
