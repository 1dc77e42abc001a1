/* Maps 0 and 1 to two other numbers. */
#include "ops/operations.h"

static const nb_key keys[] = {
    {"range", NB_ADJUSTS, NB_VALUE_PAIR, 0, "Range",
     "Turns black and white into these two values. Only float formats keep those beyond 0 to 1.", .fallback = "[0, 1]",
     .example = "[0.2, 0.8]", .slider = NB_LINEAR(0, 1), .items = "low, high"},
    {0},
};

static nb_op *lower(const nb_site *site) {
    const double *given = site->node->settings;
    float ends[2] = {nb_narrow(given[0]), nb_narrow(given[1])};
    nb_op *op = NB_ADD_OP(site, &nb_op_range, ends, nb_lower_input(site));
    op->has_minus_zero |= given[0] < 0 || given[1] < 0;
    return nb_bounded(op, NB_MIN(ends[0], ends[1]), NB_MAX(ends[0], ends[1]));
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    const float *ends = op->settings;
    work->rows->range(inputs[0], work->count, ends[0], ends[1], values);
}

static double error_bound(const nb_op *op, const nb_blocks *blocks) {
    double low = op->bounds[0], high = op->bounds[1];
    return blocks->inputs[0] * (high - low) + 4 * FLT_EPSILON * NB_MAX(high, -low);
}

const nb_op_type nb_op_range = {"range",
                                NB_POINTWISE,
                                keys,
                                sizeof(double[2]),
                                .lower = lower,
                                .fill = fill,
                                .error_bound = error_bound,
                                .is_rescaling = true};
