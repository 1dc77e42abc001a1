/* A pass goes once through the slices, and computes each operation that its targets need just once.
 *
 * Most operations hand a brick straight to the next, and together these form a stage. An operation that is sampled at
 * other voxels, or read by several stages, ends a stage of its own. That stage runs ahead and fills a window: the ring
 * of slices that its readers can reach. Under a long scroll, it holds only the view of them that the slab shows.
 *
 *     z     0         first               first + slab_depth
 *     main            |###### slab ######|
 *     ring    |before |                  | after |            slice z lies at place z % ring
 */
#ifndef NB_BAKE_PASS_H
#define NB_BAKE_PASS_H

#include "graph/op.h"

/* A stage is known by the index of its last operation. The main one ends in the targets, and is `op_count`. */
enum { NB_NO_STAGE = -1 };

/* A worker's scratch starts with a brick for each input that must be fetched, and those of an operation with channels.
 */
enum { NB_FETCH_SLOT = 0, NB_CHANNEL_SLOT = NB_MAX_INPUTS, NB_FIRST_SLOT = NB_CHANNEL_SLOT + NB_MAX_CHANNELS };

/* The part that one operation plays in a pass. */
typedef struct {
    int stage;                  /* NB_NO_STAGE if the pass does not need it */
    bool is_cached;             /* by an earlier pass, so that it is read and not computed */
    bool needs_depth;           /* a reader takes every slice of its brick, even if they are all the same */
    int first;                  /* of the stage that it ends: the first operation to compute, or -1 */
    int next;                   /* the one to compute after it, or -1 */
    int slot;                   /* the brick of scratch that takes its values */
    int last_reader, next_free; /* for handing that brick on */

    /* Its window, if it has one. */
    uint32_t ring;          /* the slices in it; 0 for no window, and the depth for the whole volume */
    uint32_t before, after; /* how far it extends beyond the main stage's slab */
    bool wraps;             /* and so goes on across the ends of z */
    int viewer;             /* the one operation that samples it, and narrows it; else NB_NO_STAGE */
    nb_view view;           /* the part of each slice that it holds */
} nb_step;

typedef struct {
    nb_op *const *targets;
    int target_count;
    uint32_t first, count; /* the slices */
    uint32_t slab_depth;   /* at most this many are done at a time; nb_pass_lay_out() may lower it */

    nb_step *steps; /* one for each operation, and one for the main stage */
    int slot_count;
    uint64_t window_bytes;
} nb_pass;

/* Fills in the steps and what follows them. An operation is cached if its entry in `cached_in` is below `number`. */
void nb_pass_lay_out(nb_pass *pass, const nb_graph *graph, const nb_op_cost *costs, const int *cached_in, int number);

/* Moves the views on to the slab that starts at z. */
void nb_pass_place_views(nb_pass *pass, const nb_graph *graph, uint32_t z);

static inline nb_extent nb_window_extent(const nb_step *step, const nb_op *op) {
    return (nb_extent){{step->view.side[0], step->view.side[1], op->size.side[2]}};
}

/* The floats from one slice of a window to the next. The padding keeps the slices out of each other's cache sets: a
 * line does so in the first level, and a page in the second, where a warp needs several rows of each slice at once. */
static inline uint64_t nb_window_stride(nb_extent size) {
    const uint64_t line = 16, page = 1024, voxels = nb_slice_voxels(size);
    return nb_round_up(voxels, line) + line + (voxels >= 16 * page ? page : 0);
}

/* A window's floats, and then its table of slices. */
static inline uint64_t nb_window_bytes(nb_extent size, uint32_t ring) {
    return ring * nb_window_stride(size) * sizeof(float) + nb_round_up(size.side[2] * sizeof(float *), 64);
}

#endif
