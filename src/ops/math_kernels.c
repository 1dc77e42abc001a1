#include "ops/math.h"

#include "noise/lanes.h"
#include "ops/series.h"

NB_INLINE nb_floats finite_or_zero(nb_floats v) {
    return (nb_floats)((nb_ints)v & (nb_abs(v) <= FLT_MAX));
}

/* Of up to a quarter turn either way. It is exactly 1 at the ends, so that a right angle loses nothing. */
NB_INLINE nb_floats short_sine(nb_floats turns) {
    nb_floats angle = turns * (float)NB_TURN, q = angle * angle;
    nb_floats series = 1.0f / 120 - q * (1.0f / 5040 - q * (1.0f / 362880 - q * (1.0f / 39916800.0f)));
    nb_floats size = nb_min(nb_abs(angle * (1.0f - q * (1.0f / 6 - q * series))), nb_splat(1));
    return nb_with_sign_of(nb_select(nb_abs(turns) == 0.25f, nb_splat(1), size), turns);
}

NB_INLINE nb_floats wave_of(nb_floats turns, bool is_cosine) {
    nb_floats part = turns - nb_floors(turns + 0.5f), size = nb_abs(part);
    return short_sine(is_cosine ? 0.25f - size : nb_with_sign_of(nb_abs(nb_min(size, 0.5f - size)), part));
}

/* Past an eighth of a half turn, the angle is measured from the diagonal, which keeps the series short. */
NB_INLINE nb_floats angle_of(nb_floats y, nb_floats x) {
    const float quarter = (float)(NB_TURN / 4);
    nb_floats tangent = finite_or_zero(nb_min(nb_abs(x), nb_abs(y)) / nb_max(nb_abs(x), nb_abs(y)));
    nb_ints is_steep = tangent > 0.41421356f;
    nb_floats t = nb_select(is_steep, (tangent - 1.0f) / (tangent + 1.0f), tangent), q = t * t;
    nb_floats tail = 1.0f / 7 - q * (1.0f / 9 - q * (1.0f / 11 - q * (1.0f / 13 - q * (1.0f / 15))));
    nb_floats angle = t * (1.0f - q * (1.0f / 3 - q * (1.0f / 5 - q * tail)));
    angle = nb_select(is_steep, angle + quarter / 2, angle);
    angle = nb_select(nb_abs(y) > nb_abs(x), quarter - angle, angle);
    angle = nb_select(x < 0.0f, 2 * quarter - angle, angle);
    return nb_select(y < 0.0f, -angle, angle);
}

NB_INLINE nb_floats apply(nb_function function, nb_floats a, nb_floats b, nb_floats c) {
    const nb_floats zero = nb_splat(0), one = nb_splat(1);
    nb_floats t = function == NB_SMOOTHSTEP ? nb_clamp((c - a) / (b - a)) : zero;
    // clang-format off
    switch (function) {
    case NB_ADD: return a + b;
    case NB_SUBTRACT: return a - b;
    case NB_MULTIPLY: return a * b;
    case NB_DIVIDE: return a / b;
    case NB_ABS: return nb_abs(a);
    case NB_SIGN: return nb_select(a == 0.0f, zero, nb_with_sign_of(one, a));
    case NB_FLOOR: return nb_floors(a);
    case NB_FRACT: return a - nb_floors(a);
    case NB_MOD: return a - b * nb_floors(a / b);
    case NB_MIN: return nb_min(a, b);
    case NB_MAX: return nb_max(a, b);
    case NB_CLAMP: return nb_min(nb_max(a, b), c);
    case NB_MIX: return nb_select(c == 1.0f, b, nb_lerp(a, b, c));
    case NB_STEP: return nb_select(b < a, zero, one);
    case NB_SMOOTHSTEP: return t * t * (3.0f - (t + t));
    case NB_SQRT: return nb_sqrt(a);
    case NB_SINE: return wave_of(a, false);
    case NB_COSINE: return wave_of(a, true);
    case NB_ATAN: return angle_of(a, b);
    case NB_LENGTH: return nb_sqrt(a * a + b * b + c * c);
    default: return nb_to_floats((nb_ints)(nb_mix_words(nb_mix_words((nb_words)(a + 0.0f) + 1u) + (nb_words)(b + 0.0f)) >> 8)) * 0x1p-24f;
    }
    // clang-format on
}

NB_INLINE void apply_to_row(nb_function function, const float *const rows[3], float *to) {
    const float *a = rows[0], *b = rows[1], *c = rows[2];
    for (size_t i = 0; i < NB_BRICK_WIDTH; i += NB_LANES)
        nb_store(to + i, finite_or_zero(apply(function, nb_load(a + i), nb_load(b + i), nb_load(c + i))));
}

/* A negative number has a power only for a whole exponent, and anything to the power of 0 is 1. */
static void raise_row(nb_function function, const float *const rows[3], float *to) {
    _Alignas(64) float sizes[NB_BRICK_WIDTH];
    nb_floats logarithms[NB_ROW_VECTORS];
    for (size_t i = 0; i < NB_BRICK_WIDTH; i += NB_LANES)
        nb_store(sizes + i, nb_abs(nb_load(rows[0] + i)));
    if (function != NB_EXP)
        nb_logarithms2(function == NB_LOG ? rows[0] : sizes, function == NB_LOG ? 0.693147181f : 1, logarithms);
    for (size_t n = 0; function != NB_LOG && n < NB_ROW_VECTORS; n++)
        logarithms[n] = function == NB_EXP ? nb_load(rows[0] + n * NB_LANES) * 1.44269504f
                                           : logarithms[n] * nb_load(rows[1] + n * NB_LANES);
    if (function != NB_LOG)
        nb_exponentials2(logarithms, sizes);
    for (size_t i = 0; i < NB_BRICK_WIDTH; i += NB_LANES) {
        nb_floats v = function == NB_LOG ? logarithms[i / NB_LANES] : nb_load(sizes + i);
        if (function == NB_POW) {
            nb_floats exponent = nb_load(rows[1] + i), half = 0.5f * exponent;
            nb_floats of_negative =
                nb_select(nb_floors(exponent) != exponent, nb_splat(0), nb_select(nb_floors(half) == half, v, -v));
            v = nb_select(exponent == 0.0f, nb_splat(1), nb_select(nb_load(rows[0] + i) < 0.0f, of_negative, v));
        }
        nb_store(to + i, finite_or_zero(v));
    }
}

#define AS_CASE(name)                           \
    case NB_##name:                             \
        apply_to_row(NB_##name, rows, to + at); \
        break;

void NB_KERNEL(nb_math_kernel)(nb_function function, const float *const inputs[3], const float constants[3],
                               size_t count, float *to) {
    _Alignas(64) float even[3][NB_BRICK_WIDTH];
    for (int n = 0; n < 3; n++)
        for (size_t i = 0; !inputs[n] && i < NB_BRICK_WIDTH; i += NB_LANES)
            nb_store(even[n] + i, nb_splat(constants[n]));
    for (size_t at = 0; at < count; at += NB_BRICK_WIDTH) {
        const float *const rows[3] = {inputs[0] ? inputs[0] + at : even[0], inputs[1] ? inputs[1] + at : even[1],
                                      inputs[2] ? inputs[2] + at : even[2]};
        switch (function) {
            NB_FUNCTIONS(AS_CASE)
        default:
            raise_row(function, rows, to + at);
        }
    }
}
