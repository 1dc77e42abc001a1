/* The sRGB curve is made of roots, by Newton's method, because pow() differs from system to system. It goes on above 1,
 * for light that is brighter than white, and keeps 0 and 1 exactly. */
#include "volume/recode_kernels.h"

#include "base/simd.h"

/* A colour weighs this much more than its alpha, so that the mean of wholly transparent voxels is their plain mean.
 * Black there would darken the edges when a GPU filters them. */
static const float LEAST_WEIGHT = 0x1p-20f;

/* Of a positive number, for a degree of 3 or 5. Dividing the float's bits divides its logarithm, to within 7%. */
NB_INLINE nb_floats root(nb_floats x, int degree) {
    enum { ONE = 0x3f800000 };
    float share = 1.0f / (float)degree;
    nb_floats y = (nb_floats)(nb_to_ints(nb_to_floats((nb_ints)x - ONE) * share) + ONE);
    NB_UNROLL
    for (int step = 0; step < 3; step++) {
        nb_floats square = y * y;
        y += (x / (degree == 3 ? square : square * square) - y) * share;
    }
    return y;
}

NB_INLINE nb_floats to_light(nb_floats v) {
    nb_floats base = 1.0f + (nb_max(v, nb_splat(0.04045f)) - 1.0f) * (1 / 1.055f), half = base * root(base, 5);
    return nb_select(v > 0.04045f, half * half, v * (1 / 12.92f));
}

NB_INLINE nb_floats to_srgb(nb_floats v) {
    nb_floats third = root(nb_max(v, nb_splat(0.0031308f)), 3);
    return nb_select(v > 0.0031308f, 1.0f + (third * nb_sqrt(nb_sqrt(third)) - 1.0f) * 1.055f, v * 12.92f);
}

/* Normals that cancel out leave a flat surface. */
NB_INLINE void normalize(nb_floats c[3]) {
    nb_floats length = nb_sqrt(c[0] * c[0] + c[1] * c[1] + c[2] * c[2]);
    NB_UNROLL
    for (int i = 0; i < 3; i++)
        c[i] = nb_select(length > 0x1p-20f, c[i] / length, nb_splat(i == 2 ? 1.0f : 0.0f));
}

NB_INLINE nb_floats with_alpha(unsigned steps, nb_floats c, nb_floats alpha) {
    if (steps & NB_STEP_UNWEIGH)
        c /= nb_positive_part(alpha) + LEAST_WEIGHT;
    if (steps & NB_STEP_DIVIDE)
        c = nb_select(alpha > 0.0f, c / alpha, nb_splat(0));
    if (steps & NB_STEP_MULTIPLY)
        c *= alpha;
    return steps & NB_STEP_WEIGH ? c * (nb_positive_part(alpha) + LEAST_WEIGHT) : c;
}

void NB_KERNEL(nb_recode_kernel)(unsigned steps, float channels[4][NB_RECODE_RUN]) {
    bool returns_to_srgb = steps & NB_STEP_TO_LIGHT && steps & NB_STEP_TO_SRGB;
    for (size_t at = 0; at < NB_RECODE_RUN; at += NB_LANES) {
        nb_floats given[4], c[3];
        NB_UNROLL
        for (int i = 0; i < 4; i++)
            given[i] = steps & NB_STEP_CLAMP ? nb_clamp(nb_load(channels[i] + at)) : nb_load(channels[i] + at);
        NB_UNROLL
        for (int i = 0; i < 3; i++)
            c[i] = steps & NB_STEP_TO_LIGHT    ? to_light(given[i])
                   : steps & NB_STEP_TO_SIGNED ? 2.0f * given[i] - 1.0f
                                               : given[i];
        if (steps & NB_STEP_FIND_Z)
            c[2] = nb_sqrt(nb_positive_part(1.0f - c[0] * c[0] - c[1] * c[1]));
        if (steps & NB_STEP_NORMALIZE)
            normalize(c);
        NB_UNROLL
        for (int i = 0; i < 3; i++) {
            nb_floats v = with_alpha(steps, c[i], given[3]);
            v = steps & NB_STEP_TO_SRGB ? to_srgb(v) : steps & NB_STEP_TO_UNSIGNED ? 0.5f + 0.5f * v : v;
            /* The way there and back is not exact, and an opaque colour should be. */
            nb_store(channels[i] + at, returns_to_srgb ? nb_select(given[3] == 1.0f, given[i], v) : v);
        }
        nb_store(channels[3] + at, given[3]);
    }
}
