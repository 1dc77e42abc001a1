#include "ops/move_kernels.h"

#include "base/simd.h"

enum { MIDDLE = NB_MOVE_TAPS / 2 };

/* Summing the distances from a middle row, and not the rows, keeps a constant exactly itself. */
NB_INLINE nb_floats filter(const nb_filter *f, size_t at, bool is_single) {
    nb_floats v[NB_MOVE_TAPS], sums[2] = {{0}};
    NB_UNROLL
    for (int tap = 0; tap < NB_MOVE_TAPS; tap++)
        v[tap] = is_single ? nb_splat(f->rows[tap][at]) : nb_load(f->rows[tap] + at);
    NB_UNROLL
    for (int tap = 0; tap < NB_MOVE_TAPS; tap++) {
        nb_floats part = (v[tap] - v[MIDDLE]) * f->weights[tap];
        if (tap != MIDDLE) /* One sum that starts from 0 is enough to keep their total from being -0. */
            sums[tap % 2] = tap == 1 ? part : sums[tap % 2] + part;
    }
    return nb_min(nb_max(v[MIDDLE] + (sums[0] + sums[1]), nb_splat(f->bounds[0])), nb_splat(f->bounds[1]));
}

void NB_KERNEL(nb_filter_kernel)(const nb_filter *restrict f, size_t count, float *restrict values) {
    if (count < NB_LANES) {
        for (size_t at = 0; at < count; at++)
            values[at] = filter(f, at, true)[0];
        return;
    }
    /* A row that is no whole number of vectors ends in one that overlaps the one before. */
    for (size_t next = 0; next < count; next += NB_LANES) {
        size_t at = next + NB_LANES <= count ? next : count - NB_LANES;
        nb_store(values + at, filter(f, at, false));
        __builtin_prefetch(f->ahead + at, 0, 2);
    }
}
