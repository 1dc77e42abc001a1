/* The graph that is baked: an array of operations, each after those that it reads. An operation's value at a voxel
 * never depends on the brick, the thread or the pass. docs/architecture.md says how to add a type of operation. */
#ifndef NB_GRAPH_OP_H
#define NB_GRAPH_OP_H

#include "base/checked.h"
#include "graph/key.h"
#include "graph/recipe.h"
#include "noise/brick.h"

#include <float.h>

typedef struct nb_op nb_op;
typedef struct nb_graph nb_graph;

enum { NB_ALONG_X = 1, NB_ALONG_Y = 2, NB_ALONG_Z = 4, NB_ALONG_XY = 3, NB_ALONG_XYZ = 7 };

/* The voxels that an operation fills. Mostly these are the volume's own, from (0, 0, 0). A field that is moved along an
 * axis on which it does not tile gets another origin there, and more voxels if it scrolls, so that it shows more of
 * itself. The depth is always the volume's. */
typedef struct {
    nb_extent size;
    bool tile[4];     /* the last fills a gap, so that domains can be compared by their bytes */
    double origin[3]; /* in the volume's voxels */
} nb_domain;

/* A node where it stands, with what it inherits from the fields above it. Equal sites have equal bytes. */
typedef struct nb_site {
    nb_domain domain;
    nb_graph *graph;
    const nb_field *field;
    const nb_node *node;
    const struct nb_seeds *seeds;
    const struct nb_site *step; /* as the innermost step around it stands, with its picture so far as `field` */
    nb_op *at[3];               /* the points that it is asked for, in widths; NULL on the domain's own grid */
} nb_site;

/* A site, and the operation that it became. */
typedef struct nb_instance {
    nb_site site;
    nb_op *op;
    const struct nb_instance *input; /* of the node before it in its field */
    struct nb_instance *next;        /* in the graph: parents come before their children */
    struct nb_instance *next_of_node;
    bool is_first_of_node;
} nb_instance;

typedef struct {
    float low, high;
    uint64_t count, clipped;
} nb_statistics;

/* A rectangle of an operation's slices. */
typedef struct {
    uint32_t origin[2], side[2];
} nb_view;

/* A brick in the hands of one worker. */
typedef struct {
    nb_brick brick;
    size_t count; /* of its floats: NB_BRICK_WIDTH for each slice */
    int worker;
    const struct nb_row_kernel_table *rows;
    nb_statistics *statistics; /* NULL unless they are wanted of this brick */
    /* For each sampled input, its whole slices by z. Only those within the operation's reach are there. */
    const float *const *slices[NB_MAX_INPUTS];
    nb_view view; /* what the slices of input 0 hold, which is all unless the type can `narrow` */
} nb_work;

/* `inputs` holds the same brick of each input that is not sampled, and `values` may be one of them. */
typedef void nb_op_fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values);

/* Slices that have just been filled, and those of the input if that is sampled. */
typedef struct {
    float *const *slices;
    const float *const *input;
    uint32_t z, depth;
} nb_window_part;

/* Lets an operation see its inputs whole before it is baked: `run` calls `visit` in place of `fill` for every brick,
 * and then sums the operation's `statistics`. */
typedef struct nb_reduction nb_reduction;
struct nb_reduction {
    bool (*run)(nb_reduction *reduction, nb_op_fill *visit, nb_error *error);
};

typedef struct {
    double work;            /* about how many nanoseconds a voxel takes */
    double setup_work;      /* the same for all that `prepare` gives to nb_host_run_cancellable() */
    uint64_t memory;        /* the most bytes that `prepare` holds */
    int reductions;         /* how many `prepare` usually runs */
    uint32_t slab_depth;    /* if not 0, it narrows its input so far that slabs should be no deeper */
    uint32_t before, after; /* the reach: how many slices away from its own a voxel may sample */
} nb_op_cost;

/* Blocks of `step` voxels, each known by one point, and how far each input's voxels can be from that. */
typedef struct {
    uint32_t step[3];
    double inputs[NB_MAX_INPUTS];
} nb_blocks;

/* What is wrong with keys that are each right alone. `keys` names the suspects, with spaces between them. It is NULL
 * for the operation's own value. */
typedef struct {
    const char *keys;
    nb_error error;
} nb_problem;
#define NB_PROBLEM(problem, suspects, ...) \
    ((problem)->keys = (suspects), nb_fail(&(problem)->error, NB_INVALID, __VA_ARGS__))

/* The second and the third sample input 0 at other voxels. The last first reduces it to its lowest and highest value.
 */
typedef enum { NB_POINTWISE, NB_NEIGHBOURS, NB_MOVES_SPACE, NB_WHOLE_FIELD } nb_footprint;

/* Every hook is optional, but a type needs `lower` or `fill`. */
struct nb_op_type {
    const char *name;
    nb_footprint footprint;

    /* Reading. The keys' values go into `settings_size` bytes. */
    const nb_key *keys;
    size_t settings_size;
    bool is_implied; /* every field has this node, with or without its keys */
    bool (*settle)(nb_node *node, nb_volume_spec *volume, nb_problem *problem); /* false if it has found a problem */

