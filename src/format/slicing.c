#include "format/slicing.h"

#include "base/path.h"

#include <string.h>

bool nb_sheet_holds(nb_extent image, nb_extent size) {
    if (size.side[0] == 0 || size.side[1] == 0 || image.side[0] % size.side[0] || image.side[1] % size.side[1])
        return false;
    uint32_t columns = image.side[0] / size.side[0], rows = image.side[1] / size.side[1];
    return columns > 0 && columns <= size.side[2] && nb_divide_up(size.side[2], columns) == rows;
}

static bool is_full_sheet(nb_extent image, nb_extent size) {
    return nb_sheet_holds(image, size) && nb_extent_voxels(size) == nb_extent_voxels(image);
}

static bool cut(nb_extent image, nb_extent size, nb_reader_info *about, nb_error *error) {
    if (!nb_extent_check(size, error))
        return false;
    about->info.size = size;
    about->columns = image.side[0] / size.side[0];
    return true;
}

/* Frames whose size is not whole are left to the reader, which gets the picture as one slice. */
static bool cut_grid(nb_extent image, const uint32_t grid[2], nb_reader_info *about, nb_error *error) {
    if (grid[0] > image.side[0] || grid[1] > image.side[1])
        return nb_fail(error, NB_INVALID, "an image of %ux%u pixels cannot hold %ux%u frames", image.side[0],
                       image.side[1], grid[0], grid[1]);
    nb_extent size = {{image.side[0] / grid[0], image.side[1] / grid[1], grid[0] * grid[1]}};
    memcpy(about->grid, grid, sizeof about->grid);
    return nb_extent_check(size, error) && cut(image, is_full_sheet(image, size) ? size : image, about, error);
}

bool nb_guess_grid(const char *path, nb_extent image, uint32_t grid[2]) {
    enum { LEAST_FRAME_SIDE = 8, MOST_ACROSS = 64, LEAST_IN_STRIP = 4 };
    for (const char *at = nb_path_name(path); (at = strpbrk(at, "_- .")) != NULL;)
        if (nb_grid_parse(++at, grid) && grid[0] * grid[1] > 1 && NB_MAX(grid[0], grid[1]) <= MOST_ACROSS &&
            NB_MIN(image.side[0] / grid[0], image.side[1] / grid[1]) >= LEAST_FRAME_SIDE)
            return true;
    uint32_t side = NB_MIN(image.side[0], image.side[1]), length = NB_MAX(image.side[0], image.side[1]);
    grid[0] = image.side[0] / side;
    grid[1] = image.side[1] / side;
    return side >= LEAST_FRAME_SIDE && length % side == 0 && length / side >= LEAST_IN_STRIP;
}

bool nb_slice_picture(nb_extent image, const nb_input_hint *hint, nb_reader_info *about, nb_error *error) {
    if (hint->grid[0])
        return cut_grid(image, hint->grid, about, error);
    nb_extent size = hint->size.side[0] ? hint->size : image;
    about->may_be_sheet = hint->size.side[2] == 0;
    uint32_t strip[2];
    if (!hint->size.side[0] && NB_MAX(image.side[0], image.side[1]) > NB_MAX_SIDE && nb_guess_grid("", image, strip))
        return nb_fail(
            error, NB_INVALID,
            "an image of %ux%u pixels is too large for one slice; for a strip of squares, give --input-grid %ux%u",
            image.side[0], image.side[1], strip[0], strip[1]);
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
    if (may_take_hint && hint->grid[0] && !is_full_sheet(image, label.size))
        return cut_grid(image, hint->grid, about, error);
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

bool nb_slice_labelled(nb_extent image, nb_decoder *decoder, nb_error *error) {
    nb_label *label = &decoder->label;
    nb_input_hint said = {.size = label->size};
    if (label->layout == NB_LAYOUT_SLICES)
        said.size.side[2] = 1;
    decoder->about.rows_go_up = label->rows_go_up;
    if (label->layout && nb_sheet_holds(image, said.size))
        return nb_slice_picture(image, &said, &decoder->about, error);
    if (label->layout && decoder->hint.size.side[2] == 0 && !decoder->hint.grid[0])
        return nb_fail(error, NB_INVALID,
                       "this image of %ux%u pixels no longer has the size that it was written with: " NB_GIVE_SIZE,
                       image.side[0], image.side[1]);
    label->layout = NB_LAYOUT_AUTO; /* only its content still holds */
    label->padding = 0;
    return nb_slice_picture(image, &decoder->hint, &decoder->about, error);
}
