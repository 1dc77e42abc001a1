/* What the PNG writer and reader share. */
#ifndef NB_FORMAT_PNG_CHUNKS_H
#define NB_FORMAT_PNG_CHUNKS_H

#include "format/containers.h"

/* A chunk is its length and its type, its data, and a CRC of the type and the data. */
enum { NB_PNG_MAGIC_BYTES = 8, NB_CHUNK_HEAD_BYTES = 8, NB_CHUNK_FRAME_BYTES = 12, NB_PNG_HEADER_BYTES = 13 };
enum { NB_PNG_GREY = 0, NB_PNG_RGB = 2, NB_PNG_PALETTE = 3, NB_PNG_GREY_ALPHA = 4, NB_PNG_RGBA = 6 };

static inline uint32_t nb_get32_big(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static inline void nb_put32_big(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* What a walk over a file's chunks finds, without unpacking any. */
typedef struct {
    uint32_t width, height;
    int bits, color_type;
    bool is_interlaced, is_srgb, has_transparency, has_grey_palette;
    nb_label label; /* such as `size=128x128x64 format=r8 layout=grid` */
    uint64_t data_bytes;
} nb_png_info;

/* Refuses a file that is cut short, or whose data is too small for its size. */
bool nb_png_scan(nb_byte_reader *file, nb_png_info *info, nb_error *error);

#endif
