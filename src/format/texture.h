/* A volume as a container sees it: mip levels, each a list of rows. A row is one block high, and rows are counted
 * through all slices of a level. */
#ifndef NB_FORMAT_TEXTURE_H
#define NB_FORMAT_TEXTURE_H

#include "base/checked.h"
#include "volume/options.h"

enum {
    NB_TRAIT_SRGB = 1 << 0,
    NB_TRAIT_BGR = 1 << 1,    /* 8 bits, blue first */
    NB_TRAIT_FILLER = 1 << 2, /* 8 bits, and a fourth byte that means nothing */
    NB_TRAIT_ARGB = 1 << 3,   /* 8 bits, alpha first */
    /* These are read as floats. The voxel format only gives the bytes that they take. */
    NB_TRAIT_SIGNED = 1 << 4,
    NB_TRAIT_RGB9E5 = 1 << 5,
    NB_TRAIT_R11G11B10 = 1 << 6,
    NB_PACKINGS = NB_TRAIT_SIGNED | NB_TRAIT_RGB9E5 | NB_TRAIT_R11G11B10,
};

typedef struct {
    nb_voxel_format voxel; /* under block compression, what the blocks decode to */
    unsigned traits;
    nb_codec codec;
} nb_texture_format;

/* The square of voxels that a format stores as one unit. It is 1x1 for the plain formats. */
typedef struct {
    uint32_t side, bytes;
} nb_block;

typedef struct {
    nb_texture_format format;
    nb_texture_kind kind;
    nb_extent size; /* for a sheet of slices, the whole image's; for an array, the depth is the number of layers */
    int levels;
    uint32_t row_unit;                           /* rows are padded to a multiple of this; 0 for none */
    bool is_hex;                                 /* two digits a byte */
    bool is_premultiplied, y_goes_up, clamps[3]; /* each only where the container has a field for it */
    uint64_t offsets[NB_MAX_LEVELS];
    uint64_t layer_bytes; /* not 0 if each layer of an array has its own chain; the offsets are then the first's */
} nb_texture;

typedef struct {
    int level;
    uint32_t first, count;
} nb_rows;

/* Holds the longest row in a file: four floats a voxel, in hex. */
enum { NB_LONGEST_ROW = NB_MAX_SIDE * NB_MAX_CHANNELS * 4 * 2 };

nb_block nb_block_of(nb_texture_format format);
/* Such as "rgba8" or "bc4". */
const char *nb_texture_format_name(nb_texture_format format);

/* A level's size in voxels. */
nb_extent nb_texture_extent(const nb_texture *texture, int level);
/* The length of the full mip chain. */
int nb_texture_level_count(const nb_texture *texture);
uint32_t nb_rows_per_slice(const nb_texture *texture, int level);
uint32_t nb_row_count(const nb_texture *texture, int level);
/* A row's bytes in memory, and in the file with its filler, padding and hex digits. */
size_t nb_row_bytes(const nb_texture *texture, int level);
size_t nb_file_row_bytes(const nb_texture *texture, int level);
/* What a level takes up in the file, before any zstd or zlib. */
uint64_t nb_level_bytes(const nb_texture *texture, int level);
/* Lays the levels end to end, the largest first and each behind `gap` bytes, and returns where the last one ends. */
uint64_t nb_place_levels(nb_texture *texture, uint64_t start, uint32_t gap);
/* The same without gaps for DDS and Unity, where each layer of an array is followed by its own mips. */
uint64_t nb_place_layers(nb_texture *texture, uint64_t start);
/* Where the first of `rows` lies in the file, and how many of them follow each other there. */
uint64_t nb_rows_offset(const nb_texture *texture, nb_rows rows);
uint32_t nb_rows_together(const nb_texture *texture, nb_rows rows);

void nb_copy_rows(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride, size_t bytes, size_t count);

static inline size_t nb_slice_bytes(nb_extent size, nb_voxel_format format) {
    return nb_slice_voxels(size) * nb_voxel_bytes(format);
}

/* Voxels move in chunks of whole slices, which are small enough to stay in the cache where one slice is. */
static inline uint32_t nb_chunk_depth(nb_extent size, nb_voxel_format format) {
    uint64_t depth = NB_MIB / NB_MAX(nb_slice_bytes(size, format), 1);
    return (uint32_t)NB_MAX(NB_MIN(depth, size.side[2]), 1);
}

static inline size_t nb_chunk_bytes(nb_extent size, nb_voxel_format format) {
    return nb_chunk_depth(size, format) * nb_slice_bytes(size, format);
}

#endif
