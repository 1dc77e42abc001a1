/* How a flat image is cut into slices when it is read. They lie row by row from the top left. The functions that take
 * `about` set its size and its columns. */
#ifndef NB_FORMAT_SLICING_H
#define NB_FORMAT_SLICING_H

#include "format/decoder.h"

#define NB_GIVE_SIZE "give --input-grid COLUMNSxROWS or --input-size WxHxD (\"input\" in a preset)"

/* Whether `image` is a sheet of a volume of this size. Only the last row of slices may have gaps. */
bool nb_sheet_holds(nb_extent image, nb_extent size);

/* For a picture that does not describe itself. A size in `hint` must fit. Without one, the picture is a single slice.
 */
bool nb_slice_picture(nb_extent image, const nb_input_hint *hint, nb_reader_info *about, nb_error *error);

/* For a picture that may have our label. An editor may resize it and keep the label, and the user's word then counts.
 */
bool nb_slice_labelled(nb_extent image, nb_decoder *decoder, nb_error *error);

/* Whether there is a clear sign of a sheet: a name such as "smoke_8x4.png", or the shape of a strip of squares. */
bool nb_guess_grid(const char *path, nb_extent image, uint32_t grid[2]);

/* For a texture of any kind. A 2D texture whose label has no size is cut only by a size that fits and was given for
 * this file alone. */
bool nb_slice_texture(nb_decoder *decoder, nb_error *error);

#endif
