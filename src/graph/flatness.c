#include "graph/flatness.h"

#include "graph/operations.h"
#include "runtime/lattice.h"

#include <math.h>

/* A result whose standard deviation is under this, about one step of 8 bits, is nearly constant. */
static const double LEAST_DEVIATION = 0.005;
/* Fewer voxels than this may be alike by chance. */
enum { LEAST_VOXELS = 64 };

/* The sum of the squared distances from the mean. Adding values never lowers it. */
static double variation(nb_spread spread) {
    double sum = (double)spread.sum, squares = (double)spread.squares;
    return NB_MAX(squares - sum * sum / (double)NB_MAX(spread.count, 1), 0) / NB_SPREAD_SCALE / NB_SPREAD_SCALE;
}

static double most_variation_of_flat(const nb_op *op) {
    return LEAST_DEVIATION * LEAST_DEVIATION * (double)nb_extent_voxels(op->size);
}

bool nb_may_be_flat(const nb_op *op, nb_spread spread) {
    /* The margin keeps rounding from making the verdict depend on which worker saw what. */
    return op->should_vary && op->type->channels <= 1 && variation(spread) <= 1.5 * most_variation_of_flat(op);
}

void nb_measure_spread(const nb_op *op, const nb_work *work, const float *values, nb_spread *spread) {
    if (!nb_may_be_flat(op, *spread))
        return;
    size_t run = work->brick.count == NB_BRICK_WIDTH ? work->count : NB_BRICK_WIDTH;
    for (size_t at = 0; at < work->count; at += run)
        work->rows->spread(values + at, run == NB_BRICK_WIDTH ? work->brick.count : run, spread);
}

static bool is_flat(const nb_op *op) {
    return op && op->spread.count >= LEAST_VOXELS && variation(op->spread) < most_variation_of_flat(op);
}

/* The first operation on the way to this flat one from which on all is flat. */
static const nb_op *cause_of(const nb_op *op) {
    int count = op->type == &nb_op_blend ? 2 : 1; /* a flat opacity, level or displacement flattens nothing */
    for (int i = 0; i < count; i++)
        if (is_flat(op->inputs[i]))
            return cause_of(op->inputs[i]);
    return op;
}

static bool is_step_of(const nb_use *use, const nb_op *wanted) {
    const nb_op *op = use->result;
    while (op != wanted && op != use->kind)
        op = op->inputs[0];
    return op == wanted && (op != use->kind || use->field->kind != NB_FIELD_USE);
}

static bool is_constant_noise(const nb_use *use) {
    return use->clamp && use->kind->type == &nb_op_noise && use->field->noise.type != NB_NOISE_WHITE &&
           use->clamp->tally.low >= use->clamp->tally.high && nb_extent_voxels(use->kind->size) > 1;
}

static void check_channel(const nb_graph *graph, const nb_op *result, nb_diagnostics *list) {
    /* A narrow `range` is asked for, and floats can hold it. A ramp makes one colour of it. */
    result = result->type == &nb_op_range && graph->results[0]->type != &nb_op_colors ? result->inputs[0] : result;
    if (!is_flat(result))
        return;
    const nb_op *cause = cause_of(result);
    const nb_use *owner = NULL;
    for (const nb_use *use = graph->uses; use; use = use->next)
        owner = is_step_of(use, cause) ? use : owner;
    if (!owner || is_constant_noise(owner))
        return;
    double deviation = sqrt(variation(result->spread) / (double)result->spread.count);
    int tenths = (int)(10000 * deviation + 0.5);
    const char *remedy = cause->type == &nb_op_noise   ? "raise \"amplitude\" or \"frequency\""
                         : cause->type == &nb_op_shape ? "change \"center\" or \"radius\""
                                                       : "change it, or the range of what it is given";
    nb_warn(list, owner->field->place, NB_WARN_FLAT,
            "the result is nearly constant, with a deviation of 0.%04d, because this \"%s\" leaves no pattern; %s",
            tenths, cause->type->name, remedy);
}

void nb_warn_of_flatness(const nb_graph *graph, nb_diagnostics *list) {
    for (const nb_use *use = graph->uses; use; use = use->next)
        if (is_constant_noise(use))
            nb_warn(list, use->field->place, NB_WARN_FLAT, "the noise came out constant; raise \"%s\"",
                    nb_noise_octave(use->kind->settings, 0).amplitude < 1e-6 ? "amplitude" : "frequency");
    for (int channel = 0; channel < NB_MAX_CHANNELS && graph->fields[channel]; channel++)
        check_channel(graph, graph->fields[channel], list);
}
