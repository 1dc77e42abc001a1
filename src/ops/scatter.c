/* Strews copies of the field, one in each cell of a grid. A voxel looks at every cell whose copy could reach it, so the
 * work depends on how much the copies overlap, and not on how many there are. */
#include "ops/operations.h"
#include "ops/points.h"
#include "runtime/lattice.h"

enum { MOST_CELLS = 4096, MOST_OVERLAP = 128 };

typedef struct {
    double count[3], size[2], rotate[2], value[2];
    nb_blend_mode mode;
    bool axes[3];
} settings;

/* What is drawn for each copy. The first three are its place in its cell. */
enum { SIZE = 3, ANGLE, VALUE, PHASE };

static const nb_key keys[] = {
    {"scatter", NB_ADJUSTS, NB_VALUE_OBJECT, 0, "Scatter",
     "Strews small copies of the picture, for stars, sparks or rain.",
     .example = "{\"count\": 6, \"size\": [0.4, 0.9]}", .inner = NB_IN_SCATTER},
    {"count", NB_IN_SCATTER, NB_VALUE_TRIPLE, offsetof(settings, count), "Count",
     "How many cells lie across the volume. Each has one copy.", .fallback = "8", .range = NB_FROM_TO(1, MOST_CELLS),
     .slider = NB_WHOLE_STEPS(1, 64)},
    {"size", NB_IN_SCATTER, NB_VALUE_SPAN, offsetof(settings, size), "Size", "How large a copy is, in cells.",
     .fallback = "1", .range = NB_POSITIVE, .slider = NB_LINEAR(0.05, 2), .items = "least, most"},
    {"rotate", NB_IN_SCATTER, NB_VALUE_SPAN, offsetof(settings, rotate), "Rotate",
     "How far a copy is turned, in degrees.", .fallback = "0", .example = "[0, 360]", .slider = NB_WHOLE_STEPS(0, 360),
     .items = "least, most"},
    {"value", NB_IN_SCATTER, NB_VALUE_SPAN, offsetof(settings, value), "Value", "How bright a copy is.",
     .fallback = "1", .example = "[0.3, 1]", .range = NB_FROM_TO(0, 1), .items = "least, most"},
    {"blend", NB_IN_SCATTER, NB_VALUE_CHOICE, offsetof(settings, mode), "Blend", "How copies that overlap combine.",
     .fallback = "lighten", .choices = nb_blend_modes},
    {"axes", NB_IN_SCATTER, NB_VALUE_AXES, offsetof(settings, axes), "Axes",
     "The axes along which the copies are strewn. With xy, each plays its frames from a random start.",
     .fallback = "xy"},
    {0},
};

static bool turns(const settings *own) {
    return own->rotate[0] != 0 || own->rotate[1] != 0;
}

/* How far a copy can reach from its centre, in cells. */
static double reach_of(const settings *own, int axis) {
    return NB_MAX(own->size[0], own->size[1]) * (turns(own) && axis < 2 ? 0.7072 : 0.5);
}

static double cells_in_reach(const settings *own, int axis) {
    return own->axes[axis] ? 1 - (double)nb_floor(-2 * NB_MIN(reach_of(own, axis), MOST_CELLS)) : 1;
}

static bool settle(nb_node *node, nb_volume_spec *volume, nb_problem *problem) {
    (void)volume;
    const settings *own = node->settings;
    double overlap = cells_in_reach(own, 0) * cells_in_reach(own, 1) * cells_in_reach(own, 2);
    for (int axis = 0; axis < 3; axis++)
        if (own->count[axis] != (int)own->count[axis])
            return NB_PROBLEM(problem, NULL, "\"count\" must be whole, not %s",
                              nb_decimal_of(own->count[axis], 15).text);
    return overlap <= MOST_OVERLAP ||
           NB_PROBLEM(problem, NULL, "%s copies could overlap, which is over the limit of %d; lower \"size\"",
                      nb_decimal_of(overlap, 15).text, MOST_OVERLAP);
}

static nb_term draw(const nb_site *site, nb_term id, int what, const double span[2]) {
    if (span[0] == span[1])
        return NB_NUMBER(span[0]);
    return NB_MATH(site, MIX, NB_NUMBER(span[0]), NB_NUMBER(span[1]), NB_MATH(site, HASH, id, NB_NUMBER(what)));
}

