#include "bake/coarse.h"

#include <string.h>

/* More than an operation's rounding can move two values near [0, 1] apart. */
static const double ROUNDING = 1e-5;
/* About what share of the bricks is left, for each unit of the error bound in a noise that spans 1. */
static const double SHARE_PER_ERROR = 6;

/* So many columns of blocks, in memory order, share their extremes. */
enum { RUN = 8 };

static nb_blocks blocks_of(nb_extent size) {
    nb_blocks blocks = {0};
    for (int axis = 0; axis < 3; axis++)
        blocks.step[axis] = size.side[axis] < 16 ? 1 : size.side[axis] < 640 ? 2 : 4;
    return blocks;
}

static nb_extent coarse_size(nb_extent size) {
    for (int axis = 0; axis < 3; axis++)
        size.side[axis] = (uint32_t)nb_divide_up(size.side[axis], blocks_of(size).step[axis]);
    return size;
}

bool nb_can_be_coarse(const nb_pass *pass, const nb_graph *graph) {
    for (int i = 0; i < pass->targets[0]->index; i++)
        if (pass->steps[i].stage != NB_NO_STAGE && (pass->steps[i].is_cached || !graph->ops[i]->type->error_bound))
            return false;
    return pass->targets[0]->type->footprint == NB_WHOLE_FIELD;
}

/* Before any reduction has run, only a plain noise has a known span and error bound. */
bool nb_coarse_costs_under(const nb_pass *pass, const nb_op_cost *costs, double work) {
    const nb_op *input = pass->targets[0]->inputs[0];
    if (!input->type->is_noise || costs[pass->targets[0]->index].reductions > 1)
        return false;
    nb_blocks blocks = blocks_of(input->size);
    double share = SHARE_PER_ERROR * input->type->error_bound(input, &blocks) + nb_coarse_share(input->size);
    return share < 0.5 && share * costs[input->index].work < work;
}

double nb_coarse_share(nb_extent size) {
    return (double)nb_extent_voxels(coarse_size(size)) / (double)nb_extent_voxels(size);
}

static size_t run_count(nb_extent size) {
    return (size_t)nb_round_up(nb_slice_voxels(coarse_size(size)), NB_BRICK_WIDTH) / RUN;
}

typedef struct {
    nb_op op;
    double error_bound;
} copy;

uint64_t nb_coarse_memory(const nb_pass *pass, const nb_graph *graph, const nb_op_cost *costs) {
    uint64_t bytes = run_count(pass->targets[0]->size) * sizeof(float[2]) + 3 * NB_BLOCK_OVERHEAD +
                     (uint64_t)graph->op_count * (sizeof(copy) + sizeof(nb_op *));
    for (int i = pass->steps[graph->op_count].first; i >= 0; i = pass->steps[i].next)
        bytes += graph->ops[i]->type->coarsen ? costs[i].memory + NB_BLOCK_OVERHEAD : 0;
    return bytes;
}

bool nb_coarse_open(nb_coarse *coarse, const nb_pass *pass, const nb_graph *graph, nb_error *error) {
    const nb_op *target = pass->targets[0];
    nb_blocks blocks = blocks_of(target->size);
    *coarse = (nb_coarse){
        {.host = graph->host}, .field = target->inputs[0], .step = {blocks.step[0], blocks.step[1], blocks.step[2]}};
    copy *copies = nb_arena_allocate(&coarse->memory, (uint64_t)graph->op_count, sizeof *copies, error);
    coarse->lows = nb_arena_allocate(&coarse->memory, run_count(target->size), sizeof(float[2]), error);
    nb_op **ops = nb_arena_allocate(&coarse->memory, (uint64_t)graph->op_count, sizeof(nb_op *), error);
    if (!copies || !coarse->lows || !ops)
        return false;
    coarse->highs = coarse->lows + run_count(target->size);
    for (int i = pass->steps[graph->op_count].first; i >= 0; i = pass->steps[i].next) {
        const nb_op *op = graph->ops[i];
        for (int n = 0; n < NB_MAX_INPUTS; n++)
            blocks.inputs[n] = op->inputs[n] ? copies[op->inputs[n]->index].error_bound : 0;
        copies[i] = (copy){*op, op == target ? 0 : op->type->error_bound(op, &blocks) + ROUNDING};
        ops[i] = &copies[i].op;
        ops[i]->size = coarse_size(op->size);
        ops[i]->state = op == target ? coarse : op->type->coarsen ? NULL : op->state;
    }
    coarse->error_bound = copies[coarse->field->index].error_bound;
    coarse->ops = isfinite(coarse->error_bound) ? ops : NULL;
    for (int i = 0; coarse->ops && i < target->index; i++)
        if (ops[i] && ops[i]->type->coarsen && !ops[i]->type->coarsen(ops[i], graph->ops[i], &blocks, error))
            return false;
    return true;
}

void nb_coarse_close(nb_coarse *coarse, const nb_graph *graph) {
    for (int i = 0; coarse->ops && i < graph->op_count; i++)
        if (coarse->ops[i] && coarse->ops[i]->type->coarsen)
            nb_host_free(coarse->ops[i]->state);
    nb_arena_free(&coarse->memory);
}

void nb_coarse_take(const nb_op *op, const nb_work *work, const float *const inputs[], float *unused) {
    (void)unused;
    const nb_coarse *coarse = op->state;
    const nb_brick *brick = &work->brick;
    const float *values = inputs[0];
    float lows[NB_BRICK_WIDTH], highs[NB_BRICK_WIDTH];
    memcpy(lows, values, sizeof lows);
    memcpy(highs, values, sizeof highs);
    for (size_t z = 1; z < brick->depth; z++) {
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++) {
            float value = values[z * NB_BRICK_WIDTH + lane];
            lows[lane] = NB_MIN(lows[lane], value);
            highs[lane] = NB_MAX(highs[lane], value);
        }
    }
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += RUN) {
        float low = lows[lane], high = highs[lane];
        for (size_t i = lane + 1; i < lane + RUN; i++) {
            low = NB_MIN(low, lows[i]);
            high = NB_MAX(high, highs[i]);
        }
        coarse->lows[(brick->first + lane) / RUN] = low;
        coarse->highs[(brick->first + lane) / RUN] = high;
    }
}

bool nb_coarse_rules_out(const nb_coarse *coarse, const nb_brick *brick, const nb_statistics *known) {
    const nb_op *op = coarse->field;
    /* A difference comes close to 0 in most bricks, but once it has been 0 it can go no lower. */
    double low = op->bounds[0] == 0 && known->low <= 0 ? -HUGE_VAL : known->low + coarse->error_bound;
    double high = known->high - coarse->error_bound;
    size_t width = op->size.side[0], across = coarse_size(op->size).side[0];
    size_t x = brick->first % width, y = brick->first / width;
    for (size_t left = brick->count, count; left > 0; left -= count, x = 0, y++) {
        count = NB_MIN(left, width - x);
        size_t row = y / coarse->step[1] * across, step = coarse->step[0];
        for (size_t at = (row + x / step) / RUN, last = (row + (x + count - 1) / step) / RUN; at <= last; at++)
            if (!(coarse->lows[at] >= low && coarse->highs[at] <= high))
                return false;
    }
    return true;
}
