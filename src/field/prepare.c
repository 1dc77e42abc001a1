#include "field/prepare.h"

#include "base/checked.h"
#include "base/memory.h"

/* A sweep stops to report its progress after about this many voxels. */
enum { VOXELS_PER_STEP = 1 << 24 };

typedef struct {
    const nb_node *node;
    nb_stage *stage;
    float *floats;
} sweep_work;

static void sweep(const nb_tree *tree, nb_brick_visitor *visit, sweep_work work, nb_progress *progress) {
    size_t slice_voxels = nb_slice_voxels(tree->info->size);
    uint32_t depth = tree->info->size.side[2];
    uint32_t step = (uint32_t)nb_round_up(nb_divide_up(VOXELS_PER_STEP, slice_voxels), NB_BRICK_DEPTH);
    for (uint32_t z = 0; z < depth; z += step) {
        nb_each_brick(tree, z, NB_MIN(step, depth - z), visit, &work);
        nb_progress_add(progress, (uint64_t)NB_MIN(step, depth - z) * slice_voxels);
    }
}

static void hold_brick(void *context, nb_brick_task task, float *values) {
    const sweep_work *work = context;
    work->stage(work->node, task, values);
    nb_place_brick(task, values, 0, work->floats);
}

float *nb_hold_stage(const nb_tree *tree, const nb_node *node, nb_stage *stage, nb_error *error) {
    float *floats = nb_allocate_bulk(nb_extent_voxels(tree->info->size), sizeof *floats, error);
    if (floats)
        sweep(tree, hold_brick, (sweep_work){node, stage, floats}, tree->def.progress);
    return floats;
}

static void measure_brick(void *context, nb_brick_task task, float *values) {
    const sweep_work *work = context;
    values = work->floats ? work->floats + nb_kept_offset(task) : values;
    nb_evaluate_warped(work->node, task, values);
    nb_tally_brick(work->node, task, values);
}

/* Keeps the floats if the cache has room and the memory is there; without them the node is evaluated again. */
static void measure(nb_tree *tree, nb_node *node) {
    uint64_t bytes = nb_kept_bytes(tree->info->size);
    nb_error no_memory;
    float *kept = bytes <= tree->def.cache ? nb_allocate_bulk(bytes, 1, &no_memory) : NULL;
    sweep(tree, measure_brick, (sweep_work){.node = node, .floats = kept}, tree->def.progress);
    node->span = nb_node_tally(tree, node);
    if (kept) {
        nb_tree_release(tree, node);
        tree->def.cache -= bytes;
        node->kept = kept;
    }
}

static void count_brick(void *context, nb_brick_task task, float *values) {
    const sweep_work *work = context;
    const float *warped = nb_warped_values(work->node, task, values);
    for (size_t slice = 0; slice < task.brick.depth; slice++)
        nb_ranking_count(work->node->ranking, task.worker, warped + slice * NB_BRICK_WIDTH, task.brick.count);
}

static bool rank(const nb_tree *tree, nb_node *node, nb_error *error) {
    node->ranking = nb_ranking_create(node->span.low, node->span.high, nb_pool_threads(tree->def.pool), error);
    if (!node->ranking)
        return false;
    sweep(tree, count_brick, (sweep_work){.node = node}, tree->def.progress);
    while (!nb_ranking_settle(node->ranking))
        sweep(tree, count_brick, (sweep_work){.node = node}, NULL); /* the estimate could not know of this one */
    return true;
}

static bool prepare_children(nb_tree *tree, const nb_node *node, int first, int last, nb_error *error) {
    for (int child = first; child <= last; child++)
        if (node->children[child] && !nb_prepare_node(tree, node->children[child], error))
            return false;
    return true;
}

static bool prepare_warp(nb_tree *tree, nb_node *node, nb_error *error) {
    node->held = nb_hold_stage(tree, node, nb_evaluate_plain, error);
    for (int child = NB_BASE; child <= NB_OPACITY; child++)
        nb_tree_release(tree, node->children[child]);
    return node->held && prepare_children(tree, node, NB_WARP_X, NB_WARP_Z, error);
}

bool nb_prepare_node(nb_tree *tree, nb_node *node, nb_error *error) {
    if (!prepare_children(tree, node, NB_BASE, NB_OPACITY, error))
        return false;
    if (node->field->warp_by && !prepare_warp(tree, node, error))
        return false;
    if (nb_field_needs_span(node->field))
        measure(tree, node);
    return !node->field->equalize || rank(tree, node, error);
}
