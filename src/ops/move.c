/* `offset` and `scroll`, as one operation for each axis.
 *
 * On an axis that tiles, the field is resampled with wrapping. A move by whole voxels copies them, and any other uses a
 * windowed sinc of eight taps: linear interpolation would blur the slices that lie halfway between voxels, and an
 * animation would shimmer. On another axis the field is baked on a domain that lies elsewhere, which is all that an
 * offset needs. A scroll needs a domain that is longer too, and is then resampled from that. */
#include "ops/move_kernels.h"

#include "ops/operations.h"
#include "ops/points.h"
#include "runtime/lattice.h"

#include <assert.h>
#include <string.h>

/* The first tap lies this many voxels before the one below the position. */
enum { TAPS_BEFORE = NB_MOVE_TAPS / 2 - 1 };

static nb_filter_function *const kernels[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_filter_kernel)};

enum { MOST_WIDTHS = 64 };

typedef struct {
    double offset[3], scroll[3]; /* in widths; scroll[2] is 0 */
} motion;

static const nb_key keys[] = {
    {"offset", NB_ADJUSTS, NB_VALUE_TRIPLE, offsetof(motion, offset), "Offset",
     "Moves the picture right, down and on, in widths.", .fallback = "[0, 0, 0]", .example = "[0.25, 0, 0]",
     .range = NB_FROM_TO(-MOST_WIDTHS, MOST_WIDTHS), .slider = NB_LINEAR(-1, 1)},
    {"scroll", NB_ADJUSTS, NB_VALUE_PAIR, offsetof(motion, scroll), "Scroll",
     "Moves the picture as time passes, in widths for each loop. Whole numbers loop, and [0, -1] rises.",
     .fallback = "[0, 0]", .example = "[0, -1]", .range = NB_FROM_TO(-MOST_WIDTHS, MOST_WIDTHS),
     .slider = NB_WHOLE_STEPS(-4, 4), .items = "x, y"},
    {0},
};

/* Voxel i of a slice at time t shows the input at i - shift - speed * t. */
typedef struct {
    double shift, speed;
    int64_t axis;
} settings;

typedef struct {
    int64_t first; /* the first tap, from the voxel that is filled */
    bool is_whole;
    float weights[NB_MOVE_TAPS];
} slice_taps;

/* A third of 48 voxels is 16, although no decimal is a third. */
static double snapped(double voxels) {
    double whole = (double)nb_floor(voxels + 0.5);
    return fabs(voxels - whole) < 1e-6 ? whole : voxels;
}

/* Turns the domain that a move fills into the one that it needs of the field so far. */
static void map_domain(const nb_site *site, int axis, nb_domain *domain) {
    const motion *given = site->node->settings;
    const uint32_t *volume = nb_volume_sides(site->graph);
    double side = volume[axis], speed = given->scroll[axis] * side;
    if (domain->tile[axis] || site->field->source->type->is_bounded) {
        domain->origin[axis] = 0;
        domain->size.side[axis] = volume[axis];
        return;
    }
    domain->origin[axis] -= snapped(given->offset[axis] * side);
    if (speed == 0)
        return;
    double start = speed * domain->origin[2] / volume[2], end = start + speed;
    double before = (double)nb_floor(NB_MAX(start, end)) + TAPS_BEFORE + 1,
           after = (double)nb_floor(-NB_MIN(start, end)) + TAPS_BEFORE + 1;
    domain->origin[axis] -= before;
    /* check_settings() refuses a domain that is too large. */
    domain->size.side[axis] = (uint32_t)NB_MIN(domain->size.side[axis] + before + after, NB_MAX_SIDE + 1);
}

