#include "format/slicing.h"

bool nb_sheet_holds(nb_extent image, nb_extent size) {
    if (size.side[0] == 0 || size.side[1] == 0 || image.side[0] % size.side[0] || image.side[1] % size.side[1])
        return false;
    uint32_t columns = image.side[0] / size.side[0], rows = image.side[1] / size.side[1];
    return columns <= size.side[2] && nb_divide_up(size.side[2], columns) == rows;
}

static bool is_full_sheet(nb_extent image, nb_extent size) {
    return nb_sheet_holds(image, size) && nb_extent_voxels(size) == nb_extent_voxels(image);
}

/* With gaps, many an ordinary picture would hold some cube by chance, so those count only for the usual sides. */
static uint32_t likely_cube(nb_extent image) {
    enum { LARGEST = 2048, LEAST_WITH_GAPS = 16 };
    for (uint32_t side = LARGEST; side >= 2; side--) {
        bool is_usual = side >= LEAST_WITH_GAPS && (side & (side - 1)) == 0;
        if ((is_usual ? nb_sheet_holds : is_full_sheet)(image, (nb_extent){{side, side, side}}))
            return side;
    }
    return 0;
}

static bool cut(nb_extent image, nb_extent size, nb_reader_info *about, nb_error *error) {
    if (!nb_extent_check(size, error))
        return false;
    about->info.size = size;
    about->columns = image.side[0] / size.side[0];
    return true;
}

bool nb_slice_picture(nb_extent image, const nb_input_hint *hint, nb_reader_info *about, nb_error *error) {
    nb_extent size = hint->size.side[0] ? hint->size : image;
    about->likely_cube = hint->size.side[2] ? 0 : likely_cube(image);
    if (about->likely_cube && NB_MAX(image.side[0], image.side[1]) > NB_MAX_SIDE)
        return nb_fail(error, NB_INVALID,
                       "an image of %ux%u pixels is too large for one slice; if it is the sheet of a cube, give "
                       "--input-size %u (\"input\": {\"size\": %u} in a preset)",
                       image.side[0], image.side[1], about->likely_cube, about->likely_cube);
    if (!hint->size.side[0] && NB_MAX(image.side[0], image.side[1]) > NB_MAX_SIDE)
        return nb_fail(error, NB_INVALID,
                       "an image of %ux%u pixels is too large for one slice; for a sheet, " NB_GIVE_SIZE, image.side[0],
                       image.side[1]);
    return cut(image, size, about, error) &&
           (nb_sheet_holds(image, size) ||
            nb_fail(error, NB_INVALID, "an image of %ux%u pixels is not a sheet of %u slices of %ux%u", image.side[0],
                    image.side[1], size.side[2], size.side[0], size.side[1]));
}

bool nb_slice_texture(nb_decoder *decoder, nb_error *error) {
    const nb_texture *texture = &decoder->texture;
    const nb_input_hint *hint = &decoder->hint;
    nb_reader_info *about = &decoder->about;
    nb_label label = decoder->label;
    nb_extent image = texture->size;
    bool has_label = !nb_extent_equal(label.size, (nb_extent){{0}});
    if (image.side[2] != 1)
        return true;
    bool may_take_hint = has_label || (texture->kind == NB_TEXTURE_2D && !hint->is_shared);
    if (is_full_sheet(image, label.size) || (may_take_hint && nb_sheet_holds(image, hint->size))) {
        nb_extent size = is_full_sheet(image, label.size) ? label.size : hint->size;
        about->rows_go_up = size.side[1] < image.side[1] && (label.rows_go_up || about->is_turned_back);
        return cut(image, size, about, error);
    }
    return !has_label ||
           nb_fail(error, NB_INVALID,
                   "the texture is %ux%u, but says that it is a flipbook of %ux%ux%u; if it was resized, " NB_GIVE_SIZE,
                   image.side[0], image.side[1], label.size.side[0], label.size.side[1], label.size.side[2]);
}
