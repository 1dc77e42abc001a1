#include "format/output.h"

#include "base/path.h"
#include "format/bc_encode/encode.h"
#include "format/containers.h"
#include "format/file_plan.h"
#include "format/sidecar.h"

#include <stdlib.h>
#include <string.h>

#define OPTION(name, member) \
    { name, offsetof(nb_output_options, member), sizeof((nb_output_options){0}.member) }

/* In the order of nb_option's bits. */
static const struct {
    const char *name;
    size_t offset, size;
} members[] = {OPTION("format", format),
               OPTION("mips", mips),
               OPTION("compress", compress),
               OPTION("srgb", srgb),
               OPTION("flip-y", flip_y),
               OPTION("layout", layout),
               OPTION("columns", columns),
               OPTION("sidecar", sidecar),
               OPTION("as", as),
               OPTION("premultiply", premultiply),
               OPTION("padding", padding),
               OPTION("motion", motion),
               OPTION("green", green),
               OPTION("size", size)};

enum { SHEET_OPTIONS = NB_OPTION_LAYOUT | NB_OPTION_COLUMNS };

static bool has_sheet(const nb_container *container, nb_texture_kind kind) {
    return container && (container->is_image || kind == NB_TEXTURE_2D);
}

nb_voxel_format nb_output_format(const nb_output *output, const nb_volume_spec *info) {
    return nb_plan_output(output, info).texture.format.voxel;
}

bool nb_output_records_tiling(const nb_output *output, const nb_volume_spec *info) {
    nb_plan plan = nb_plan_output(output, info);
    return nb_plan_records_tiling(&plan);
}

unsigned nb_output_options_of(const char *path) {
    return *nb_path_extension(path) ? nb_container_options(nb_container_of(path)) : 0;
}

unsigned nb_output_override(nb_output *output, const nb_output_options *flags) {
    nb_output_options *options = &output->options;
    const nb_container *container = nb_container_of(output->name);
    unsigned taken = flags->given & nb_container_options(container);
    if (container && !container->is_field && !flags->srgb) /* any file can hold a colour as data */
        taken |= flags->given & NB_OPTION_SRGB;
    if (container == &nb_asset && flags->sidecar == NB_SIDECAR_GODOT)
        taken &= ~(unsigned)NB_OPTION_SIDECAR;
    if (flags->codec && !(container && container->is_texture)) {
        taken &= ~(unsigned)NB_OPTION_FORMAT;
        /* sRGB takes four channels, and rgba8 is what bc7 decodes to. */
        if (taken & NB_OPTION_SRGB && flags->srgb)
            options->format = flags->format;
    }
    if (taken & NB_OPTION_FORMAT)
        options->codec = flags->codec;
    if (!has_sheet(container, taken & NB_OPTION_AS ? flags->as : options->as)) {
        taken &= ~(unsigned)(SHEET_OPTIONS | NB_OPTION_PADDING);
        if (has_sheet(container, options->as)) { /* the flag ends a flipbook */
            options->layout = NB_LAYOUT_AUTO;
            options->columns = options->padding = 0;
        }
    }
    if (!(taken & NB_OPTION_MOTION ? flags->motion : options->motion))
        taken &= ~(unsigned)NB_OPTION_GREEN;
    /* A layout and columns are one choice, so a flag for either replaces both. */
    if (taken & SHEET_OPTIONS) {
        options->columns = flags->layout == NB_LAYOUT_GRID ? options->columns : 0;
        options->layout = flags->layout;
    }
    for (size_t bit = 0; bit < NB_COUNT(members); bit++)
        if (taken >> bit & 1)
            memcpy((char *)options + members[bit].offset, (const char *)flags + members[bit].offset, members[bit].size);
    options->given |= taken;
    return taken;
}

static bool has_partial_blocks(const nb_plan *plan) {
    const uint32_t *side = plan->texture.size.side;
    return plan->texture.format.codec && (side[0] | side[1]) % nb_block_of(plan->texture.format).side != 0;
}

static bool can_hold_blocks(const nb_plan *plan) {
    nb_texture_format format = plan->texture.format;
    bool is_unity_2d = plan->container == &nb_asset && plan->texture.kind == NB_TEXTURE_2D;
    return nb_code_of(is_unity_2d ? NB_CODE_UNITY_TEXTURE : plan->container->codes, format) &&
           (plan->container->takes_partial_blocks || !has_partial_blocks(plan)) &&
           (nb_can_encode(format) || plan->copied_levels == plan->texture.levels);
}

