/* How a flat image is cut into slices when it is read. They lie row by row from the top left. The functions that take
 * `about` set its size and its columns. */
#ifndef NB_FORMAT_SLICING_H
#define NB_FORMAT_SLICING_H

#include "format/decoder.h"

#define NB_GIVE_SIZE "give --input-size WxHxD (\"input\": {\"size\": ...} in a preset)"

/* Whether `image` is a sheet of a volume of this size. Only the last row of slices may have gaps. */
bool nb_sheet_holds(nb_extent image, nb_extent size);

/* For a picture that does not describe itself. A size in `hint` must fit. Without one, the picture is a single slice.
 */
bool nb_slice_picture(nb_extent image, const nb_input_hint *hint, nb_reader_info *about, nb_error *error);

/* For a texture of any kind. A 2D texture whose label has no size is cut only by a size that fits and was given for
 * this file alone. */
bool nb_slice_texture(nb_decoder *decoder, nb_error *error);

#endif
