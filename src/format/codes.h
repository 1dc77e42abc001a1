/* The numbers by which graphics APIs and Unity know the voxel formats. */
#ifndef NB_FORMAT_CODES_H
#define NB_FORMAT_CODES_H

#include "base/error.h"
#include "volume/voxel.h"

typedef enum { NB_CODE_VULKAN, NB_CODE_DXGI, NB_CODE_UNITY, NB_CODE_GL, NB_CODE_SYSTEMS } nb_code_system;

enum {
    NB_STORED_SRGB = 1 << 0,
    NB_STORED_BGR = 1 << 1,    /* 8 bits, blue first */
    NB_STORED_FILLER = 1 << 2, /* 8 bits, and a fourth byte that means nothing */
};

/* A format as a file lays it out. */
typedef struct {
    nb_voxel_format format;
    unsigned traits; /* NB_STORED_ bits */
} nb_stored_format;

/* For the formats that can be written. */
uint32_t nb_code_of(nb_code_system system, nb_voxel_format format, bool srgb);

/* A code that cannot be read is NB_INVALID, with its name or its kind. */
bool nb_code_look_up(nb_code_system system, uint32_t code, nb_stored_format *stored, nb_error *error);

/* Turns 8-bit BGR or BGRA into RGB or RGBA, in place. */
void nb_swap_red_and_blue(uint8_t *voxels, size_t count, int channels);

#endif
