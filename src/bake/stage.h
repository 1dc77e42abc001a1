/* Taking the bricks of some slices through one stage of a pass, on all workers. execute.c decides which, and when. */
#ifndef NB_BAKE_STAGE_H
#define NB_BAKE_STAGE_H

#include "bake/coarse.h"
#include "bake/plan.h"

/* An implementation of either has it as its first member. Both are called on any worker. */
typedef struct nb_brick_sink nb_brick_sink;
struct nb_brick_sink {
    uint32_t z, depth; /* the slab being filled; the executor sets these */
    void (*take)(nb_brick_sink *sink, const nb_brick *brick, const float *const channels[]);
    bool (*end_slab)(nb_brick_sink *sink, nb_error *error); /* on the calling thread */
};

/* It sees each brick of each operation once. Of one that does not vary along z, only the first slice may be filled. */
typedef struct nb_watcher nb_watcher;
struct nb_watcher {
    void (*see)(nb_watcher *watcher, const nb_op *op, const nb_work *work, const float *values);
};

/* Where an operation's values are, beyond the scratch. */
typedef struct {
    float *cache;
    float *window, **slices;
    int64_t next_z; /* the first slice that the window lacks; past the ends of z if it wraps */
} nb_storage;

typedef struct {
    nb_reduction reduction;
    const nb_graph *graph;
    const nb_bake_plan *plan;
    nb_watcher *watcher;
    nb_storage *storage; /* for each operation */

    /* The pass under way. */
    int number;
    nb_pass pass;
    char *workers;
} nb_executor;

typedef struct {
    const nb_executor *executor;
    nb_op *const *ops;
    int index;
    uint32_t z, depth;
    bool is_repeat;          /* a window that wraps has these slices twice, and this time they do not count */
    nb_op_fill *visit;       /* in a reduction, what stands in for the target's `fill` */
    const nb_coarse *coarse; /* which may then rule out bricks */
    nb_brick_sink *sink;     /* in the last pass */
} nb_stage;

/* What one worker has measured of an operation in this pass. */
nb_statistics *nb_worker_statistics(const nb_executor *executor, int worker, int index);

bool nb_run_stage(const nb_stage *stage, nb_error *error);

#endif
