#include "noise/error_bound.h"

#include "runtime/worley.h"

#include <math.h>

/* The most that an octave can be, and can change over one cell in any direction. */
typedef struct {
    double height, slope;
} limits;

/* These hold where the numbers of all vertices are at their worst. tests/program/test_sketches.py works them out. */
static const limits lattice_limits[] = {
    [NB_NOISE_VALUE] = {1.01, 4.0},
    [NB_NOISE_SIMPLEX] = {1.05, 8.2},
    [NB_NOISE_PERLIN] = {1.75, 5.5},
};

/* More than the rounding in one octave. */
static const double ROUNDING = 1e-4;

static limits limits_of(const nb_noise *noise) {
    if (noise->even_contrast || noise->type == NB_NOISE_WHITE)
        return (limits){HUGE_VAL, HUGE_VAL};
    if (noise->type != NB_NOISE_WORLEY)
        return lattice_limits[noise->type];
    if (!nb_worley_search_of(noise).plain || noise->feature == NB_WORLEY_CELL)
        return (limits){HUGE_VAL, HUGE_VAL};
    /* A distance up to 1 is stretched over [-1, 1]. Its square, or a difference of two, changes twice as fast. */
    return (limits){1, noise->feature == NB_WORLEY_F1 || noise->feature == NB_WORLEY_F2 ? 2 : 4};
}

double nb_coarsen_noise(nb_noise *noise, const double reach[3]) {
    limits most = limits_of(noise);
    if (isinf(most.slope))
        return HUGE_VAL;
    /* The field has half of each octave. Folding doubles it again, and moves [0, 1] to [-0.5, 0.5]. */
    bool folds = noise->fold != NB_FOLD_NONE;
    double height = folds ? most.height - 0.5 : most.height / 2, slope = folds ? most.slope : most.slope / 2, sum = 0;
    int kept = 0;
    for (int i = 0; i < noise->octaves; i++) {
        nb_lattice lattice = noise->lattices[i];
        double squared = 0;
        for (int axis = 0; axis < 3; axis++)
            squared += (lattice.cells[axis] * reach[axis]) * (lattice.cells[axis] * reach[axis]);
        double change = slope * sqrt(squared);
        bool keeps = change < height || (kept == 0 && i + 1 == noise->octaves);
        sum += lattice.amplitude * ((keeps ? change : height) + ROUNDING);
        if (keeps)
            noise->lattices[kept++] = lattice;
    }
    noise->octaves = kept;
    return sum;
}
