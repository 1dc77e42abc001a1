/* Samples the field at positions that three differently seeded copies of another field move. */
#include "ops/warp_kernels.h"

#include "ops/operations.h"
#include "ops/points.h"

/* The copies stand under parents with this seed and the next two. */
enum { WARP_SEED = 0x77617270 };

static const nb_key keys[] = {
    {"warp", NB_ADJUSTS, NB_VALUE_OBJECT, 0, "Warp", "Distorts the picture with another field.",
     .example = "{\"by\": {\"noise\": \"simplex\"}, \"amount\": 0.1}", .inner = NB_IN_WARP},
    {"by", NB_IN_WARP, NB_VALUE_FIELD, 0, "By",
     "The field that distorts. Three copies of it, with different seeds, push x, y and z.", .required = true,
     .seed = WARP_SEED},
    {"amount", NB_IN_WARP, NB_VALUE_TRIPLE, 0, "Amount", "The furthest that it pushes, in widths.",
     .slider = NB_LINEAR(0, 0.5), .required = true},
    {0},
};

static nb_op *lower_at_points(const nb_site *site, const double *widths) {
    nb_points points = nb_points_of(site);
    for (int axis = 0; axis < 3; axis++) {
        if (widths[axis] == 0)
            continue;
        nb_term by = NB_MATH(site, SUBTRACT, NB_OP(nb_lower_operand(site, 0, (uint32_t)axis)), NB_NUMBER(0.5));
        by = NB_MATH(site, MULTIPLY, by, NB_NUMBER(2 * (double)nb_narrow(widths[axis])));
        points.along[axis] = nb_wrapped(site, axis, NB_MATH(site, ADD, points.along[axis], by));
    }
    return nb_lower_input_at(site, &points);
}

static nb_op *lower(const nb_site *site) {
    const double *widths = site->node->settings;
    if (site->at[0])
        return lower_at_points(site, widths);
    nb_op *inputs[NB_MAX_INPUTS] = {nb_lower_input(site)};
    float amount[3];
    for (int axis = 0; axis < 3; axis++) {
        amount[axis] =
            nb_narrow(widths[axis] * ((double)nb_volume_sides(site->graph)[axis] / site->domain.size.side[axis]));
        inputs[1 + axis] = amount[axis] == 0 ? NULL : nb_lower_operand(site, 0, (uint32_t)axis);
    }
    nb_op *op = nb_add_op(site, &nb_op_warp, amount, sizeof amount, inputs);
    memcpy(op->displaces, widths, sizeof op->displaces);
    return nb_bounded(op, inputs[0]->bounds[0], inputs[0]->bounds[1]);
}

static nb_op_cost cost(const nb_op *op) {
    const nb_op *by = op->inputs[3];
    double most = by ? NB_MAX(fabs(2.0 * by->bounds[0] - 1), fabs(2.0 * by->bounds[1] - 1)) : 0;
    double depth = op->size.side[2], slices = most * fabsf(((const float *)op->settings)[2]) * depth;
    uint32_t reach = (uint32_t)NB_MIN(1.001 * slices + 1, depth); /* with room for rounding and for interpolation */
    return by ? (nb_op_cost){.work = 3, .before = reach, .after = reach} : (nb_op_cost){.work = 1.5};
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    nb_warp warp = {op->size,     op->tile,   work->slices[0],
                    op->settings, inputs + 1, .is_straight = nb_has_straight_columns(op)};
    nb_warp_kernel_for(op->graph->host->isa)(&warp, &work->brick, values);
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    return ((const double *)instance->site.node->settings)[axis] != 0 && !instance->site.domain.tile[axis] ? NB_UNTILED
                                                                                                           : NULL;
}

const nb_op_type nb_op_warp = {"warp",         NB_MOVES_SPACE, keys,         sizeof(double[3]),
                               .lower = lower, .cost = cost,   .fill = fill, .seam_cause = seam_cause};
