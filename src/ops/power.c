/* Raises the values to a power. */
#include "ops/operations.h"

static const nb_key keys[] = {
    {"power", NB_ADJUSTS, NB_VALUE_NUMBER, 0, "Power", "Above 1 darkens and sharpens. Below 1 brightens.",
     .fallback = "1", .example = "2", .range = NB_POSITIVE, .slider = NB_LOGARITHMIC(0.125, 32)},
    {0},
};

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    work->rows->power(inputs[0], work->count, nb_narrow(*(const double *)op->settings), values);
}

static double error_bound(const nb_op *op, const nb_blocks *blocks) {
    float exponent = nb_narrow(*(const double *)op->settings);
    return exponent >= 1 ? blocks->inputs[0] * exponent : HUGE_VAL;
}

const nb_op_type nb_op_power = {
    "power", NB_POINTWISE, keys, sizeof(double), .work = 0.6, .fill = fill, .error_bound = error_bound};
