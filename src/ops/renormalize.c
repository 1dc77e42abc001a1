/* Stretches the values so that the whole volume spans exactly 0 to 1. A constant becomes 0.5. */
#include "ops/operations.h"
#include "ops/points.h"

static const nb_key keys[] = {
    {"renormalize", NB_ADJUSTS, NB_VALUE_BOOLEAN, 0, "Renormalize",
     "Stretches the greys so that the darkest is black and the lightest white.", .fallback = "false"},
    {0},
};

/* Ranks are the same with and without it. */
static nb_op *lower(const nb_site *site) {
    if (nb_field_has(site->field, &nb_op_equalize))
        return nb_lower_input(site);
    return site->at[0] ? nb_apply_measure(site) : NB_ADD_NODE(site, nb_lower_input(site));
}

static nb_op_cost cost(const nb_op *op) {
    (void)op;
    return (nb_op_cost){.work = 0.15, .reductions = 1};
}

static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    (void)op;
    return reduction->run(reduction, nb_measure_input, error);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    if (op->statistics.low < op->statistics.high)
        work->rows->stretch(inputs[0], work->count, op->statistics.low, op->statistics.high, values);
    else
        work->rows->fill(values, work->count, 0.5f);
}

static double error_bound(const nb_op *op, const nb_blocks *blocks) {
    return op->statistics.low < op->statistics.high
               ? blocks->inputs[0] / ((double)op->statistics.high - op->statistics.low)
               : 0;
}

const nb_op_type nb_op_renormalize = {"renormalize",      NB_WHOLE_FIELD, keys,
                                      sizeof(bool),       .lower = lower, .cost = cost,
                                      .prepare = prepare, .fill = fill,   .error_bound = error_bound};
