/* Replaces each value by its rank. One reduction finds the values' span, and mostly one or two more count them. */
#include "ops/histogram.h"
#include "ops/operations.h"
#include "ops/points.h"

static const nb_key keys[] = {
    {"equalize", NB_ADJUSTS, NB_VALUE_BOOLEAN, 0, "Equalize",
     "Gives every grey the same share, so that a dissolve runs at an even pace.", .fallback = "false"},
    {0},
};

static nb_op *lower(const nb_site *site) {
    return site->at[0] ? nb_apply_measure(site) : NB_ADD_NODE(site, nb_lower_input(site));
}

static nb_op_cost cost(const nb_op *op) {
    return (nb_op_cost){.work = 2, .memory = nb_histogram_memory(op->graph->host), .reductions = 2};
}

static void count(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)values;
    for (size_t at = 0; at < work->count; at += NB_BRICK_WIDTH)
        nb_histogram_count(op->state, work->worker, inputs[0] + at, work->brick.count);
}

static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    if (!reduction->run(reduction, nb_measure_input, error))
        return false;
    op->state = nb_histogram_create(op->statistics.low, op->statistics.high, op->graph->host, error);
    while (op->state && reduction->run(reduction, count, error))
        if (nb_histogram_settle(op->state))
            return true;
    return false;
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    for (size_t at = 0; at < work->count; at += NB_BRICK_WIDTH)
        nb_histogram_rank(op->state, inputs[0] + at, values + at);
}

static void destroy(nb_op *op) {
    nb_histogram_destroy(op->state);
}

const nb_op_type nb_op_equalize = {"equalize",   NB_WHOLE_FIELD,     keys,         sizeof(bool),      .lower = lower,
                                   .cost = cost, .prepare = prepare, .fill = fill, .destroy = destroy};
