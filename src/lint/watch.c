#include "lint/watch.h"

#include <assert.h>

/* A result whose standard deviation is under this, about one step of 8 bits, is nearly constant. */
static const double LEAST_DEVIATION = 0.005;
/* Fewer voxels than this may be alike by chance. */
enum { LEAST_VOXELS = 64 };

/* The places that are probed along one side, in rising order: its four ends, or an even spread. */
typedef struct {
    uint32_t side, count;
    bool are_ends;
} places;

static places places_on(const nb_op *op, int side_axis, int border_axis) {
    uint32_t side = op->size.side[side_axis];
    return (places){side, side_axis == border_axis ? 4 : NB_MIN(side, NB_PROBES_PER_SIDE), side_axis == border_axis};
}

static uint32_t place(places all, uint32_t index) {
    return all.are_ends ? index + (index < 2 ? 0 : all.side - 4) : (2 * index + 1) * all.side / (2 * all.count);
}

/* The index of the first place that is not before `position`. */
static uint32_t first_from(places all, uint32_t position) {
    uint32_t index = all.are_ends ? 0 : position * all.count / all.side;
    while (index < all.count && place(all, index) < position)
        index++;
    return index;
}

bool nb_probe_border(const nb_watch *watch, const nb_op *op, int axis, nb_error *error) {
    assert(op->size.side[axis] >= 4);
    nb_border **border = &watch->ops[op->index].borders[axis];
    return *border || (*border = nb_arena_allocate(&watch->graph->memory, 1, sizeof **border, error)) != NULL;
}

int nb_border_line_count(const nb_op *op, int axis) {
    return (int)(places_on(op, (axis + 1) % 3, axis).count * places_on(op, (axis + 2) % 3, axis).count);
}

static void probe_border(nb_border *border, const nb_op *op, int axis, const nb_brick *brick, const float *values) {
    const places on[3] = {places_on(op, 0, axis), places_on(op, 1, axis), places_on(op, 2, axis)};
    uint32_t width = op->size.side[0], first = (uint32_t)brick->first, end = first + brick->count, at[3];
    for (at[1] = first_from(on[1], first / width); at[1] < on[1].count && place(on[1], at[1]) * width < end; at[1]++) {
        uint32_t row = place(on[1], at[1]) * width;
        uint32_t first_x = first_from(on[0], NB_MAX(first, row) - row),
                 end_x = first_from(on[0], NB_MIN(end - row, width));
        for (at[2] = first_from(on[2], brick->z);
             first_x < end_x && at[2] < on[2].count && place(on[2], at[2]) < brick->z + brick->depth; at[2]++) {
            const float *slice =
                values + (op->axes & NB_ALONG_Z ? (size_t)(place(on[2], at[2]) - brick->z) * NB_BRICK_WIDTH : 0);
            for (at[0] = first_x; at[0] < end_x; at[0]++)
                border->lines[at[(axis + 1) % 3] * on[(axis + 2) % 3].count + at[(axis + 2) % 3]][at[axis]] =
                    slice[row + place(on[0], at[0]) - first];
        }
    }
}

/* The sum of the squared distances from the mean. Adding values never lowers it. */
static double variation(nb_spread spread) {
    double sum = (double)spread.sum, squares = (double)spread.squares;
    return NB_MAX(squares - sum * sum / (double)NB_MAX(spread.count, 1), 0) / NB_SPREAD_SCALE / NB_SPREAD_SCALE;
}

static double most_variation_of_flat(const nb_op *op) {
    return LEAST_DEVIATION * LEAST_DEVIATION * (double)nb_extent_voxels(op->size);
}

static void see(nb_watcher *watcher, const nb_op *op, const nb_work *work, const float *values) {
    const nb_watch *self = (const nb_watch *)watcher;
    for (int axis = 0; axis < 3; axis++)
        if (self->ops[op->index].borders[axis])
            probe_border(self->ops[op->index].borders[axis], op, axis, &work->brick, values);
    nb_spread *spread = &self->spreads[work->worker * self->graph->op_count + op->index];
    /* The margin keeps rounding from making the verdict depend on which worker saw what. */
    if (!op->should_vary || op->type->channels > 1 || variation(*spread) > 1.5 * most_variation_of_flat(op))
        return;
    nb_spread part = {0};
    size_t times = op->axes & NB_ALONG_Z ? 1 : work->brick.depth, count = work->count / times;
    size_t run = work->brick.count == NB_BRICK_WIDTH ? count : NB_BRICK_WIDTH;
    for (size_t at = 0; at < count; at += run)
        work->rows->spread(values + at, run == NB_BRICK_WIDTH ? work->brick.count : run, &part);
    *spread = (nb_spread){spread->count + part.count * times, spread->sum + part.sum * times,
                          spread->squares + part.squares * times};
}

bool nb_watch_open(nb_watch *watch, nb_graph *graph, nb_error *error) {
    uint64_t count = (uint64_t)graph->op_count;
    *watch =
        (nb_watch){{see},
                   graph,
                   nb_arena_allocate(&graph->memory, count, sizeof(nb_watched), error),
                   nb_arena_allocate(&graph->memory, count * (uint64_t)graph->host->workers, sizeof(nb_spread), error)};
    return watch->ops && watch->spreads;
}

bool nb_is_flat(const nb_watch *watch, const nb_op *op, double *deviation) {
    nb_spread sum = {0};
    for (int worker = 0; op && worker < watch->graph->host->workers; worker++) {
        nb_spread part = watch->spreads[worker * watch->graph->op_count + op->index];
        sum = (nb_spread){sum.count + part.count, sum.sum + part.sum, sum.squares + part.squares};
    }
    *deviation = sqrt(variation(sum) / (double)NB_MAX(sum.count, 1));
    return op && sum.count >= LEAST_VOXELS && variation(sum) < most_variation_of_flat(op) &&
           *deviation < LEAST_DEVIATION;
}
