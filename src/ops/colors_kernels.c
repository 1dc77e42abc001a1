#include "ops/colors.h"

#include "base/simd.h"

_Static_assert((int)NB_SHORT_TABLE <= (int)NB_RAMP_LEAST_STRIDE, "a short table is loaded whole");

typedef enum { SHORT_TABLES, LONG_TABLES, ONE_SEGMENT } method;

NB_INLINE nb_floats entry(const float *table, nb_ints segment, method way) {
    return way == ONE_SEGMENT ? nb_splat(table[segment[0]]) : nb_look_up(table, segment, way == SHORT_TABLES);
}

NB_INLINE nb_ints find_segment(const float *ends, int32_t segments, nb_floats v, method way) {
    nb_ints segment = {0};
    for (int32_t step = segments / 2; step > 0; step /= 2)
        segment += (entry(ends, segment + (step - 1), way) <= v) & step;
    return segment;
}

NB_INLINE void paint(const float *tables, size_t stride, nb_floats v, nb_ints segment, float *to, method way) {
    nb_floats t = (v - entry(tables + NB_RAMP_START * stride, segment, way)) *
                  entry(tables + NB_RAMP_PER_VALUE * stride, segment, way);
    NB_UNROLL
    for (size_t channel = 0; channel < 4; channel++)
        nb_store(to + channel * NB_BRICK_FLOATS,
                 entry(tables + (NB_RAMP_COLOR + channel) * stride, segment, way) +
                     entry(tables + (NB_RAMP_RISE + channel) * stride, segment, way) * t);
}

void NB_KERNEL(nb_ramp_kernel)(const nb_ramp *ramp, const float *values, size_t count, float *channels) {
    const float *tables = ramp->tables, *ends = tables + NB_RAMP_END * ramp->stride;
    const int32_t segments = ramp->segments;
    if (segments <= NB_SHORT_TABLE) {
        for (size_t i = 0; i < count; i += NB_LANES) {
            nb_floats v = nb_load(values + i);
            paint(tables, NB_RAMP_LEAST_STRIDE, v, find_segment(ends, segments, v, SHORT_TABLES), channels + i,
                  SHORT_TABLES);
        }
        return;
    }
    /* Long tables are read lane by lane, so it pays to try the segment of the vector before. */
    nb_ints segment = {0};
    for (size_t i = 0; i < count; i += NB_LANES) {
        nb_floats v = nb_load(values + i);
        float from = segment[0] > 0 ? ends[segment[0] - 1] : -FLT_MAX;
        if (nb_any_at_most(v, nb_splat(from)) || nb_any_at_most(nb_splat(ends[segment[0]]), v)) {
            segment = find_segment(ends, segments, v, LONG_TABLES);
            paint(tables, ramp->stride, v, segment, channels + i, LONG_TABLES);
        } else {
            paint(tables, ramp->stride, v, segment, channels + i, ONE_SEGMENT);
        }
    }
}
