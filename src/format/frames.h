/* Frames that are not simply rectangles of a sheet: those with padding, and those whose size is not whole. */
#ifndef NB_FORMAT_FRAMES_H
#define NB_FORMAT_FRAMES_H

#include "volume/volume.h"

/* The padding wraps on the axes that tile, and repeats the border on the others. */
void nb_pad_frame(const float *frame, nb_extent size, const bool tile[3], uint32_t padding, float *padded);

/* Resamples frame `index` of an image's grid to `size`, from that frame's pixels alone. `rows` has room for the floats
 * of three rows of the image. */
void nb_resample_frame(const uint8_t *image, const nb_volume_spec *sheet, const uint32_t grid[2], uint32_t index,
                       nb_extent size, float *rows, uint8_t *frame);

#endif
