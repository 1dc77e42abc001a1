#include "ops/rows.h"

#include "ops/series.h"

static void fill(float *values, size_t count, float value) {
    for (size_t i = 0; i < count; i += NB_LANES)
        nb_store(values + i, nb_splat(value));
}

static void repeat(float *values, size_t count) {
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += 4 * NB_LANES) {
        nb_floats v[4];
        memcpy(v, values + lane, sizeof v);
        for (size_t i = NB_BRICK_WIDTH + lane; i < count; i += NB_BRICK_WIDTH) {
            NB_UNROLL
            for (size_t n = 0; n < 4; n++)
                nb_store(values + i + n * NB_LANES, v[n]);
        }
    }
}

NB_INLINE void measure_and_clamp(const float *values, size_t count, nb_statistics *statistics, float *to, bool clamps) {
    enum { AT_ONCE = 4 }; /* so that no step waits for the one before */
    nb_floats low[AT_ONCE], high[AT_ONCE];
    nb_ints clipped = {0};
    NB_UNROLL
    for (int n = 0; n < AT_ONCE; n++) {
        low[n] = nb_splat(statistics->low);
        high[n] = nb_splat(statistics->high);
    }
    size_t i = 0;
    for (; i + AT_ONCE * NB_LANES <= count; i += AT_ONCE * NB_LANES) {
        NB_UNROLL
        for (size_t n = 0; n < AT_ONCE; n++) {
            nb_floats v = nb_load(values + i + n * NB_LANES);
            low[n] = nb_min(v, low[n]);
            high[n] = nb_max(v, high[n]);
            if (clamps) {
                clipped -= nb_abs(v - 0.5f) > NB_CLIPS_PAST;
                nb_store(to + i + n * NB_LANES, nb_clamp(v));
            }
        }
    }
    nb_floats least = nb_min(nb_min(low[0], low[1]), nb_min(low[2], low[3]));
    nb_floats most = nb_max(nb_max(high[0], high[1]), nb_max(high[2], high[3]));
    for (; i < count; i++) {
        least = nb_min(nb_splat(values[i]), least);
        most = nb_max(nb_splat(values[i]), most);
        if (clamps) {
            statistics->clipped += __builtin_fabsf(values[i] - 0.5f) > NB_CLIPS_PAST;
            to[i] = nb_clamp(nb_splat(values[i]))[0];
        }
    }
    for (int lane = 0; lane < NB_LANES; lane++) {
        statistics->low = least[lane] < statistics->low ? least[lane] : statistics->low;
        statistics->high = most[lane] > statistics->high ? most[lane] : statistics->high;
        statistics->clipped += (uint32_t)clipped[lane];
    }
    statistics->count += count;
}

static void measure(const float *values, size_t count, nb_statistics *statistics) {
    measure_and_clamp(values, count, statistics, NULL, false);
}

static void measure_clamping(const float *from, size_t count, nb_statistics *statistics, float *to) {
    measure_and_clamp(from, count, statistics, to, true);
}

NB_INLINE bool is_moderate(float v) {
    return __builtin_fabsf(v) > 0x1p-40f && __builtin_fabsf(v) < 0x1p40f;
}

/* No value lies far outside both [0, 1] and the ends. So with moderate ends, none of the differences is extreme. */
static void stretch(const float *from, size_t count, float low, float high, float *to) {
    if (is_moderate(low) && is_moderate(high - low)) {
        for (size_t i = 0; i < count; i += NB_LANES)
            nb_store(to + i, nb_clamp(nb_divide_moderate(nb_load(from + i) - low, high - low)));
        return;
    }
    float shrink = high - low > FLT_MAX ? 0.5f : 1.0f, span = high * shrink - low * shrink;
    for (size_t i = 0; i < count; i += NB_LANES)
        nb_store(to + i, nb_clamp((nb_load(from + i) * shrink - low * shrink) / span));
}

static void remap(const float *from, size_t count, const float *const ends[2], const float constants[2], float *to) {
    for (size_t i = 0; i < count; i += NB_LANES) {
        nb_floats v = nb_load(from + i), low = ends[0] ? nb_load(ends[0] + i) : nb_splat(constants[0]);
        nb_floats span = (ends[1] ? nb_load(ends[1] + i) : nb_splat(constants[1])) - low;
        nb_store(to + i,
                 nb_select(span > 0.0f, nb_clamp((v - low) / span), nb_select(v > low, nb_splat(1), nb_splat(0))));
    }
}

static void clamp(const float *from, size_t count, float *to) {
    for (size_t i = 0; i < count; i += NB_LANES)
        nb_store(to + i, nb_clamp(nb_load(from + i)));
}

/* Exactly `b` at 1, too. */
NB_INLINE nb_floats mix(nb_floats a, nb_floats b, nb_floats t) {
    return nb_select(t == 1.0f, b, nb_lerp(a, b, t));
}

