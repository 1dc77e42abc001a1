/* Clamps to 0...1 a field that nothing else brings into that range, and tallies what it cuts off. */
#include "graph/op.h"

static bool configure(nb_op *op, const nb_field *field) {
    (void)op;
    return !field->renormalize && !field->equalize && !field->is_unclamped && field->kind != NB_FIELD_CONSTANT &&
           !(field->kind == NB_FIELD_USE && field->use.is_plain);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)op;
    size_t voxels = work->brick.count;
    if (work->tally && voxels == NB_BRICK_WIDTH) {
        work->rows->measure_clamping(inputs[0], work->count, work->tally, values);
        return;
    }
    for (size_t at = 0; work->tally && at < work->count; at += NB_BRICK_WIDTH)
        work->rows->measure_clamping(inputs[0] + at, voxels, work->tally, values + at);
    work->rows->clamp(inputs[0], work->count, values);
}

const nb_op_type nb_op_clamp = {
    .name = "clamp", .tallies = true, .configure = configure, .fill = fill, .slack = nb_slack_of_input};
