/* Voxel formats, and the conversion between them and floats. Encoded voxels are interleaved and little-endian. */
#ifndef NB_VOLUME_VOXEL_H
#define NB_VOLUME_VOXEL_H

#include "base/isa.h"
#include "base/names.h"

#include <stddef.h>
#include <stdint.h>

enum { NB_MAX_CHANNELS = 4 };

/* In order of precision. */
typedef enum { NB_UNORM8, NB_FLOAT16, NB_UNORM16, NB_FLOAT32 } nb_sample_type;

/* Three channels are read but never written. No channels stands for "not chosen". */
typedef struct {
    nb_sample_type type;
    int channels;
} nb_voxel_format;

#define NB_FORMAT_CHOICE(type, channels) ((type)*8 + (channels))
// clang-format off
#define NB_VOXEL_FORMAT_ROWS \
    {"r8", NB_FORMAT_CHOICE(NB_UNORM8, 1), "one channel of 8 bits"}, \
    {"rg8", NB_FORMAT_CHOICE(NB_UNORM8, 2), "two channels of 8 bits"}, \
    {"rgba8", NB_FORMAT_CHOICE(NB_UNORM8, 4), "four channels of 8 bits"}, \
    {"r16", NB_FORMAT_CHOICE(NB_UNORM16, 1), "one channel of 16 bits"}, \
    {"rg16", NB_FORMAT_CHOICE(NB_UNORM16, 2), "two channels of 16 bits"}, \
    {"rgba16", NB_FORMAT_CHOICE(NB_UNORM16, 4), "four channels of 16 bits"}, \
    {"r16f", NB_FORMAT_CHOICE(NB_FLOAT16, 1), "one half float"}, \
    {"rg16f", NB_FORMAT_CHOICE(NB_FLOAT16, 2), "two half floats"}, \
    {"rgba16f", NB_FORMAT_CHOICE(NB_FLOAT16, 4), "four half floats"}, \
    {"r32f", NB_FORMAT_CHOICE(NB_FLOAT32, 1), "one float"}, \
    {"rg32f", NB_FORMAT_CHOICE(NB_FLOAT32, 2), "two floats"}, \
    {"rgba32f", NB_FORMAT_CHOICE(NB_FLOAT32, 4), "four floats"}
// clang-format on

/* The twelve formats that can be written. A row's value goes through nb_voxel_format_from_choice(). */
extern const nb_choice nb_voxel_formats[];
/* Those, and the four of three channels. */
extern const nb_choice nb_input_formats[];
nb_voxel_format nb_voxel_format_from_choice(int value);

/* Such as "rgba16f" or "rgb8". */
const char *nb_voxel_format_name(nb_voxel_format format);
/* The smallest format of this type that can be written and holds `channels`. */
nb_voxel_format nb_voxel_format_for(nb_sample_type type, int channels);

static inline bool nb_sample_is_float(nb_sample_type type) {
    return type == NB_FLOAT16 || type == NB_FLOAT32;
}

static inline size_t nb_sample_bytes(nb_sample_type type) {
    return type == NB_UNORM8 ? 1 : type == NB_FLOAT32 ? 4 : 2;
}

static inline size_t nb_voxel_bytes(nb_voxel_format format) {
    return nb_sample_bytes(format.type) * (size_t)format.channels;
}

/* How floats become encoded voxels. One channel in a format of three or four is grey; other missing colours are 0, and
 * missing alpha is 1. */
typedef struct {
    nb_voxel_format format;
    int channels;   /* how many planes there are; at most format.channels */
    bool is_vector; /* RGB lie in [-1, 1], and 8 and 16 bits store 0.5 + 0.5 c */
} nb_encoding;

/* 8 and 16 bits hold floor(clamp(v) * max + 0.5), and 0 for a NaN. Halves round to nearest even. `voxels` needs no
 * alignment. Decoding and encoding again gives back every bit, those of NaNs too. */
void nb_encode_voxels(nb_isa isa, const nb_encoding *encoding, const float *const *planes, size_t count, void *voxels);
void nb_decode_channel(nb_isa isa, nb_voxel_format format, int channel, const void *voxels, size_t count, float *plane);

/* Negates the y of stored vectors. After rounding, this is exact, so that doing it twice changes nothing. */
void nb_negate_y(nb_voxel_format format, void *voxels, size_t count);

#endif