/* Where resizing makes a volume of a picture or a picture of a volume, the depth decides. */
static void keep_kind(nb_output *output, const nb_reader_info *about, nb_extent size) {
    nb_output_options *options = &output->options;
    bool keeps_depth = size.side[2] == about->info.size.side[2];
    if (!keeps_depth && NB_MIN(size.side[2], about->info.size.side[2]) == 1)
        return;
    options->as = about->kind;
    options->given |= NB_OPTION_AS;
    options->columns = keeps_depth ? about->columns : 0;
}

unsigned nb_output_inherit(nb_output *output, const nb_output_options *flags, const nb_decoder *original,
                           const nb_volume_spec *info) {
    const nb_container *container = nb_container_of(output->name);
    if (!container || container == &nb_raw || container->is_field || !original->about.has_kind ||
        strstr(output->name, NB_SLICE_MARK))
        return nb_output_override(output, flags);
    output->original = nb_extent_equal(info->size, original->about.info.size) ? original : NULL;
    output->options.mips = original->about.levels > 1;
    keep_kind(output, &original->about, info->size);
    if (output->options.as == NB_TEXTURE_2D)
        output->options.padding = NB_MIN(original->label.padding, NB_MOST_PADDING);
    unsigned taken = nb_output_override(output, flags);
    if (taken & (NB_OPTION_FORMAT | NB_OPTION_MOTION) || !original->texture.format.codec || !container->is_texture)
        return taken;
    nb_output kept = *output;
    kept.options.format = original->texture.format.voxel;
    kept.options.codec = original->texture.format.codec;
    nb_plan plan = nb_plan_output(&kept, info);
    if (can_hold_blocks(&plan))
        *output = kept;
    return taken;
}

static void report(const nb_output *output, nb_error *error, nb_diagnostics *diagnostics) {
    nb_error_prefix(error, output->name);
    nb_report_error(diagnostics, output->place, error);
}

/* Reports `problem`, followed by the extensions that have all of `options`. */
static void report_with_containers(const nb_output *output, const char *problem, unsigned options,
                                   nb_diagnostics *diagnostics) {
    nb_error error;
    nb_text list = {0};
    nb_container_list(options, &list);
    if (nb_text_check(&list, &error))
        nb_error_set(&error, NB_INVALID, "%s; use %s", problem, list.bytes);
    report(output, &error, diagnostics);
    nb_text_free(&list);
}

/* Only an option that asks for something counts: `"mips": false` is no mistake in any container. */
static bool check_options(const nb_plan *plan, nb_diagnostics *diagnostics) {
    static const char defaults[sizeof(nb_output_options)];
    bool valid = true;
    for (size_t bit = 0; bit < NB_COUNT(members); bit++) {
        if (nb_container_options(plan->container) >> bit & 1 ||
            memcmp((const char *)&plan->output->options + members[bit].offset, defaults, members[bit].size) == 0)
            continue;
        nb_error problem;
        valid = nb_fail(&problem, NB_INVALID, "%s has no option \"%s\"", plan->container->extension, members[bit].name);
        report_with_containers(plan->output, problem.message, 1u << bit, diagnostics);
    }
    return valid;
}

/* Such as "28 or 32" for 30. */
static void add_nearest_sides(nb_text *text, const char *name, uint32_t side) {
    if (side % 4 == 0)
        return;
    nb_text_printf(text, "%s%s of ", text->length ? ", and a " : "a ", name);
    if (side > 4)
        nb_text_printf(text, "%u or ", side / 4 * 4);
    nb_text_printf(text, "%u", side / 4 * 4 + 4);
}

/* Fills `problem`, for an error or a warning. */
static void describe_partial_blocks(const nb_plan *plan, nb_error *problem) {
    nb_text sides = {0};
    add_nearest_sides(&sides, "width", plan->info.size.side[0]);
    add_nearest_sides(&sides, "height", plan->info.size.side[1]);
    if (nb_text_check(&sides, problem))
        nb_error_set(problem, NB_INVALID,
                     "Direct3D 11, Unity, WebGL and Bevy refuse %s at %ux%u pixels, since a side must be a multiple of "
                     "4; give the volume %s",
                     nb_texture_format_name(plan->texture.format), plan->texture.size.side[0],
                     plan->texture.size.side[1], sides.bytes);
    nb_text_free(&sides);
}

static bool check_blocks(const nb_plan *plan, nb_error *error) {
    const char *name = nb_texture_format_name(plan->texture.format);
    if (!plan->container->is_texture)
        return nb_fail(error, NB_INVALID, "%s cannot hold the format %s; use .ktx2, .ktx, .dds or .asset",
                       plan->container->extension, name);
    if (plan->texture.format.voxel.channels < plan->stored.channels)
        return nb_fail(error, NB_INVALID, "the format %s has too few channels for the volume's %d; use %s", name,
                       plan->info.channels,
                       plan->info.channels == 2 || plan->info.content == NB_HOLDS_NORMAL ? "bc5" : "bc7");
    if (plan->container->takes_partial_blocks || !has_partial_blocks(plan))
        return true;
    describe_partial_blocks(plan, error);
    return false;
}

