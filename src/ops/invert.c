/* 1 - v. */
#include "ops/operations.h"

static const nb_key keys[] = {
    {"invert", NB_ADJUSTS, NB_VALUE_BOOLEAN, 0, "Invert", "Swaps black and white.", .fallback = "false"},
    {0},
};

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)op;
    work->rows->range(inputs[0], work->count, 1, 0, values);
}

const nb_op_type nb_op_invert = {"invert",     NB_POINTWISE, keys,
                                 sizeof(bool), .fill = fill, .error_bound = nb_error_of_input};
