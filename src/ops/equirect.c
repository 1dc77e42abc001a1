/* Makes each slice a map of the largest ball in the volume. Its top row is the pole at y = 0, its middle looks along z,
 * and x turns from there towards the volume's x. */
#include "ops/operations.h"
#include "ops/points.h"

static const nb_key keys[] = {
    {"equirect", NB_ADJUSTS, NB_VALUE_BOOLEAN, 0, "Equirect",
     "Makes the picture a map of a ball: a sky or a planet without seam or pinch.", .fallback = "false"},
    {0},
};

static nb_op *lower(const nb_site *site) {
    const nb_term half = NB_NUMBER(0.5);
    nb_points points = nb_points_of(site);
    nb_term around = NB_MATH(site, SUBTRACT, points.along[0], half);
    nb_term down = NB_MATH(site, MULTIPLY, points.along[1], half);
    nb_term radius = NB_MATH(site, MULTIPLY, NB_MATH(site, SINE, down), half);
    points.along[0] = NB_MATH(site, ADD, NB_MATH(site, MULTIPLY, NB_MATH(site, SINE, around), radius), half);
    points.along[1] = NB_MATH(site, SUBTRACT, half, NB_MATH(site, MULTIPLY, NB_MATH(site, COSINE, down), half));
    points.along[2] = NB_MATH(site, ADD, NB_MATH(site, MULTIPLY, NB_MATH(site, COSINE, around), radius), half);
    return nb_lower_input_at(site, &points);
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    return nb_points_wrap(instance, axis) ? NULL : "\"equirect\" has a pole at each end; leave it out";
}

const nb_op_type nb_op_equirect = {"equirect",   NB_MOVES_SPACE, keys,
                                   sizeof(bool), .lower = lower, .seam_cause = seam_cause};