static bool check_format(const nb_plan *plan, nb_error *error) {
    if (plan->texture.format.codec)
        return check_blocks(plan, error);
    nb_voxel_format asked =
        plan->output->options.format.channels ? plan->output->options.format : plan->texture.format.voxel;
    return asked.channels >= plan->stored.channels ||
           nb_fail(error, NB_INVALID, "the format %s has too few channels for the volume's %d; use %s",
                   nb_voxel_format_name(asked), plan->info.channels,
                   nb_voxel_format_name(nb_voxel_format_for(asked.type, plan->info.channels)));
}

static bool check_srgb(const nb_plan *plan, nb_error *error) {
    return !plan->output->options.srgb || plan->texture.format.voxel.channels >= 3 ||
           nb_fail(error, NB_INVALID, "\"srgb\" is for a format of four channels, such as bc7 and rgba8, not %s",
                   nb_texture_format_name(plan->texture.format));
}

static const char *advice_on_size(const nb_plan *plan) {
    bool is_squarest = plan->sheet.layout == NB_LAYOUT_GRID && plan->output->options.columns == 0;
    return is_squarest ? "choose a smaller size, a depth with more divisors, or a 3D texture in another container"
                       : "use the layout \"grid\" without \"columns\"";
}

static bool check_flipbook(const nb_plan *plan, nb_error *error) {
    const uint32_t *side = plan->texture.size.side;
    return NB_MAX(side[0], side[1]) <= NB_MAX_SIDE ||
           nb_fail(error, NB_INVALID, "the flipbook would be %ux%u pixels, and a texture has at most %d on a side; %s",
                   side[0], side[1], NB_MAX_SIDE, advice_on_size(plan));
}

static bool check_container(const nb_plan *plan, nb_error *error) {
    const nb_container *container = plan->container;
    const nb_output_options *options = &plan->output->options;
    if (!container->is_image && (strstr(plan->output->name, NB_SLICE_MARK) || options->layout == NB_LAYOUT_SLICES))
        return nb_fail(error, NB_INVALID, "only a .png or an .exr is written as one file for each {z}");
    bool is_sheet = plan->sheet.layout != NB_LAYOUT_AUTO;
    if (options->green && !options->motion)
        return nb_fail(error, NB_INVALID, "an output's \"green\" is for its \"motion\"");
    if (options->padding && options->sidecar && plan->texture.kind != NB_TEXTURE_2D)
        return nb_fail(error, NB_INVALID,
                       "an engine would take \"padding\" for a part of each slice; add \"as\": \"2d\"");
    if (!is_sheet && (options->layout || options->columns || options->padding))
        return nb_fail(error, NB_INVALID, "\"%s\" is for a .png or a flipbook; add \"as\": \"2d\" to make this one",
                       options->layout    ? "layout"
                       : options->columns ? "columns"
                                          : "padding");
    return nb_extent_check(plan->info.size, error) &&
           (!is_sheet || nb_sheet_check(plan->output, plan->info.size, error)) &&
           (!is_sheet || container->is_image || check_flipbook(plan, error)) &&
           (!container->check || container->check(plan, error));
}

/* Godot cuts a sheet into slices before the GPU sees it, so only its limit on a whole image counts. */
static void warn_of_large_image(const nb_plan *plan, nb_diagnostics *diagnostics) {
    const nb_output *output = plan->output;
    const uint32_t *side = plan->sheet.size.side;
    if (output->options.sidecar == NB_SIDECAR_GODOT && (uint64_t)side[0] * side[1] > NB_LARGE_IMAGE * NB_LARGE_IMAGE)
        nb_warn(diagnostics, output->place, NB_WARN_LARGE_IMAGE,
                "%s is %ux%u pixels, and Godot takes at most as many as %dx%d; choose a smaller size", output->name,
                side[0], side[1], NB_LARGE_IMAGE, NB_LARGE_IMAGE);
    else if ((output->options.sidecar != NB_SIDECAR_GODOT || plan->texture.kind == NB_TEXTURE_2D) &&
             NB_MAX(side[0], side[1]) > NB_LARGE_IMAGE)
        nb_warn(diagnostics, output->place, NB_WARN_LARGE_IMAGE,
                "%s is %ux%u pixels, and Unity and GPUs take at most %d on a side; %s", output->name, side[0], side[1],
                NB_LARGE_IMAGE, advice_on_size(plan));
}

