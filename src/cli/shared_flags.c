#include "cli/shared_flags.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool parse_format_among(const nb_choice *formats, const char *text, nb_voxel_format *format, nb_error *error) {
    int choice;
    if (!nb_parse_choice(&(nb_flag){.choices = formats}, text, &choice, error))
        return false;
    *format = nb_voxel_format_from_choice(choice);
    return true;
}

bool nb_parse_voxel_format(const nb_flag *flag, const char *text, void *value, nb_error *error) {
    (void)flag;
    return parse_format_among(nb_voxel_formats, text, value, error);
}

static bool parse_input_format(const nb_flag *flag, const char *text, void *value, nb_error *error) {
    (void)flag;
    return parse_format_among(nb_input_formats, text, value, error);
}

static bool parse_grid(const nb_flag *flag, const char *text, void *value, nb_error *error) {
    (void)flag;
    const char *rest = nb_grid_parse(text, value);
    return (rest && !*rest) || nb_fail(error, NB_USAGE, "\"%s\" is not columns and rows such as 8x4", text);
}

static bool parse_output_format(const nb_flag *flag, const char *text, void *value, nb_error *error) {
    (void)flag;
    int choice;
    if (!nb_parse_choice(&(nb_flag){.choices = nb_output_formats}, text, &choice, error))
        return false;
    nb_output_options *options = value;
    nb_choose_output_format(options, choice);
    options->given |= NB_OPTION_FORMAT;
    return true;
}

bool nb_parse_seeds(const nb_flag *flag, const char *text, void *value, nb_error *error) {
    char *end;
    uint64_t first = strtoull(text, &end, 10);
    bool is_range = isdigit((unsigned char)*text) && strncmp(end, "..", 2) == 0 && isdigit((unsigned char)end[2]);
    uint64_t last = is_range ? strtoull(end + 2, &end, 10) : 0;
    if (!is_range || *end != 0 || last < first)
        return nb_fail(error, NB_USAGE, "expected a rising range such as 1..16, not \"%s\"", text);
    if (last > UINT32_MAX)
        return nb_fail(error, NB_USAGE, "a seed is at most %u", UINT32_MAX);
    if (last - first >= (uint64_t)flag->most)
        return nb_fail(error, NB_USAGE, "%s is over the limit of %d seeds", text, (int)flag->most);
    *(nb_seed_range *)value = (nb_seed_range){(uint32_t)first, (uint32_t)(last - first + 1)};
    return true;
}

static bool parse_isa(const nb_flag *flag, const char *text, void *value, nb_error *error) {
    return nb_parse_choice(flag, text, value, error) &&
           (nb_isa_runs_here(*(nb_isa *)value) ||
            nb_fail(error, NB_USAGE, "this CPU cannot run %s; --version lists what it can", text));
}

static bool parse_silenced(const nb_flag *flag, const char *text, void *value, nb_error *error) {
    int warning;
    if (!nb_parse_choice(flag, text, &warning, error))
        return false;
    *(unsigned *)value |= 1u << warning;
    return true;
}

#define AT(member) .offset = offsetof(nb_run_def, member)
/* An output option wins over the preset's only if it was given. */
#define OPTION(member, bit) \
    AT(outputs.options.member), .given_bit = (bit), .given_offset = offsetof(nb_run_def, outputs.options.given)

const nb_flag nb_output_path_flags[] = {
    {"--output", "FILE", "write this .ktx2, .png, .dds, .exr or other file; may be repeated", nb_parse_list,
     AT(outputs.paths), .letter = "-o"},
    {0},
};

