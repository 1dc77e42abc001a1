/* The vector steps that the noise kernels share. */
#ifndef NB_NOISE_LANES_H
#define NB_NOISE_LANES_H

#include "base/simd.h"
#include "noise/octave.h"

/* One value for each lane of a brick. */
typedef float nb_lane_floats[NB_PADDED_WIDTH] __attribute__((aligned(64)));
typedef uint32_t nb_lane_keys[NB_PADDED_WIDTH] __attribute__((aligned(64)));

typedef struct {
    nb_floats distance;
    nb_words key;
} nb_taps;

/* A vector of voxels along a row has consecutive x taps and one y tap. */
NB_INLINE nb_taps nb_taps_along(nb_tap_table table, size_t x) {
    return (nb_taps){nb_load(table.distance + x), nb_load_words(table.key + x)};
}

NB_INLINE nb_taps nb_taps_across(nb_tap_table table, nb_row_part run, size_t lane) {
    return run.is_scattered ? nb_taps_along(table, lane)
                            : (nb_taps){nb_splat(table.distance[run.y]), nb_splat_word(table.key[run.y])};
}

NB_INLINE nb_floats nb_fades(nb_floats t) {
    return t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f);
}

NB_INLINE nb_floats nb_vertex_numbers(nb_words key, uint32_t times) {
    return nb_to_floats((nb_ints)(key * times));
}

/* As nb_mix(). */
NB_INLINE nb_words nb_mix_words(nb_words h) {
    h = (h ^ h >> 16) * NB_MIX_FIRST;
    h = (h ^ h >> 15) * NB_MIX_SECOND;
    return h ^ h >> 16;
}

/* As nb_cell_value(). */
NB_INLINE nb_floats nb_cell_values(nb_words key) {
    return nb_to_floats((nb_ints)nb_mix_words(key)) * NB_UNIT;
}

/* One tap for each lane of a brick. */
typedef struct {
    nb_lane_floats distance;
    nb_lane_keys key;
} nb_lane_taps;

NB_INLINE nb_taps nb_taps_of(const nb_lane_taps *taps, size_t lane) {
    return (nb_taps){nb_load(taps->distance + lane), nb_load_words(taps->key + lane)};
}

NB_INLINE void nb_spread_taps(nb_lane_taps *x, nb_lane_taps *y, const nb_grid_octave *octave,
                              const nb_octave_pass *pass, int tap) {
    for (const nb_row_part *run = pass->runs; run < pass->runs + pass->run_count; run++) {
        for (size_t i = 0, lane = run->lane; i < run->count; i += NB_LANES, lane += NB_LANES) {
            nb_taps along = nb_taps_along(octave->x[tap], run->x + i),
                    across = nb_taps_across(octave->y[tap], *run, lane);
            nb_store(x->distance + lane, along.distance);
            nb_store(y->distance + lane, across.distance);
            nb_store_words(x->key + lane, along.key);
            nb_store_words(y->key + lane, across.key);
        }
    }
}

/* Where one slice of a pass reads and writes, and how an octave is folded: `keep` can clear its sign, and `sign` set
 * it. */
typedef struct {
    const float *from;
    float *to;
    size_t from_stride;
    nb_words keep, sign;
} nb_slice_sum;

NB_INLINE nb_slice_sum nb_first_slice(const nb_grid_octave *octave, const nb_octave_pass *pass) {
    nb_noise_fold fold = octave->noise->fold;
    return (nb_slice_sum){pass->from, pass->to, pass->from_stride, nb_splat_word(fold == NB_FOLD_NONE ? ~0u : ~0u >> 1),
                          nb_splat_word(fold == NB_FOLD_RIDGED ? 1u << 31 : 0)};
}

NB_INLINE void nb_next_slice(nb_slice_sum *sum) {
    sum->from += sum->from_stride;
    sum->to += NB_BRICK_WIDTH;
}

/* Without `may_fold`, the caller knows that the octave is not folded. */
NB_INLINE void nb_add_octave(const nb_slice_sum *sum, size_t lane, nb_floats noise, bool may_fold) {
    nb_store(sum->to + lane,
             nb_load(sum->from + lane) + (may_fold ? (nb_floats)(((nb_words)noise & sum->keep) | sum->sign) : noise));
}

#endif