typedef struct {
    nb_points points; /* in the copy */
    nb_term covers, value;
} copy;

/* The copy of one of the cells in reach. They are numbered in the same order for every voxel, so that two copies always
 * lie on each other in the same way. */
static __attribute__((noinline)) void place_copy(const nb_site *site, int number, copy *own) {
    const settings *given = site->node->settings;
    const double anywhere[2] = {0, 1};
    uint32_t seed = nb_seed_at(site);
    nb_term id = NB_MATH(site, HASH, NB_NUMBER(seed >> 16), NB_NUMBER(seed & 0xffff)), *along = own->points.along;
    own->points = nb_points_of(site);
    for (int axis = 0; axis < 3; number /= (int)cells_in_reach(given, axis++)) {
        if (!given->axes[axis]) {
            along[axis] = axis < 2 ? NB_MATH(site, SUBTRACT, along[axis], NB_NUMBER(0.5)) : along[axis];
            continue;
        }
        nb_term count = NB_NUMBER(given->count[axis]), place = NB_MATH(site, MULTIPLY, along[axis], count);
        nb_term cell = NB_MATH(site, FLOOR, NB_MATH(site, SUBTRACT, place, NB_NUMBER(reach_of(given, axis))));
        cell = NB_MATH(site, ADD, cell, NB_NUMBER(number % (int)cells_in_reach(given, axis)));
        id = NB_MATH(site, HASH, id, site->domain.tile[axis] ? NB_MATH(site, MOD, cell, count) : cell);
        along[axis] = NB_MATH(site, SUBTRACT, place, cell);
    }
    nb_term size = NB_MATH(site, MAX, draw(site, id, SIZE, given->size), NB_NUMBER(1e-6)), farthest = NB_NUMBER(0);
    for (int axis = 0; axis < 3; axis++)
        if (given->axes[axis])
            along[axis] =
                NB_MATH(site, DIVIDE, NB_MATH(site, SUBTRACT, along[axis], draw(site, id, axis, anywhere)), size);
    nb_turn(site, &along[0], &along[1], draw(site, id, ANGLE, given->rotate));
    for (int axis = 0; axis < 2 + given->axes[2]; axis++) {
        farthest = NB_MATH(site, MAX, farthest, NB_MATH(site, ABS, along[axis]));
        along[axis] = NB_MATH(site, ADD, along[axis], NB_NUMBER(0.5));
    }
    if (!given->axes[2])
        along[2] = NB_MATH(site, FRACT, NB_MATH(site, ADD, along[2], draw(site, id, PHASE, anywhere)));
    own->covers = NB_MATH(site, STEP, farthest, NB_NUMBER(0.5));
    own->value = draw(site, id, VALUE, given->value);
}

/* The copies lie on the grey that their mode leaves as it is, or takes away from. */
static float ground_of(nb_blend_mode mode) {
    bool darkens = mode == NB_BLEND_MULTIPLY || mode == NB_BLEND_DARKEN || mode == NB_BLEND_SUBTRACT;
    return darkens ? 1 : mode == NB_BLEND_OVERLAY || mode == NB_BLEND_DIVIDE ? 0.5f : 0;
}

static nb_op *lower(const nb_site *site) {
    const settings *given = site->node->settings;
    nb_op *picture = nb_add_constant(site, ground_of(given->mode));
    for (int number = 0; number < cells_in_reach(given, 0) * cells_in_reach(given, 1) * cells_in_reach(given, 2);
         number++) {
        copy own;
        place_copy(site, number, &own);
        nb_term top = NB_OP(nb_lower_input_at(site, &own.points));
        if (own.value.op || own.value.number != 1)
            top = NB_MATH(site, MULTIPLY, NB_MATH(site, MIN, top, NB_NUMBER(1)), own.value);
        nb_op *layer = nb_op_of(site, top);
        picture = nb_add_blend(site, given->mode, picture, layer, nb_op_of(site, own.covers));
    }
    for (int axis = 0; axis < 3; axis++)
        picture->hides_border[axis] = given->axes[axis];
    return picture;
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    return ((const settings *)instance->site.node->settings)->axes[axis] ? nb_seam_of_noise(instance, axis) : NULL;
}

const nb_op_type nb_op_scatter = {"scatter",      NB_MOVES_SPACE,          keys, sizeof(settings), .settle = settle,
                                  .lower = lower, .seam_cause = seam_cause};
