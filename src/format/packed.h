/* The formats that are read as floats: signed normalized ones, RGB9E5 and R11G11B10. */
#ifndef NB_FORMAT_PACKED_H
#define NB_FORMAT_PACKED_H

#include "format/texture.h"

/* What a reader gives for a texture's format. */
nb_voxel_format nb_unpacked_format(nb_texture_format format);
/* In place, so `voxels` must have room for the result. It leaves other formats alone. */
void nb_unpack_voxels(nb_texture_format format, uint8_t *voxels, size_t count);

#endif
