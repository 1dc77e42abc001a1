/* Wraps each slice round its centre. The field's x becomes the angle, clockwise from the top, and its y the distance: 0
 * at the centre, and 1 at half a width and beyond. A voxel samples the same place in every slice. */
#include "ops/operations.h"
#include "ops/points.h"
#include "ops/warp_kernels.h"

static const nb_key keys[] = {
    {"polar", NB_ADJUSTS, NB_VALUE_BOOLEAN, 0, "Polar",
     "Wraps the picture round its centre: x becomes the angle, and y the distance.", .fallback = "false"},
    {0},
};

static nb_op *lower_at_points(const nb_site *site) {
    nb_points points = nb_points_of(site);
    nb_term right = NB_MATH(site, SUBTRACT, points.along[0], NB_NUMBER(0.5));
    nb_term up = NB_MATH(site, SUBTRACT, NB_NUMBER(0.5), points.along[1]);
    points.along[0] = NB_MATH(site, FRACT, NB_MATH(site, DIVIDE, NB_MATH(site, ATAN, right, up), NB_NUMBER(NB_TURN)));
    nb_term distance = NB_MATH(site, MULTIPLY, NB_MATH(site, LENGTH, right, up), NB_NUMBER(2));
    points.along[1] = NB_MATH(site, MIN, distance, NB_NUMBER(1 - 0.5 / nb_volume_sides(site->graph)[1]));
    return nb_lower_input_at(site, &points);
}

static nb_op *lower(const nb_site *site) {
    if (site->at[0])
        return lower_at_points(site);
    nb_site flat = *site;
    flat.domain.size = site->graph->recipe->info.size;
    flat.domain.origin[0] = flat.domain.origin[1] = 0;
    nb_op *input = nb_lower_input(&flat), *op = NB_ADD_NODE(site, input);
    op->hides_border[0] = op->hides_border[1] = true;
    return nb_bounded(op, input->bounds[0], input->bounds[1]);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)inputs;
    nb_warp warp = {op->inputs[0]->size, op->tile, work->slices[0], .polar = op};
    nb_warp_kernel_for(op->graph->host->isa)(&warp, &work->brick, values);
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    (void)instance;
    return axis < 2 ? "\"polar\" reaches the border; fade it out with a mask" : NULL;
}

const nb_op_type nb_op_polar = {"polar",        NB_MOVES_SPACE, keys,         sizeof(bool),
                                .lower = lower, .work = 2,      .fill = fill, .seam_cause = seam_cause};