static nb_op *add_move(const nb_site *site, int axis, const nb_domain *from, nb_op *input) {
    const motion *given = site->node->settings;
    double side = nb_volume_sides(site->graph)[axis];
    settings own = {snapped(snapped(given->offset[axis] * side) + from->origin[axis] - site->domain.origin[axis]),
                    given->scroll[axis] * side, axis};
    if (from->tile[axis]) /* the shortest way round */
        own.shift -= side * (double)nb_floor(own.shift / side + 0.5);
    if (own.shift == 0 && own.speed == 0 && site->domain.size.side[axis] == from->size.side[axis])
        return input;
    nb_op *op = NB_ADD_OP(site, &nb_op_move, own, input);
    op->hides_border[axis] = op->tile[axis];
    op->axes |= own.speed != 0 ? NB_ALONG_Z : 0;
    return nb_bounded(op, input->bounds[0], input->bounds[1]);
}

static __attribute__((noinline)) nb_points moved_points(const nb_site *site) {
    const motion *given = site->node->settings;
    nb_points points = nb_points_of(site);
    for (int axis = 0; axis < 3; axis++) {
        nb_term shift = NB_NUMBER(given->offset[axis]);
        if (given->scroll[axis] != 0) /* by the field's own z, so that a scattered copy scrolls in its own time */
            shift =
                NB_MATH(site, ADD, NB_MATH(site, MULTIPLY, NB_OP(site->at[2]), NB_NUMBER(given->scroll[axis])),
                        NB_NUMBER(given->offset[axis] - given->scroll[axis] * 0.5 / nb_volume_sides(site->graph)[2]));
        if (shift.op || shift.number != 0)
            points.along[axis] = nb_wrapped(site, axis, NB_MATH(site, SUBTRACT, points.along[axis], shift));
    }
    return points;
}

/* Even a field that does not move itself has to be brought from its own domain to the one that is asked for. */
static nb_op *lower(const nb_site *site) {
    static const int order[] = {2, 0, 1};
    if (site->at[0]) {
        nb_points points = moved_points(site);
        return nb_lower_input_at(site, &points);
    }
    nb_site at = *site;
    nb_domain domains[3];
    for (int i = 2; i >= 0; i--) {
        map_domain(site, order[i], &at.domain);
        domains[i] = at.domain;
    }
    nb_op *op = nb_lower_input(&at);
    for (int i = 0; i < 3; i++) {
        at.domain = i < 2 ? domains[i + 1] : site->domain;
        op = add_move(&at, order[i], &domains[i], op);
    }
    return op;
}

static nb_op_cost cost(const nb_op *op) {
    const settings *own = op->settings;
    nb_op_cost cost = {.work = 0.4, .memory = op->size.side[2] * sizeof(slice_taps)};
    if (own->axis == 2) {
        cost.before = (uint32_t)NB_MIN(NB_MAX(own->shift, 0) + TAPS_BEFORE + 1, op->size.side[2]);
        cost.after = (uint32_t)NB_MIN(NB_MAX(-own->shift, 0) + TAPS_BEFORE + 1, op->size.side[2]);
    }
    /* Noise is cheaper in deep slabs, but those show more of the stretch that passes. */
    double side = op->size.side[own->axis], step = fabs(own->speed) / op->size.side[2];
    if (!op->tile[own->axis] && fabs(own->speed) > side / 2)
        cost.slab_depth = (uint32_t)NB_MIN(NB_MAX(side / step, 2), NB_BRICK_DEPTH);
    return cost;
}

static void narrow(const nb_op *op, uint32_t z, uint32_t depth, nb_view *view) {
    const settings *own = op->settings;
    if (own->axis == 2)
        return;
    uint32_t whole = op->inputs[0]->size.side[own->axis];
    double passed = fabs(own->speed) * (depth - 1) / op->size.side[2];
    double first = -own->shift - own->speed * nb_slice_time(op, own->speed > 0 ? z + depth - 1 : z);
    /* One more on each side covers the rounding. */
    uint32_t side =
        op->tile[own->axis] ? whole : (uint32_t)NB_MIN(view->side[own->axis] + passed + NB_MOVE_TAPS + 2, whole);
    int64_t origin = view->origin[own->axis] + nb_floor(first) - TAPS_BEFORE - 1;
    view->origin[own->axis] = (uint32_t)NB_MIN(NB_MAX(origin, 0), whole - side);
    view->side[own->axis] = side;
}

