/* The plan of a bake: which passes it makes, which operations they cache for later ones, and when each is freed. It
 * decides time and memory, and changes no bit. */
#ifndef NB_BAKE_PLAN_H
#define NB_BAKE_PLAN_H

#include "bake/pass.h"

/* Passes are numbered NB_PASSES_PER_OP * index + one of these. The last pass has the index `op_count`. */
enum {
    NB_FIRST_REDUCTION,
    NB_LATER_REDUCTION,
    NB_CACHING_PASS, /* caches the operation, so that the windows and caches under it need not all exist at once */
    NB_PASSES_PER_OP
};

typedef struct {
    uint32_t first, count, slab_depth; /* of the last pass */

    /* One entry for each operation. */
    nb_op_cost *costs;
    int *cached_in;              /* the pass that fills its cache, or INT_MAX */
    int *overwrites;             /* the operation whose cache it writes its own over, or -1 */
    int *first_pass, *last_pass; /* the first that fills all of it, and the last that needs it */
    bool *is_coarse;             /* its first reduction leaves out bricks, as coarse.h describes */
    nb_step *steps;

    uint64_t least_memory; /* with no cache that could be done without; the graph's own memory is in it */
    double work;           /* as nb_host_run_cancellable() counts it */
} nb_bake_plan;

/* Start from a plan that has only the first three members. It takes as many caches as fit in `budget`, and is of no use
 * if that is below its `least_memory`. Its arrays are in the graph's memory. */
bool nb_plan_bake(nb_bake_plan *plan, nb_graph *graph, uint64_t budget, nb_error *error);

/* The pass with this number, laid out in the plan's steps. */
nb_pass nb_plan_pass(const nb_bake_plan *plan, const nb_graph *graph, int number);

/* Whether each operation of a pass will find its inputs where it looks for them. */
bool nb_pass_is_sound(const nb_bake_plan *plan, const nb_graph *graph, const nb_pass *pass, int number);

/* A cache holds one column of bricks after another, each through the whole depth. */
static inline uint64_t nb_cache_bytes(nb_extent size) {
    return nb_round_up(nb_slice_voxels(size), NB_BRICK_WIDTH) * size.side[2] * sizeof(float);
}

/* What one worker needs in a pass: its scratch, and then statistics for each operation. */
static inline uint64_t nb_worker_bytes(const nb_pass *pass, const nb_graph *graph) {
    return (uint64_t)pass->slot_count * sizeof(float[NB_BRICK_FLOATS]) +
           nb_round_up((uint64_t)graph->op_count * sizeof(nb_statistics), 64);
}

#endif
