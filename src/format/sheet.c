#include "format/sheet.h"

#include "base/checked.h"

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

static nb_layout layout_of(const nb_output *output, nb_extent size) {
    if (output->options.layout != NB_LAYOUT_AUTO)
        return output->options.layout;
    if (strstr(output->name, NB_SLICE_MARK))
        return NB_LAYOUT_SLICES;
    if (output->options.columns || output->options.as == NB_TEXTURE_2D)
        return NB_LAYOUT_GRID;
    return size.side[0] * size.side[2] > NB_LARGE_IMAGE ? NB_LAYOUT_GRID : NB_LAYOUT_STRIP;
}

nb_sheet nb_sheet_of(const nb_output *output, nb_extent size) {
    nb_layout layout = layout_of(output, size);
    if (layout == NB_LAYOUT_SLICES)
        return (nb_sheet){layout, 1, 1, size};
    uint32_t columns = layout == NB_LAYOUT_STRIP ? size.side[2] : 1;
    if (layout == NB_LAYOUT_GRID)
        columns = output->options.columns ? output->options.columns : squarest_columns(size);
    uint32_t rows = size.side[2] / columns; /* 0 only in a sheet that nb_sheet_check() refuses */
    return (nb_sheet){layout, columns, rows, {{columns * size.side[0], rows * size.side[1], 1}}};
}

int nb_sheet_level_count(const nb_sheet *sheet) {
    const uint32_t frames[2] = {sheet->columns, sheet->rows};
    int levels = nb_level_count(sheet->size);
    for (int axis = 0; axis < 2; axis++)
        if (frames[axis] > 1 && sheet->size.side[axis] > 0)
            levels = NB_MIN(levels, 1 + __builtin_ctz(sheet->size.side[axis] / frames[axis]));
    return levels;
}

bool nb_sheet_check(const nb_output *output, nb_extent size, nb_error *error) {
    const nb_output_options *options = &output->options;
    nb_layout layout = layout_of(output, size);
    const char *name = nb_choice_name(nb_layouts, (int)layout);
    uint32_t depth = size.side[2];
    bool has_mark = strstr(output->name, NB_SLICE_MARK);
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
                       options->columns, depth, squarest_columns(size));
    return true;
}

char *nb_fill_slice_marks(const char *pattern, size_t skipped, uint32_t number, int digits, nb_error *error) {
    nb_text path = {0};
    for (const char *mark; (mark = strstr(pattern + skipped, NB_SLICE_MARK)); skipped = 0) {
        nb_text_append(&path, pattern, (size_t)(mark - pattern));
        nb_text_printf(&path, "%0*u", digits, number);
        pattern = mark + strlen(NB_SLICE_MARK);
    }
    nb_text_add(&path, pattern);
    if (!nb_text_check(&path, error))
        nb_text_free(&path);
    return path.bytes;
}

int nb_slice_digits(nb_extent size) {
    return NB_MAX(snprintf(NULL, 0, "%u", size.side[2] - 1), LEAST_SLICE_DIGITS);
}

char *nb_slice_path(const nb_output *output, nb_extent size, uint32_t z, nb_error *error) {
    return nb_numbered_path(output, z, nb_slice_digits(size), error);
}

char *nb_numbered_path(const nb_output *output, uint32_t z, int digits, nb_error *error) {
    /* A mark in the name of --out-dir is just a part of that name. */
    const char *path = output->path, *name = output->name;
    size_t folder = strlen(path) - NB_MIN(strlen(name), strlen(path));
    return nb_fill_slice_marks(path, strcmp(path + folder, name) == 0 ? folder : 0, z, digits, error);
}