/* The sine of the sinc has the same size at every tap, so scaling the weights to a sum of 1 takes its place. */
static slice_taps taps_at(double position) {
    int64_t below = nb_floor(position);
    slice_taps taps = {below - TAPS_BEFORE, position == (double)below, {0}};
    if (taps.is_whole)
        return taps;
    double weights[NB_MOVE_TAPS], sum = 0;
    for (int tap = 0; tap < NB_MOVE_TAPS; tap++) {
        double distance = (double)(taps.first + tap) - position, window = 1 - distance * distance / 18;
        sum += weights[tap] = (tap % 2 ? -window : window) * window / distance;
    }
    for (int tap = 0; tap < NB_MOVE_TAPS; tap++)
        taps.weights[tap] = (float)(weights[tap] / sum);
    return taps;
}

static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    (void)reduction;
    const settings *own = op->settings;
    slice_taps *taps = op->state = nb_host_allocate(op->graph->host, op->size.side[2], sizeof *taps, error);
    for (uint32_t z = 0; taps && z < op->size.side[2]; z++) {
        int64_t side = op->inputs[0]->size.side[own->axis];
        taps[z] = taps_at(snapped(-own->shift - own->speed * nb_slice_time(op, z)));
        taps[z].first = op->tile[own->axis] ? nb_wrap(taps[z].first, side) : taps[z].first;
    }
    return taps != NULL;
}

/* Where the axis wraps, prepare() has made the first tap lie less than a side ahead, so no index is negative. */
static size_t inside(int64_t index, int64_t side, bool wraps) {
    assert(side > 0);
    if (wraps && index >= side)
        return (size_t)(index < 2 * side ? index - side : index % side);
    return (size_t)(index < 0 ? 0 : index < side ? index : side - 1);
}

/* `count` voxels of a row from `x` on, which may pass its ends: the row itself, or else `copy`. In a row that wraps,
 * `x` must lie inside. */
static const float *stretch_of_row(const float *row, int64_t width, bool wraps, int64_t x, size_t count, float *copy) {
    if (x >= 0 && x + (int64_t)count <= width)
        return row + x;
    for (size_t done = 0, run; done < count; done += run) {
        int64_t at = x + (int64_t)done;
        size_t from = inside(at, width, wraps);
        run = wraps || (int64_t)from == at ? NB_MIN(count - done, (size_t)width - from) : 1;
        memcpy(copy + done, row + from, run * sizeof *row);
    }
    return copy;
}

/* The input's rows under `count` voxels of one row of the result. `copy` takes a row that passes the ends of x. */
static void find_rows(const nb_op *op, const nb_work *work, const int64_t at[3], size_t count, float *copy,
                      const float *rows[NB_MOVE_TAPS]) {
    int64_t axis = ((const settings *)op->settings)->axis;
    const float *const *slices = work->slices[0];
    const uint32_t side[3] = {work->view.side[0], work->view.side[1], op->inputs[0]->size.side[2]};
    int64_t first = at[axis] + ((const slice_taps *)op->state)[at[2]].first;
    first = op->tile[axis] ? (int64_t)inside(first, side[axis], true) : first;
    if (axis == 0 || (axis == 1 && first >= 0 && first + NB_MOVE_TAPS <= side[1])) {
        const float *row = axis == 0 ? stretch_of_row(slices[at[2]] + at[1] * side[0], side[0], op->tile[0], first,
                                                      count + NB_MOVE_TAPS - 1, copy)
                                     : slices[at[2]] + first * side[0] + at[0];
        for (size_t tap = 0; tap < NB_MOVE_TAPS; tap++)
            rows[tap] = row + tap * (axis == 0 ? 1 : side[0]);
        return;
    }
    for (int tap = 0; tap < NB_MOVE_TAPS; tap++) {
        size_t index = inside(first + tap, side[axis], op->tile[axis]);
        rows[tap] = axis == 1 ? slices[at[2]] + index * side[0] + at[0] : slices[index] + at[1] * side[0] + at[0];
    }
}