    /* Lowering. By default, one operation with the node's settings, on the field so far. */
    nb_op *(*lower)(const nb_site *site);
    bool is_bounded; /* a source that can fill only the volume's own voxels */

    /* Baking. */
    int channels; /* if above 1, `values` takes a brick for each, and no other operation can read this one */
    double work;  /* stands for `cost` */
    nb_op_cost (*cost)(const nb_op *op);
    bool (*prepare)(nb_op *op, nb_reduction *reduction, nb_error *error);
    nb_op_fill *fill;
    /* Changes whole slices of the operation's window in place, after `fill`. See ops/lines.h. */
    bool (*filter)(const nb_op *op, const nb_window_part *part, nb_error *error);
    /* Turns a view of `depth` slices from z on into the one that those need of input 0. Its sides do not depend on z.
     */
    void (*narrow)(const nb_op *op, uint32_t z, uint32_t depth, nb_view *view);
    void (*destroy)(nb_op *op); /* by default, nb_host_free(op->state) */

    /* For bake/coarse.h: how far a voxel can be from the point of its block, which may be infinitely far. An operation
     * with this that depends on the position must also `coarsen`, which prepares a copy that has a voxel for each
     * block.
     */
    double (*error_bound)(const nb_op *op, const nb_blocks *blocks);
    bool (*coarsen)(nb_op *copy, const nb_op *op, const nb_blocks *blocks, nb_error *error);

    /* For lint/. */
    bool is_noise, is_pattern; /* a source that should vary with its seed, or at all */
    bool clips_on_purpose;     /* a source whose clamp is no mistake */
    bool is_rescaling;         /* a narrow result is asked for */
    int layers;                /* so many inputs carry the picture, if more than one; each may mask the others */
    void (*check_settings)(const nb_instance *instance, nb_diagnostics *list);
    void (*check_volume)(const nb_instance *instance, nb_diagnostics *list);
    const char *(*seam_cause)(const nb_instance *instance, int axis); /* NULL where it wraps by its form */
    const char *(*flat_advice)(const nb_op *op, bool is_constant);
    const char *clipping_advice;
};

struct nb_op {
    /* Operations with the same bytes up to `settings`, and in those, are one. */
    nb_extent size;
    bool tile[4]; /* where its own voxels wrap, or those of the input that it samples */
    double origin[3];
    const nb_op_type *type;
    nb_op *inputs[NB_MAX_INPUTS]; /* NULL where there is none */
    const nb_graph *graph;
    const void *settings;
    size_t settings_size;

    /* `lower` may change these. */
    int sampled_inputs;    /* so many come first, and are read at other voxels than the one being filled */
    unsigned axes;         /* NB_ALONG those on which it may vary; at first those of its inputs, or all for a source */
    float bounds[2];       /* of its values; 0 and 1 at first */
    bool has_minus_zero;   /* perhaps, which a clamp makes 0; at first if an input has */
    const nb_op *lender;   /* whose measures it uses */
    bool is_lent;          /* another operation uses what it has measured, so that lasts to the end */
    double growth[3];      /* how much it grows over one width, if it otherwise repeats; NAN if it does not */
    bool hides_border[3];  /* it takes what lay on its input's border inside */
    double displaces[3];   /* the widths by which input 1 + axis moves it at the most */
    bool clips_on_purpose; /* so the clamp after it is no mistake */

    int index;
    bool holds_noise, should_vary;
    bool is_known;            /* from an earlier bake, so it is not prepared */
    float *known_values;      /* if they are too, in the layout of a cache */
    void *state;              /* from `prepare` */
    nb_statistics statistics; /* of the whole volume, once that has been seen */
};

struct nb_graph {
    const nb_host *host;
    const nb_recipe *recipe;
    const nb_loaded_volume *volumes; /* one for each of the recipe's inputs; needed from planning on */
    nb_arena memory;

    nb_op **ops;
    int op_count;
    nb_op *results[NB_MAX_CHANNELS]; /* one for each channel, or one that has them all */
    int result_count;
    nb_op *fields[NB_MAX_CHANNELS]; /* those from which the channels are made, and then NULL */
    nb_instance *instances;
    struct nb_lowering *lowering;
};

/* The volume's size, in which widths and times are measured. */
static inline const uint32_t *nb_volume_sides(const nb_graph *graph) {
    return graph->recipe->info.size.side;
}

/* Whether an instance stands for a whole field. */
static inline bool nb_is_field(const nb_instance *instance) {
    return instance->site.node == instance->site.field->last && !instance->site.field->is_part;
}

/* Whether a clamp would change no bit of it, nor the bounds within which a move keeps it. */
static inline bool nb_is_clamped(const nb_op *op) {
    return op->bounds[0] == 0 && op->bounds[1] == 1 && !op->has_minus_zero;
}

static inline unsigned nb_axes_of(const bool axes[3]) {
    return (unsigned)(axes[0] | axes[1] << 1 | axes[2] << 2);
}

static inline nb_view nb_whole_view(const nb_op *op) {
    return (nb_view){{0, 0}, {op->size.side[0], op->size.side[1]}};
}

/* The time of a slice: from 0 to just under 1 over the volume. */
static inline double nb_slice_time(const nb_op *op, uint32_t z) {
    return (z + op->origin[2]) / op->size.side[2];
}

#endif
