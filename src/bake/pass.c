#include "bake/pass.h"

#include "volume/stream.h"

#include <assert.h>

/* A ring that wraps computes the slices at the ends of z twice. Up to this size, the whole volume is the better deal.
 */
static const uint64_t SMALL_VOLUME_BYTES = 16 * NB_MIB;

/* It is cheaper to fill this again for each stage than to copy it through a window. */
static bool is_trivial(const nb_op *op, const nb_op_cost *costs) {
    return costs[op->index].work == 0;
}

/* `reader` is NULL for a target. */
static void add_reader(nb_pass *pass, const nb_op *input, const nb_op *reader, bool samples, const nb_op_cost *costs) {
    int main = input->graph->op_count, stage = reader ? pass->steps[reader->index].stage : main;
    const nb_step *outer = &pass->steps[stage];
    nb_step *step = &pass->steps[input->index];
    uint32_t depth = input->size.side[2];
    step->before = NB_MAX(step->before, NB_MIN(outer->before + (samples ? costs[reader->index].before : 0), depth));
    step->after = NB_MAX(step->after, NB_MIN(outer->after + (samples ? costs[reader->index].after : 0), depth));
    step->needs_depth |= !reader || samples || reader->axes & NB_ALONG_Z || reader == pass->targets[0];
    step->wraps |= outer->wraps || (samples && reader->tile[2]);

    step->viewer = step->stage == NB_NO_STAGE && samples && reader->type->narrow ? reader->index : NB_NO_STAGE;

    bool is_shared = step->stage != NB_NO_STAGE && step->stage != stage && !is_trivial(input, costs);
    step->ring |= samples || (is_shared && !step->is_cached);
    step->stage = samples || is_shared ? input->index : step->stage == NB_NO_STAGE ? stage : step->stage;
    if (step->stage == stage)
        step->last_reader = NB_MAX(step->last_reader, reader ? reader->index : main);
}

static void size_window(nb_pass *pass, nb_step *step, nb_extent size) {
    uint32_t depth = size.side[2], margin = step->before + step->after;

    bool repeats_much = step->wraps && pass->count == depth && 8 * margin > depth;
    bool is_small = nb_extent_voxels(size) * sizeof(float) <= SMALL_VOLUME_BYTES;
    step->ring = repeats_much && is_small ? depth : NB_MIN(pass->slab_depth + margin, depth);
    if (step->ring == depth)
        step->before = step->after = depth;
}

/* Goes from readers to their inputs, so that each operation knows all its readers when its turn comes. */
static void assign_stages(nb_pass *pass, const nb_graph *graph, const nb_op_cost *costs) {
    for (int i = 0; i < pass->target_count; i++)
        add_reader(pass, pass->targets[i], NULL, false, costs);
    for (int index = graph->op_count - 1; index >= 0; index--) {
        const nb_op *op = graph->ops[index];
        nb_step *step = &pass->steps[index];
        if (step->ring) {
            uint64_t slice_bytes = nb_slice_voxels(graph->recipe->info.size) * sizeof(float);
            pass->slab_depth = NB_MIN(pass->slab_depth, nb_slab_depth_for(slice_bytes));
            size_window(pass, step, op->size);
        }
        if (step->stage == NB_NO_STAGE || step->is_cached)
            continue;
        step->next = pass->steps[step->stage].first;
        pass->steps[step->stage].first = index;
        for (int i = 0; i < NB_MAX_INPUTS; i++)
            if (op->inputs[i])
                add_reader(pass, op->inputs[i], op, i < op->sampled_inputs, costs);
    }
}

/* A brick of scratch is free again for the operation that reads it last. */
static void assign_slots(nb_pass *pass, const nb_graph *graph, int stage) {
    int used = NB_FIRST_SLOT, free_owner = -1;
    for (int index = pass->steps[stage].first; index >= 0; index = pass->steps[index].next) {
        const nb_op *op = graph->ops[index];
        for (int i = NB_MAX_INPUTS - 1; i >= 0; i--) {
            nb_step *input = op->inputs[i] ? &pass->steps[op->inputs[i]->index] : NULL;
            if (input && input->stage == stage && !input->is_cached && input->last_reader == index) {
                input->last_reader = -1;
                input->next_free = free_owner;
                free_owner = op->inputs[i]->index;
            }
        }
        bool reuses = free_owner >= 0 && op->type->channels <= 1;
        pass->steps[index].slot = reuses                   ? pass->steps[free_owner].slot
                                  : op->type->channels > 1 ? NB_CHANNEL_SLOT
                                                           : used++;
        free_owner = reuses ? pass->steps[free_owner].next_free : free_owner;
    }
    pass->slot_count = NB_MAX(pass->slot_count, used);
}

/* A cache has its own order of bricks, and a filter takes whole slices. */
static bool can_narrow(const nb_pass *pass, const nb_graph *graph, int stage, const int *cached_in, int number) {
    const nb_step *step = &pass->steps[stage];
    bool can = !step->is_cached && step->before + step->after == 0 && !graph->ops[stage]->type->filter;
    for (int index = step->first; can && index >= 0; index = pass->steps[index].next) {
        const nb_op *op = graph->ops[index];
        can = cached_in[index] != number;
        for (int i = op->sampled_inputs; i < NB_MAX_INPUTS; i++)
            can &= !op->inputs[i] || !pass->steps[op->inputs[i]->index].is_cached;
    }
    return can;
}

void nb_pass_place_views(nb_pass *pass, const nb_graph *graph, uint32_t z) {
    for (int index = graph->op_count - 1; index >= 0; index--) {
        nb_step *step = &pass->steps[index];
        step->view = nb_whole_view(graph->ops[index]);
        if (step->viewer == NB_NO_STAGE)
            continue;
        const nb_op *viewer = graph->ops[step->viewer];
        int outer = pass->steps[step->viewer].stage;
        step->view = outer < graph->op_count ? pass->steps[outer].view : nb_whole_view(viewer);
        viewer->type->narrow(viewer, z, pass->slab_depth, &step->view);
    }
}

void nb_pass_lay_out(nb_pass *pass, const nb_graph *graph, const nb_op_cost *costs, const int *cached_in, int number) {
    assert(pass->count > 0 && pass->slab_depth > 0);
    pass->slab_depth = NB_MIN(pass->slab_depth, pass->count);
    for (int i = 0; i < graph->op_count; i++)
        pass->slab_depth = costs[i].slab_depth ? NB_MIN(pass->slab_depth, costs[i].slab_depth) : pass->slab_depth;
    pass->slot_count = 0;
    pass->window_bytes = 0;
    for (int i = 0; i <= graph->op_count; i++)
        pass->steps[i] = (nb_step){.stage = NB_NO_STAGE,
                                   .is_cached = i < graph->op_count && cached_in[i] < number,
                                   .first = -1,
                                   .viewer = NB_NO_STAGE};
    assign_stages(pass, graph, costs);
    for (int stage = 0; stage <= graph->op_count; stage++)
        assign_slots(pass, graph, stage);
    for (int i = 0; i < graph->op_count; i++)
        if (pass->steps[i].viewer != NB_NO_STAGE && !can_narrow(pass, graph, i, cached_in, number))
            pass->steps[i].viewer = NB_NO_STAGE;
    nb_pass_place_views(pass, graph, pass->first);
    for (int i = 0; i < graph->op_count; i++)
        if (pass->steps[i].ring)
            pass->window_bytes +=
                nb_window_bytes(nb_window_extent(&pass->steps[i], graph->ops[i]), pass->steps[i].ring);
}