static void warn_of_precision(const nb_plan *plan, nb_diagnostics *diagnostics) {
    nb_voxel_format format = plan->texture.format.voxel;
    if (plan->output->options.sidecar == NB_SIDECAR_GODOT && format.type != NB_UNORM8)
        nb_warn(diagnostics, plan->output->place, NB_WARN_PRECISION,
                "%s has 16 bits a channel, and Godot cuts a PNG to 8; give it the format %s, or write a .dds",
                plan->output->name, nb_voxel_format_name(nb_voxel_format_for(NB_UNORM8, format.channels)));
}

static void warn_of_few_mips(const nb_plan *plan, nb_diagnostics *diagnostics) {
    enum { SMALL_FRAME = 8 };
    int levels = plan->mips.sliced_levels;
    nb_extent last = nb_level_extent(plan->info.size, levels - 1);
    if (levels < plan->texture.levels && NB_MIN(last.side[0], last.side[1]) > (levels == 1 ? 1 : SMALL_FRAME))
        nb_warn(diagnostics, plan->output->place, NB_WARN_FEW_MIPS,
                "the mips of %s mix neighbouring frames below %ux%u pixels, which cannot be halved; "
                "make the width and the height powers of two, or use \"as\": \"array\"",
                plan->output->name, last.side[0], last.side[1]);
}

static void warn_of_partial_blocks(const nb_plan *plan, nb_diagnostics *diagnostics) {
    nb_error problem;
    if (!has_partial_blocks(plan))
        return;
    describe_partial_blocks(plan, &problem);
    if (problem.status == NB_INVALID)
        nb_warn(diagnostics, plan->output->place, NB_WARN_BLOCK_SIZE, "%s: %s", plan->output->name, problem.message);
    else
        report(plan->output, &problem, diagnostics);
}

static void warn_of_large_volume(const nb_plan *plan, nb_diagnostics *diagnostics) {
    enum { LONGEST_SIDE = 2048 };
    const uint32_t *side = plan->info.size.side;
    if (plan->texture.kind != NB_TEXTURE_2D && NB_MAX(NB_MAX(side[0], side[1]), side[2]) > LONGEST_SIDE &&
        (plan->container->is_texture || plan->output->options.sidecar == NB_SIDECAR_UNITY))
        nb_warn(diagnostics, plan->output->place, NB_WARN_LARGE_IMAGE,
                "%s is %ux%ux%u, and Unity refuses a 3D texture or an array of over %d on a side; choose a smaller "
                "size, or a flipbook with \"as\": \"2d\"",
                plan->output->name, side[0], side[1], side[2], LONGEST_SIDE);
}

bool nb_output_check(const nb_output *output, const nb_volume_spec *info, const nb_file_system *files,
                     nb_diagnostics *diagnostics) {
    static bool (*const checks[])(const nb_plan *, nb_error *) = {check_format, check_srgb, check_container};
    nb_plan plan = nb_plan_output(output, info);
    if (!plan.container ||
        (!*nb_path_extension(output->name) && files->kind_of(files, output->name) != NB_PATH_OTHER)) {
        report_with_containers(output, "the extension names no container", 0, diagnostics);
        return false;
    }
    bool valid = check_options(&plan, diagnostics);
    for (size_t i = 0; i < NB_COUNT(checks); i++) {
        nb_error error;
        if (!checks[i](&plan, &error)) {
            report(output, &error, diagnostics);
            valid = false;
        }
    }
    if (valid && plan.container == &nb_png) {
        warn_of_large_image(&plan, diagnostics);
        warn_of_precision(&plan, diagnostics);
    }
    if (valid) {
        warn_of_few_mips(&plan, diagnostics);
        warn_of_partial_blocks(&plan, diagnostics);
        warn_of_large_volume(&plan, diagnostics);
    }
    return valid;
}

/* Takes over `path`, which is NULL after an error. */
static bool visit_new(char *path, nb_path_visitor *visit, void *context, nb_error *error) {
    bool visited = path && visit(context, path, error);
    free(path);
    return visited;
}

bool nb_output_each_path(const nb_output *output, const nb_volume_spec *info, nb_path_visitor *visit, void *context,
                         nb_error *error) {
    nb_plan plan = nb_plan_output(output, info);
    if (plan.sheet.layout == NB_LAYOUT_SLICES) {
        for (uint32_t z = 0; z < plan.info.size.side[2]; z++)
            if (!visit_new(nb_slice_path(output, plan.info.size, z, error), visit, context, error))
                return false;
        return true;
    }
    if (!visit(context, output->path, error))
        return false;
    if (plan.container == &nb_raw)
        return visit_new(nb_format_string(error, "%s" NB_DESCRIPTION_SUFFIX, output->path), visit, context, error);
    return !output->options.sidecar || visit_new(nb_sidecar_path(&plan, error), visit, context, error);
}
