/* Clamps to 0...1 a field that nothing else brings into that range, and counts what it cuts off. */
#include "ops/operations.h"

static nb_op *lower(const nb_site *site) {
    nb_op *input = nb_lower_input(site);
    bool is_needless = site->field->is_unclamped || nb_is_clamped(input) ||
                       nb_field_has(site->field, &nb_op_renormalize) || nb_field_has(site->field, &nb_op_equalize);
    return is_needless ? input : NB_ADD_NODE(site, input);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)op;
    size_t voxels = work->brick.count;
    if (work->statistics && voxels == NB_BRICK_WIDTH) {
        work->rows->measure_clamping(inputs[0], work->count, work->statistics, values);
        return;
    }
    for (size_t at = 0; work->statistics && at < work->count; at += NB_BRICK_WIDTH)
        work->rows->measure_clamping(inputs[0] + at, voxels, work->statistics, values + at);
    work->rows->clamp(inputs[0], work->count, values);
}

const nb_op_type nb_op_clamp = {"clamp",        NB_POINTWISE, (const nb_key[]){{0}},           .is_implied = true,
                                .lower = lower, .fill = fill, .error_bound = nb_error_of_input};
