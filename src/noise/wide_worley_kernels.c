/* The wide search of Worley noise on a grid. terms.a holds a slice's distances past the planes' centres. */
#include "noise/wide_worley.h"

void NB_KERNEL(nb_wide_worley_kernel)(const nb_grid_octave *octave, const nb_octave_pass *pass) {
    nb_wide_cells c;
    nb_wide_cells_open(&c, octave->noise);
    for (int n = 0; n < NB_WORLEY_MOST_TAPS + c.taps_per_plane; n++)
        nb_spread_taps(&c.x[n], &c.y[n], octave, pass, n);

    nb_slice_sum sum = nb_first_slice(octave, pass);
    for (size_t slice = 0; slice < pass->depth; slice++, nb_next_slice(&sum)) {
        const nb_slice_terms *terms = &octave->z[pass->z + slice];
        for (int k = 0; k < NB_WORLEY_MOST_TAPS; k++)
            c.z[k] = (nb_taps){nb_splat(terms->a[k]), nb_splat_word(terms->keys[k])};
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES)
            nb_add_octave(&sum, lane, nb_wide_worley_at(&c, lane, octave->noise->metric) * terms->scale, true);
    }
}
