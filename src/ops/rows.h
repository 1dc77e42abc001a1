/* The arithmetic of fields, over rows of floats. Counts are multiples of NB_BRICK_WIDTH unless said, and
 * `to` may be one of the inputs. */
#ifndef NB_OPS_ROWS_H
#define NB_OPS_ROWS_H

#include "graph/op.h"

typedef enum {
    NB_BLEND_NORMAL,
    NB_BLEND_MULTIPLY,
    NB_BLEND_SCREEN,
    NB_BLEND_OVERLAY,
    NB_BLEND_ADD,
    NB_BLEND_SUBTRACT,
    NB_BLEND_DARKEN,
    NB_BLEND_LIGHTEN,
    NB_BLEND_DIFFERENCE,
    NB_BLEND_DIVIDE,
} nb_blend_mode;

typedef enum { NB_SHAPE_SPHERE, NB_SHAPE_BOX, NB_SHAPE_RAMP } nb_shape_kind;
typedef enum { NB_WAVE_SINE, NB_WAVE_TRIANGLE, NB_WAVE_SAW, NB_WAVE_SQUARE } nb_wave_form;

/* How far from 0.5 a value is clipped. Rounding alone does not count. */
#define NB_CLIPS_PAST 0.500001f

/* Sums of values that are clamped, and then scaled to whole numbers so that the order of summing does not matter. */
enum { NB_SPREAD_SCALE = 1024 };
typedef struct {
    uint64_t count, sum, squares;
} nb_spread;

typedef struct {
    float in, out, slope;
} nb_curve_point;

typedef struct nb_row_kernel_table {
    void (*fill)(float *values, size_t count, float value);
    void (*repeat)(float *values, size_t count); /* the first row */
    /* Adds any number of values to the span and count of the statistics. The second also clamps them, and counts those
     * clipped. */
    void (*measure)(const float *values, size_t count, nb_statistics *statistics);
    void (*measure_clamping)(const float *from, size_t count, nb_statistics *statistics, float *to);
    /* Maps `low` to exactly 0 and `high` to exactly 1, and clamps. */
    void (*stretch)(const float *from, size_t count, float low, float high, float *to);
    /* The same between two rows, each of which stands for its constant if it is NULL. Where the high end is not above
     * the low one, what is above the low one gives 1 and the rest 0. */
    void (*remap)(const float *from, size_t count, const float *const ends[2], const float constants[2], float *to);
    void (*clamp)(const float *from, size_t count, float *to);
    /* Maps 0 to exactly `low` and 1 to exactly `high`. */
    void (*range)(const float *from, size_t count, float low, float high, float *to);
    /* Of values in [0, 1]. */
    void (*power)(const float *from, size_t count, float exponent, float *to);
    /* Blends `top` over `base`, with `clamps` having clamped both. A NULL `opacity` stands for `constant` everywhere.
     */
    void (*blend)(nb_blend_mode mode, bool clamps, const float *base, const float *top, const float *opacity,
                  float constant, size_t count, float *to);
    /* One slice of a shape, from the terms that shape.c describes. */
    void (*shape)(nb_shape_kind kind, const float *across, float z, float *values);
    /* The cubic between each two points, flat beyond the ends. */
    void (*curve)(const float *from, size_t count, const nb_curve_point *points, size_t point_count, float *to);
    /* One slice of a wave whose phase is `count` * value + `phase`. */
    void (*wave)(nb_wave_form form, const float *from, float count, float phase, float *to);
    /* Makes the unit vector along (x * scale, y * scale, 1) from the first two components. */
    void (*normalize)(float *const components[3], size_t count, float scale);
    /* Adds any number of values, up to a brick's, to the sums. */
    void (*spread)(const float *values, size_t count, nb_spread *sums);
    /* Adds (after - before) * factor to any number of values. */
    void (*add_differences)(const float *before, const float *after, float factor, size_t count, float *values);
    void (*divide)(float *values, size_t count, float divisor);
    /* For one slice, which of `count` even bins from `low` to `high` each value is in or nearest to. */
    void (*bin)(const float *values, float low, float high, double bins_per_value, int32_t count, uint32_t *bins);
    /* Copies a brick into the slices that it belongs to, which have `voxels` each. */
    void (*put)(const float *values, const nb_brick *brick, float *const *slices, size_t voxels);
} nb_row_kernel_table;

extern const nb_row_kernel_table NB_EACH_KERNEL(nb_row_kernels);

static inline const nb_row_kernel_table *nb_row_kernels_for(nb_isa isa) {
    static const nb_row_kernel_table *const tables[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_row_kernels)};
    return tables[isa];
}

#endif