static void range(const float *from, size_t count, float low, float high, float *to) {
    for (size_t i = 0; i < count; i += NB_LANES)
        nb_store(to + i, mix(nb_splat(low), nb_splat(high), nb_load(from + i)));
}

static void power(const float *from, size_t count, float exponent, float *to) {
    for (size_t i = 0; i < count; i += NB_BRICK_WIDTH) {
        nb_floats logarithms[NB_ROW_VECTORS];
        nb_logarithms2(from + i, exponent, logarithms);
        nb_exponentials2(logarithms, to + i);
    }
}

NB_INLINE nb_floats blended(nb_blend_mode mode, nb_floats a, nb_floats b) {
    switch (mode) {
    case NB_BLEND_NORMAL:
        break;
    case NB_BLEND_MULTIPLY:
        return a * b;
    case NB_BLEND_SCREEN:
        return 1.0f - (1.0f - a) * (1.0f - b);
    case NB_BLEND_OVERLAY:
        return nb_select(a < 0.5f, 2.0f * a * b, 1.0f - 2.0f * (1.0f - a) * (1.0f - b));
    case NB_BLEND_ADD:
        return a + b;
    case NB_BLEND_SUBTRACT:
        return a - b;
    case NB_BLEND_DARKEN:
        return nb_min(a, b);
    case NB_BLEND_LIGHTEN:
        return nb_max(a, b);
    case NB_BLEND_DIFFERENCE:
        return nb_abs(a - b);
    case NB_BLEND_DIVIDE:
        return nb_select(a < b, a / b, nb_splat(1));
    }
    return b;
}

NB_INLINE void blend_in(nb_blend_mode mode, bool clamps, const float *base, const float *top, const float *opacity,
                        float constant, size_t count, float *to) {
    if (!clamps && !opacity && constant == 1) {
        for (size_t i = 0; i < count; i += NB_LANES)
            nb_store(to + i, blended(mode, nb_load(base + i), nb_load(top + i)));
        return;
    }
    for (size_t i = 0; i < count; i += NB_LANES) {
        nb_floats a = nb_load(base + i), b = nb_load(top + i);
        a = clamps ? nb_clamp(a) : a;
        b = clamps ? nb_clamp(b) : b;
        nb_store(to + i, mix(a, blended(mode, a, b), opacity ? nb_clamp(nb_load(opacity + i)) : nb_splat(constant)));
    }
}

/* Each mode gets loops of its own. */
static void blend(nb_blend_mode mode, bool clamps, const float *base, const float *top, const float *opacity,
                  float constant, size_t count, float *to) {
    NB_UNROLL
    for (int each = 0; each <= NB_BLEND_DIVIDE; each++)
        if ((int)mode == each)
            blend_in((nb_blend_mode)each, clamps, base, top, opacity, constant, count, to);
}

static void shape(nb_shape_kind kind, const float *across, float z, float *values) {
    for (size_t i = 0; i < NB_BRICK_WIDTH; i += NB_LANES) {
        nb_floats xy = nb_load(across + i);
        nb_floats value = kind == NB_SHAPE_SPHERE ? 1.0f - nb_sqrt(xy + z)
                          : kind == NB_SHAPE_BOX  ? 1.0f - nb_max(xy, nb_splat(z))
                                                  : xy + z;
        nb_store(values + i, nb_clamp(value));
    }
}

static void curve(const float *from, size_t count, const nb_curve_point *points, size_t point_count, float *to) {
    for (size_t i = 0; i < count; i += NB_LANES) {
        nb_floats v = nb_load(from + i), ends[2][3];
        NB_UNROLL
        for (size_t n = 0; n < 2; n++) {
            ends[n][0] = nb_splat(points[n].in);
            ends[n][1] = nb_splat(points[n].out);
            ends[n][2] = nb_splat(points[n].slope);
        }
        for (size_t first = 1; first + 1 < point_count; first++) {
            nb_ints has_passed = v >= points[first].in;
            NB_UNROLL
            for (size_t n = 0; n < 2; n++) {
                ends[n][0] = nb_select(has_passed, nb_splat(points[first + n].in), ends[n][0]);
                ends[n][1] = nb_select(has_passed, nb_splat(points[first + n].out), ends[n][1]);
                ends[n][2] = nb_select(has_passed, nb_splat(points[first + n].slope), ends[n][2]);
            }
        }
        nb_floats length = ends[1][0] - ends[0][0], rise = ends[1][1] - ends[0][1],
                  t = nb_clamp((v - ends[0][0]) / length);
        nb_floats bend = t * (1.0f - t) * nb_lerp(ends[0][2] * length - rise, rise - ends[1][2] * length, t);
        nb_floats value = mix(ends[0][1], ends[1][1], t) + bend;
        nb_store(to + i, nb_min(nb_max(value, nb_min(ends[0][1], ends[1][1])), nb_max(ends[0][1], ends[1][1])));
    }
}

