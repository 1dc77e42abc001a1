/* What a volume is: its size and channels, and its voxels when they are held whole. */
#ifndef NB_VOLUME_VOLUME_H
#define NB_VOLUME_VOLUME_H

#include "base/error.h"
#include "volume/voxel.h"

enum { NB_MAX_SIDE = 16384, NB_MAX_LEVELS = 15 };
#define NB_MAX_VOXELS ((uint64_t)1 << 33)

/* Width, height and depth. x runs fastest in memory, then y, then z. */
typedef struct {
    uint32_t side[3];
} nb_extent;

static inline size_t nb_slice_voxels(nb_extent size) {
    return (size_t)size.side[0] * size.side[1];
}

static inline uint64_t nb_extent_voxels(nb_extent size) {
    return (uint64_t)nb_slice_voxels(size) * size.side[2];
}

bool nb_extent_equal(nb_extent a, nb_extent b);
/* NB_INVALID, with the limit's name, unless each side is 1 to NB_MAX_SIDE and the whole at most NB_MAX_VOXELS. */
bool nb_extent_check(nb_extent size, nb_error *error);
/* Reads "128" or "128x128x64". False if it is neither; the limits are nb_extent_check()'s. */
bool nb_extent_parse(const char *text, nb_extent *size);

/* Reads the "8x4" at the start of `text`, and gives what follows it. NULL unless both are from 1 to NB_MAX_SIDE. */
const char *nb_grid_parse(const char *text, uint32_t grid[2]);

/* The length of the full mip chain, and the size of one level of it. */
int nb_level_count(nb_extent size);
nb_extent nb_level_extent(nb_extent size, int level);

/* What the numbers mean. docs/formats.md says what follows from each. */
typedef enum { NB_HOLDS_DATA, NB_HOLDS_COLOR, NB_HOLDS_NORMAL, NB_HOLDS_VECTOR, NB_HOLDS_FLOW } nb_content_type;
extern const nb_choice nb_contents[];

/* Whether row 0 is the top of the picture. A Unity asset without our label could be either. */
typedef enum { NB_ROWS_DOWN, NB_ROWS_UP, NB_ROWS_UNKNOWN } nb_row_order;

/* The description that travels with the voxels, from a preset or a file to every step and every other file. */
typedef struct {
    nb_extent size;
    int channels;           /* 1 to 4 */
    nb_voxel_format format; /* the volume's own: the preset's, or the one that a file stores */
    nb_content_type content;
    /* A colour is linear light and not sRGB. A direction runs from -1 to 1, and is not 0.5 + 0.5 c. */
    bool is_decoded;
    bool is_premultiplied;
    /* Only around a filter: a straight colour is weighted by its alpha, and a normal may have any length. */
    bool is_averaged;
    bool tile[3];
    bool tile_is_guessed[3]; /* the file does not say; `tile` is true until nb_guess_tiling() */
    nb_row_order rows;
    uint32_t motion_scale; /* of motion vectors, in parts of NB_MOTION_UNIT; else 0 */
} nb_volume_spec;

enum { NB_MOTION_UNIT = 10000 };

static inline bool nb_is_direction(const nb_volume_spec *spec) {
    return spec->content >= NB_HOLDS_NORMAL;
}

static inline bool nb_is_signed(const nb_volume_spec *spec) {
    return nb_is_direction(spec) && spec->is_decoded;
}

/* Whether it has an alpha that its colours have not been multiplied by. */
static inline bool nb_can_premultiply(const nb_volume_spec *spec) {
    return spec->channels == 4 && !nb_is_direction(spec) && !spec->is_premultiplied;
}

/* How the volume's floats go into `format`. */
static inline nb_encoding nb_encoding_of(const nb_volume_spec *spec, nb_voxel_format format) {
    return (nb_encoding){format, spec->channels, nb_is_signed(spec)};
}

/* Level 0 in memory, in info.format. Release `voxels` with nb_host_free(). */
typedef struct {
    nb_volume_spec info;
    void *voxels;
} nb_loaded_volume;

/* What the user says of a file that does not describe itself. A width or a channel count of 0 means "not said". */
typedef struct {
    nb_extent size;
    nb_voxel_format format;
    uint32_t offset; /* the bytes before bare voxels */
    bool is_shared;  /* the size was given for several files, and may be meant for another */
    nb_content_type content;
    uint32_t grid[2]; /* the columns and rows of a sheet; these win over `size` */
} nb_input_hint;

#endif
