/* Block compression: BC4, BC5 and BC7. */
#ifndef NB_FORMAT_BC_ENCODE_ENCODE_H
#define NB_FORMAT_BC_ENCODE_ENCODE_H

#include "base/host.h"
#include "format/texture.h"

/* The other block formats are only read and copied. */
static inline bool nb_can_encode(nb_texture_format format) {
    return !format.codec || (format.codec >= NB_BC4 && format.voxel.type == NB_UNORM8);
}

/* Turns slices of voxels in format.voxel into rows of blocks, on the host. A block that reaches past the edge of its
 * slice repeats the last column or row. */
void nb_encode_blocks(const nb_host *host, nb_texture_format format, nb_extent size, const uint8_t *voxels,
                      uint8_t *blocks);

#endif