const nb_flag nb_output_option_flags[] = {
    {"--format", "F", "r8, rg8, rgba8; the same with 16, 16f or 32f; bc4, bc5 or bc7", parse_output_format,
     AT(outputs.options)},
    {"--as", "KIND", "kind of texture (2d is a flipbook)", nb_parse_choice, OPTION(as, NB_OPTION_AS),
     .choices = nb_texture_kinds},
    {"--premultiply", NULL, "multiply colour by alpha", nb_parse_switch, OPTION(premultiply, NB_OPTION_PREMULTIPLY)},
    {"--mips", NULL, "add a full mip chain", nb_parse_switch, OPTION(mips, NB_OPTION_MIPS)},
    {"--compress", "C", "for KTX2", nb_parse_choice, OPTION(compress, NB_OPTION_COMPRESS), .choices = nb_compressions},
    {"--srgb", NULL, "write data as a colour; =false writes a colour as data", nb_parse_switch,
     OPTION(srgb, NB_OPTION_SRGB)},
    {"--flip-y", NULL, "reverse the rows (the default for .asset)", nb_parse_switch, OPTION(flip_y, NB_OPTION_FLIP_Y)},
    {"--columns", "N", NULL, nb_parse_whole, OPTION(columns, NB_OPTION_COLUMNS), .least = 1, .most = NB_MAX_SIDE},
    {"--layout", "L", "of a PNG or flipbook", nb_parse_choice, OPTION(layout, NB_OPTION_LAYOUT), .choices = nb_layouts},
    {"--sidecar", "E", "an engine's import settings", nb_parse_choice, OPTION(sidecar, NB_OPTION_SIDECAR),
     .choices = nb_sidecars},
    {"--padding", "N", "pixels round each frame of a sheet or flipbook", nb_parse_whole,
     OPTION(padding, NB_OPTION_PADDING), .most = NB_MOST_PADDING},
    {"--motion", NULL, NULL, nb_parse_switch, OPTION(motion, NB_OPTION_MOTION)},
    {"--green", "G", "write motion vectors, whose green points", nb_parse_choice, OPTION(green, NB_OPTION_GREEN),
     .choices = nb_greens},
    {0},
};

const nb_flag nb_pipeline_flags[] = {
    {"--check", NULL, "write nothing; exit 1 if an output is missing or differs", nb_parse_switch, AT(outputs.check)},
    {"--if-changed", NULL, "leave an identical output untouched", nb_parse_switch, AT(outputs.if_changed)},
    {"--depfile", "FILE", "list the files that were read, for Make or Ninja", nb_parse_text, AT(depfile)},
    {"--report", "FILE", "write outputs, statistics and times as JSON; - is standard output", nb_parse_text,
     AT(report)},
    {0},
};

const nb_flag nb_set_flags[] = {
    {"--set", "KEY=VALUE", "change a preset's key, such as seed=3 or base.frequency=8", nb_parse_list, AT(settings),
     .given_bit = NB_FLAG_SET, .given_offset = offsetof(nb_run_def, flags_given)},
    {0},
};

const nb_flag nb_common_flags[] = {
    {"--input-size", "WxHxD", NULL, nb_parse_extent, AT(hint.size)},
    {"--input-grid", "CxR", NULL, parse_grid, AT(hint.grid)},
    {"--input-format", "F", NULL, parse_input_format, AT(hint.format)},
    {"--input-offset", "BYTES", "describe bare voxels, or a sheet from another tool", nb_parse_whole, AT(hint.offset),
     .most = UINT32_MAX},
    {"--content", "C", "what a file holds that does not say", nb_parse_choice, AT(hint.content),
     .choices = nb_contents},
    {"--threads", "N", "threads to use (default: all CPUs)", nb_parse_whole, AT(threads), .letter = "-j", .least = 1,
     .most = UINT32_MAX},
    {"--isa", "NAME", "instruction set (default: the best)", parse_isa, AT(isa), .choices = nb_isas, .given_bit = 1,
     .given_offset = offsetof(nb_run_def, isa_given)},
    {"--strict", NULL, "make warnings errors", nb_parse_switch, AT(strict)},
    {"--no-warn", "NAME", "silence", parse_silenced, AT(silenced), .choices = nb_warnings},
    {"--quiet", NULL, "no line for each written file, and no progress bar", nb_parse_switch, AT(quiet), .letter = "-q"},
    {0},
};