/* sin(x * pi / 2) squared, for x from 0 to 1. The series stands in for libm. */
NB_INLINE nb_floats eased(nb_floats x) {
    nb_floats angle = x * 1.57079633f, q = angle * angle;
    nb_floats series = 1.0f / 120 - q * (1.0f / 5040 - q * (1.0f / 362880 - q * (1.0f / 39916800.0f)));
    nb_floats sine = angle * (1.0f - q * (1.0f / 6 - q * series));
    return nb_clamp(sine * sine);
}

static void wave(nb_wave_form form, const float *from, float count, float phase, float *to) {
    for (size_t i = 0; i < NB_BRICK_WIDTH; i += NB_LANES) {
        nb_floats turns = nb_load(from + i) * count + phase, part = turns - nb_to_floats(nb_to_ints(turns));
        part += nb_select(part < 0.0f, nb_splat(1), nb_splat(0));
        nb_floats triangle = 1.0f - nb_abs(part + part - 1.0f);
        nb_store(to + i, form == NB_WAVE_SINE       ? eased(triangle)
                         : form == NB_WAVE_TRIANGLE ? triangle
                         : form == NB_WAVE_SAW      ? part
                                                    : nb_select(part >= 0.5f, nb_splat(1), nb_splat(0)));
    }
}

static void normalize(float *const components[3], size_t count, float scale) {
    for (size_t i = 0; i < count; i += NB_LANES) {
        nb_floats slopes[2];
        NB_UNROLL
        for (int axis = 0; axis < 2; axis++) /* bounded, so that their squares are finite */
            slopes[axis] = nb_min(nb_max(nb_load(components[axis] + i) * scale, nb_splat(-1e18f)), nb_splat(1e18f));
        nb_floats length = nb_sqrt(slopes[0] * slopes[0] + slopes[1] * slopes[1] + 1.0f);
        nb_store(components[0] + i, slopes[0] / length);
        nb_store(components[1] + i, slopes[1] / length);
        nb_store(components[2] + i, 1.0f / length);
    }
}

static void spread(const float *values, size_t count, nb_spread *sums) {
    _Static_assert((int64_t)NB_BRICK_FLOATS / NB_LANES * NB_SPREAD_SCALE * NB_SPREAD_SCALE <= INT32_MAX, "a lane fits");
    nb_ints sum = {0}, squares = {0}, lanes;
    for (int lane = 0; lane < NB_LANES; lane++)
        lanes[lane] = lane;
    for (size_t i = 0; i < count; i += NB_LANES) {
        nb_ints whole =
            nb_to_ints(nb_clamp(nb_load(values + i)) * (float)NB_SPREAD_SCALE + 0.5f) & (lanes < (int32_t)(count - i));
        sum += whole;
        squares += whole * whole;
    }
    for (int lane = 0; lane < NB_LANES; lane++) {
        sums->sum += (uint32_t)sum[lane];
        sums->squares += (uint32_t)squares[lane];
    }
    sums->count += count;
}

static void add_differences(const float *before, const float *after, float factor, size_t count, float *values) {
    size_t i = 0;
    for (; i + NB_LANES <= count; i += NB_LANES)
        nb_store(values + i, nb_load(values + i) + (nb_load(after + i) - nb_load(before + i)) * factor);
    for (; i < count; i++)
        values[i] += (after[i] - before[i]) * factor;
}

static void divide(float *values, size_t count, float divisor) {
    for (size_t i = 0; i < count; i += NB_LANES)
        nb_store(values + i, nb_load(values + i) / divisor);
}

static void bin(const float *values, float low, float high, double bins_per_value, int32_t count, uint32_t *bins) {
    typedef double doubles __attribute__((vector_size(8 * NB_LANES)));
    for (size_t i = 0; i < NB_BRICK_WIDTH; i += NB_LANES) {
        nb_floats v = nb_min(nb_max(nb_load(values + i), nb_splat(low)), nb_splat(high));
        nb_ints whole =
            __builtin_convertvector((__builtin_convertvector(v, doubles) - (double)low) * bins_per_value, nb_ints);
        nb_store_words(bins + i, (nb_words)(whole + (whole >= count)));
    }
}

static void put(const float *values, const nb_brick *brick, float *const *slices, size_t voxels) {
    const size_t first = brick->first, count = brick->count, depth = brick->depth;
    slices += brick->z;
    for (size_t z = 0; z < depth; z++, values += NB_BRICK_WIDTH) {
        float *to = slices[z] + first;
        if (count < NB_BRICK_WIDTH) {
            memcpy(to, values, count * sizeof *to);
            continue;
        }
        NB_UNROLL
        for (size_t i = 0; i < NB_BRICK_WIDTH; i += NB_LANES)
            nb_store(to + i, nb_load(values + i));
        nb_prefetch_row(slices[z], first + NB_BRICK_WIDTH, voxels);
    }
}

const nb_row_kernel_table NB_KERNEL(nb_row_kernels) = {
    fill,  repeat, measure, measure_clamping, stretch, remap,           clamp,  range, power, blend,
    shape, curve,  wave,    normalize,        spread,  add_differences, divide, bin,   put};
