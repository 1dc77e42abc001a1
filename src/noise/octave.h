/* What grid.c works out for one octave and hands to a kernel.
 *
 * All that depends on one axis alone is in tables. A kernel combines the x and y tables once per brick, hashes each
 * lattice plane once as z reaches it, and is left with a few multiplications per voxel. */
#ifndef NB_NOISE_OCTAVE_H
#define NB_NOISE_OCTAVE_H

#include "base/isa.h"
#include "noise/brick.h"
#include "runtime/worley.h"

/* Vectors run past the end of a row, so tables and per-lane arrays have this much room after theirs. */
enum { NB_OVERRUN = 16, NB_PADDED_WIDTH = NB_BRICK_WIDTH + NB_OVERRUN };
enum { NB_MOST_TAPS = 2 * NB_WORLEY_MOST_TAPS };

/* One nb_tap for each voxel along an axis. */
typedef struct {
    float *distance;
    uint32_t *key;
} nb_tap_table;

/* What is the same all over a slice. Each kernel says what it finds in `a` and `b`. */
typedef struct {
    int32_t first; /* the lattice plane of the first tap */
    float scale;   /* the octave's amplitude, with every constant factor */
    float a[NB_SIMPLEX_MOST_PLANES], b[NB_SIMPLEX_MOST_PLANES];
    uint32_t keys[NB_SIMPLEX_MOST_PLANES]; /* of each plane in reach */
} nb_slice_terms;

/* The keys of the indices from `first` on: `count` of them, and NB_KEY_MARGIN more. */
enum { NB_KEY_MARGIN = 20 };
typedef struct {
    uint32_t *keys;
    int32_t first;
    uint32_t count;
} nb_key_table;

typedef struct {
    bool turned;
    double slices_per_cell;
    nb_tap_table x[NB_MOST_TAPS], y[NB_MOST_TAPS];
    nb_slice_terms *z;
    nb_key_table keys[3]; /* in place of those, for points that do not stand in columns */
    const nb_noise *noise;
} nb_grid_octave;

/* The part of a brick that lies in one row. */
typedef struct {
    uint32_t lane, count, x, y;
    bool is_scattered; /* then it is no row, and y has a tap for each lane, as x does */
} nb_row_part;

/* A kernel writes to = from + octave. `from_stride` is 0 where all slices start from the same values. */
typedef struct {
    const nb_row_part *runs;
    size_t run_count;
    uint32_t z, depth;
    const float *from;
    float *to;
    size_t from_stride;
} nb_octave_pass;

typedef void nb_octave_kernel(const nb_grid_octave *octave, const nb_octave_pass *pass);

nb_octave_kernel NB_EACH_KERNEL(nb_value_kernel), NB_EACH_KERNEL(nb_simplex_kernel), NB_EACH_KERNEL(nb_perlin_kernel),
    NB_EACH_KERNEL(nb_worley_kernel), NB_EACH_KERNEL(nb_wide_worley_kernel), NB_EACH_KERNEL(nb_white_kernel);

/* Noise at any points, a row of a brick at a time. */
typedef struct {
    void (*bring_near)(const nb_noise *noise, int axis, const float *points, float *near);
    void (*find_taps)(const nb_noise *noise, const nb_lattice *lattice, int axis, const float *near, int count,
                      const nb_tap_table *tables);
    void (*fill_row)(const nb_grid_octave *octaves, const float *const points[3], const float *start, float *values);
} nb_point_kernel_table;

extern const nb_point_kernel_table NB_EACH_KERNEL(nb_point_kernels);

#endif
