/* Coarse bounds let a reduction find the lowest and the highest value of a field without computing most of it.
 *
 * The field is first baked at one point for each block of voxels, and without its finest octaves. Each operation gives
 * an error bound: how far a voxel can be from the point of its block. A brick whose points stay further than that from
 * the extremes found so far cannot hold a new one, and is left out. So the result is exactly that of a full reduction.
 */
#ifndef NB_BAKE_COARSE_H
#define NB_BAKE_COARSE_H

#include "bake/pass.h"

/* For the planner: whether a reduction that is laid out could be coarse, whether it would then cost less than `work`
 * for each voxel, its points for each voxel, and its memory. */
bool nb_can_be_coarse(const nb_pass *pass, const nb_graph *graph);
bool nb_coarse_costs_under(const nb_pass *pass, const nb_op_cost *costs, double work);
double nb_coarse_share(nb_extent size);
uint64_t nb_coarse_memory(const nb_pass *pass, const nb_graph *graph, const nb_op_cost *costs);

typedef struct {
    nb_arena memory;
    nb_op **ops; /* the pass's operations again, with a voxel for each block; NULL if nothing bounds their error */
    const nb_op *field;
    uint32_t step[3];
    double error_bound;
    float *lows, *highs; /* for each few columns of blocks, in a slab that is one brick deep */
} nb_coarse;

/* Call it once the operations under the reduction are prepared. Close it also after a failure. */
bool nb_coarse_open(nb_coarse *coarse, const nb_pass *pass, const nb_graph *graph, nb_error *error);
void nb_coarse_close(nb_coarse *coarse, const nb_graph *graph);

/* The `visit` with which `ops` go through each slab first. After that, this tells whether no voxel of a brick of the
 * field can lie outside the span that is known. */
nb_op_fill nb_coarse_take;
bool nb_coarse_rules_out(const nb_coarse *coarse, const nb_brick *brick, const nb_statistics *known);

#endif
