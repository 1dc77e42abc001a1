#include "format/sheet.h"

#include <stdio.h>
#include <string.h>

/* So that a change of depth seldom renames the files. */
enum { LEAST_SLICE_DIGITS = 3 };

/* Of two grids that are equally square, the wide one. */
static uint32_t squarest_columns(nb_extent size) {
    uint32_t best = 1, best_side = UINT32_MAX;
    for (uint32_t columns = 1; columns <= size.side[2]; columns++) {
        uint32_t side = NB_MAX(columns * size.side[0], size.side[2] / columns * size.side[1]);
        if (size.side[2] % columns == 0 && side <= best_side) {
            best = columns;
            best_side = side;
        }
    }
    return best;
}

static nb_layout layout_of(const nb_plan *plan) {
    const nb_output_options *options = &plan->output->options;
    if (options->layout != NB_LAYOUT_AUTO)
        return options->layout;
    if (strstr(plan->output->name, NB_SLICE_MARK))
        return NB_LAYOUT_SLICES;
    bool is_long = plan->info.size.side[0] * plan->info.size.side[2] > NB_LARGE_IMAGE;
    return options->columns || is_long ? NB_LAYOUT_GRID : NB_LAYOUT_STRIP;
}

nb_sheet nb_sheet_of(const nb_plan *plan) {
    const uint32_t *side = plan->info.size.side, columns = plan->output->options.columns;
    nb_sheet sheet = {.layout = layout_of(plan), .columns = 1};
    if (sheet.layout == NB_LAYOUT_STRIP)
        sheet.columns = side[2];
    else if (sheet.layout == NB_LAYOUT_GRID)
        sheet.columns = columns ? columns : squarest_columns(plan->info.size);
    sheet.rows = sheet.layout == NB_LAYOUT_SLICES ? 1 : side[2] / sheet.columns;
    sheet.width = sheet.columns * side[0];
    sheet.height = sheet.rows * side[1];
    return sheet;
}

bool nb_sheet_check(const nb_plan *plan, nb_error *error) {
    const nb_output_options *options = &plan->output->options;
    nb_layout layout = layout_of(plan);
    const char *name = nb_choice_name(nb_layouts, (int)layout);
    uint32_t depth = plan->info.size.side[2];
    bool has_mark = strstr(plan->output->name, NB_SLICE_MARK);
    if (layout == NB_LAYOUT_SLICES && !has_mark)
        return nb_fail(error, NB_INVALID, "the layout \"slices\" needs {z} in the path, as in \"fog_{z}.png\"");
    if (layout != NB_LAYOUT_SLICES && has_mark)
        return nb_fail(error, NB_INVALID, "{z} in the path is for the layout \"slices\", not \"%s\"", name);
    if (layout == NB_LAYOUT_SLICES && options->sidecar != NB_SIDECAR_NONE)
        return nb_fail(error, NB_INVALID, "a sidecar needs all slices in one image; use the layout \"grid\"");
    if (layout != NB_LAYOUT_GRID && options->columns)
        return nb_fail(error, NB_INVALID, "\"columns\" is for the layout \"grid\", not \"%s\"", name);
    if (options->columns && depth % options->columns != 0)
        return nb_fail(error, NB_INVALID, "\"columns\" must divide the depth, and %u does not divide %u; try %u",
                       options->columns, depth, squarest_columns(plan->info.size));
    return true;
}

bool nb_plan_has_slice_files(const nb_plan *plan) {
    return plan->container->is_image && layout_of(plan) == NB_LAYOUT_SLICES;
}

/* The first `kept` bytes stay as they are. */
static char *fill_marks(const char *pattern, size_t kept, uint32_t number, int digits, nb_error *error) {
    nb_text path = {0};
    for (const char *mark; (mark = strstr(pattern + kept, NB_SLICE_MARK)); kept = 0) {
        nb_text_append(&path, pattern, (size_t)(mark - pattern));
        nb_text_printf(&path, "%0*u", digits, number);
        pattern = mark + strlen(NB_SLICE_MARK);
    }
    nb_text_add(&path, pattern);
    if (!nb_text_check(&path, error))
        nb_text_free(&path);
    return path.bytes;
}

char *nb_fill_slice_marks(const char *pattern, uint32_t number, int digits, nb_error *error) {
    return fill_marks(pattern, 0, number, digits, error);
}

char *nb_slice_path(const nb_plan *plan, uint32_t z, nb_error *error) {
    int digits = NB_MAX(snprintf(NULL, 0, "%u", plan->info.size.side[2] - 1), LEAST_SLICE_DIGITS);
    /* A mark in the name of --out-dir is just a part of that name. */
    const char *path = plan->output->path, *name = plan->output->name;
    size_t folder = strlen(path) - NB_MIN(strlen(name), strlen(path));
    return fill_marks(path, strcmp(path + folder, name) == 0 ? folder : 0, z, digits, error);
}

void nb_label_format(nb_label label, char text[NB_LABEL_BYTES]) {
    snprintf(text, NB_LABEL_BYTES, "size=%ux%ux%u format=%s layout=%s", label.size.side[0], label.size.side[1],
             label.size.side[2], nb_voxel_format_name(label.format), nb_choice_name(nb_layouts, (int)label.layout));
}

bool nb_label_parse(const char *text, nb_label *label) {
    char size[32], format_name[16], layout_name[16];
    if (sscanf(text, "size=%31s format=%15s layout=%15s", size, format_name, layout_name) != 3)
        return false;
    const nb_choice *format = nb_choice_find(nb_voxel_formats, format_name);
    const nb_choice *layout = nb_choice_find(nb_layouts, layout_name);
    nb_error error;
    if (!format || !layout || !nb_extent_parse(size, &label->size) || !nb_extent_check(label->size, &error))
        return false;
    label->format = nb_voxel_format_from_choice(format->value);
    label->layout = (nb_layout)layout->value;
    return !nb_sample_is_float(label->format.type);
}
