/* Logarithms and powers of two that stand in for libm, whose results differ between platforms. Both are series, good to
 * a float's last places. Each takes a row through several loops, because one would be a chain of steps too long for the
 * CPU to overlap with the next. */
#ifndef NB_OPS_SERIES_H
#define NB_OPS_SERIES_H

#include "base/simd.h"
#include "noise/brick.h"

enum { NB_ROW_VECTORS = NB_BRICK_WIDTH / NB_LANES };

NB_INLINE void nb_logarithms2(const float *from, float factor, nb_floats to[NB_ROW_VECTORS]) {
    const int32_t root_of_half = 0x3f3504f3;
    nb_floats ratios[NB_ROW_VECTORS];
    for (size_t i = 0; i < NB_ROW_VECTORS; i++) {
        nb_floats v = nb_load(from + i * NB_LANES);
        nb_ints is_small = v < 2.0f, bits = (nb_ints)nb_select(is_small, v * 0x1p24f, v); /* no longer subnormal */
        nb_ints exponent = (bits - root_of_half) >> 23;
        nb_floats mantissa = (nb_floats)((nb_words)bits - ((nb_words)exponent << 23));
        ratios[i] = (mantissa - 1.0f) / (mantissa + 1.0f);
        to[i] = nb_select(v > 0.0f, nb_to_floats(exponent - (is_small & 24)), nb_splat(-__builtin_inff()));
    }
    for (size_t i = 0; i < NB_ROW_VECTORS; i++) {
        nb_floats s = ratios[i], q = s * s;
        nb_floats series = 1.0f + q * (1.0f / 3 + q * (1.0f / 5 + q * (1.0f / 7 + q * (1.0f / 9))));
        to[i] = (to[i] + s * series * 2.88539008f) * factor; /* 2 / ln 2 */
    }
}

/* What would be subnormal is 0, and so is the result for a NaN. */
NB_INLINE void nb_exponentials2(const nb_floats from[NB_ROW_VECTORS], float *to) {
    nb_floats rests[NB_ROW_VECTORS], scales[NB_ROW_VECTORS], tails[NB_ROW_VECTORS];
    for (size_t i = 0; i < NB_ROW_VECTORS; i++) {
        nb_floats bounded = nb_min(nb_max(from[i], nb_splat(-126)), nb_splat(128));
        nb_ints whole = nb_to_ints(bounded + nb_with_sign_of(nb_splat(0.5f), bounded));
        rests[i] = (bounded - nb_to_floats(whole)) * 0.693147181f; /* ln 2 */
        scales[i] = (nb_floats)((nb_words)(whole + 127) << 23 & (nb_words)(from[i] >= -126.0f));
    }
    for (size_t i = 0; i < NB_ROW_VECTORS; i++) {
        nb_floats x = rests[i];
        tails[i] = x * (1.0f / 24 + x * (1.0f / 120 + x * (1.0f / 720 + x * (1.0f / 5040))));
    }
    for (size_t i = 0; i < NB_ROW_VECTORS; i++) {
        nb_floats x = rests[i], series = 1.0f + x * (1.0f + x * (1.0f / 2 + x * (1.0f / 6 + tails[i])));
        nb_store(to + i * NB_LANES, series * scales[i]);
    }
}

#endif