/* `at` counts from the origin of the input's view, so along the move it may be negative. */
static void move_row(const nb_op *op, const nb_work *work, const int64_t at[3], size_t count, float *values) {
    int64_t axis = ((const settings *)op->settings)->axis;
    const slice_taps *taps = (const slice_taps *)op->state + at[2];
    nb_extent size = {{work->view.side[0], work->view.side[1], 1}};
    float copy[NB_BRICK_WIDTH + NB_MOVE_TAPS];
    const float *rows[NB_MOVE_TAPS];
    find_rows(op, work, at, count, copy, rows);
    /* Along x, all of the next row is still to be read. Along y, only what follows the last tap is. */
    const float *slice = work->slices[0][at[2]], *last = rows[taps->is_whole ? TAPS_BEFORE : NB_MOVE_TAPS - 1];
    size_t next = axis == 1 ? (size_t)(last - slice) + NB_BRICK_WIDTH : (size_t)((at[1] + 1) * size.side[0] + at[0]);
    if (taps->is_whole) {
        memcpy(values, last, count * sizeof *values);
        if (axis < 2 && next < nb_slice_voxels(size))
            nb_prefetch_row(slice, next, nb_slice_voxels(size));
        return;
    }
    const float *ahead =
        axis < 2 && next < nb_slice_voxels(size) && next + count <= nb_slice_voxels(size) ? slice + next : last;
    kernels[op->graph->host->isa](&(nb_filter){rows, taps->weights, op->bounds, ahead}, count, values);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)inputs;
    const nb_brick *brick = &work->brick;
    size_t width = op->size.side[0], x = brick->first % width, y = brick->first / width;
    for (size_t lane = 0, count; lane < brick->count; lane += count, x = 0, y++) {
        count = NB_MIN(brick->count - lane, width - x);
        int64_t at[3] = {(int64_t)x - work->view.origin[0], (int64_t)y - work->view.origin[1], brick->z};
        for (size_t z = 0; z < brick->depth; z++, at[2]++)
            move_row(op, work, at, count, values + z * NB_BRICK_WIDTH + lane);
    }
    for (size_t z = 0; brick->count < NB_BRICK_WIDTH && z < brick->depth; z++)
        memset(values + z * NB_BRICK_WIDTH + brick->count, 0, (NB_BRICK_WIDTH - brick->count) * sizeof *values);
}

static void check_settings(const nb_instance *instance, nb_diagnostics *list) {
    nb_error error;
    if (!nb_extent_check(instance->input->site.domain.size, &error))
        nb_report(list, instance->site.field->place, NB_INVALID,
                  "too much of this field scrolls into view along an axis on which it does not tile; give it "
                  "\"tile\": true, or lower \"scroll\"");
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    const double *scroll = ((const motion *)instance->site.node->settings)->scroll;
    for (int along = 0; axis == 2 && along < 2; along++) {
        if (scroll[along] != 0 && !instance->site.domain.tile[along])
            return "it scrolls along an axis on which it does not tile; give this field \"tile\": true";
        if (scroll[along] != (double)nb_floor(scroll[along]))
            return "only a whole number in \"scroll\" comes back to the start";
    }
    return NULL;
}

const nb_op_type nb_op_move = {"move",
                               NB_MOVES_SPACE,
                               keys,
                               sizeof(motion),
                               .is_implied = true,
                               .lower = lower,
                               .cost = cost,
                               .prepare = prepare,
                               .fill = fill,
                               .narrow = narrow,
                               .check_settings = check_settings,
                               .seam_cause = seam_cause};
