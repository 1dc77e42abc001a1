/* Spheres, boxes and ramps. */
#include "ops/math.h"
#include "ops/operations.h"

typedef struct {
    nb_shape_kind kind;
    double center[3], radius[3];
    bool axes[3]; /* at least one; exactly one for a ramp */
} settings;

static const nb_choice kinds[] = {
    {"sphere", NB_SHAPE_SPHERE, "1 at the centre, falling to 0 at the radius"},
    {"box", NB_SHAPE_BOX, "1 at the centre, falling to 0 at a cube's faces"},
    {"ramp", NB_SHAPE_RAMP, "rises from 0 to 1 along one axis"},
    {0},
};

static const nb_choice variants[] = {{"ramp", NB_IN_RAMP, NULL}, {NULL, NB_IN_SOLID, NULL}};

static const nb_key keys[] = {
    {"shape", NB_IN_SHAPE, NB_VALUE_CHOICE, offsetof(settings, kind), "Shape",
     "A soft shape, which often serves as a mask.", .choices = kinds, .is_kind = true, .variants = variants},
    {"center", NB_IN_SOLID, NB_VALUE_TRIPLE, offsetof(settings, center), "Centre",
     "Where the shape is white. 0 is the first voxel, and 1 the last.", .fallback = "0.5", .slider = NB_LINEAR(0, 1)},
    {"radius", NB_IN_SOLID, NB_VALUE_TRIPLE, offsetof(settings, radius), "Radius",
     "How far from its centre the shape is black.", .fallback = "0.5", .range = NB_POSITIVE,
     .slider = NB_LINEAR(0.01, 1)},
    {"axes", NB_IN_SOLID, NB_VALUE_AXES, offsetof(settings, axes), "Axes",
     "The axes along which the shape fades. With xy it is the same in every frame.", .fallback = "xyz"},
    {"axes", NB_IN_RAMP, NB_VALUE_AXIS, offsetof(settings, axes), "Axis", "The axis along which the ramp rises.",
     .fallback = "y"},
    {0},
};

/* The same as term(), for a point. */
static nb_term term_at(const nb_site *site, int axis) {
    const settings *shape = site->node->settings;
    double side = nb_volume_sides(site->graph)[axis], stretch = side / NB_MAX(side - 1, 1), start = 0.5 - 0.5 * stretch;
    bool is_ramp = shape->kind == NB_SHAPE_RAMP;
    nb_term from_center = NB_MATH(site, SUBTRACT, NB_OP(site->at[axis]),
                                  NB_NUMBER(((is_ramp ? 0 : shape->center[axis]) - start) / stretch));
    return NB_MATH(site, MULTIPLY, from_center,
                   NB_NUMBER(stretch / (is_ramp ? 1 : NB_MIN(NB_MAX(shape->radius[axis], 1e-9), 1e9))));
}

static nb_op *lower(const nb_site *site) {
    const settings *shape = site->node->settings;
    if (!site->at[0]) {
        nb_op *op = NB_ADD_NODE(site, NULL);
        op->axes = nb_axes_of(shape->axes);
        return op;
    }
    nb_term terms[3] = {0}, value = NB_NUMBER(0);
    for (int axis = 0; axis < 3; axis++) {
        terms[axis] = shape->axes[axis] ? term_at(site, axis) : terms[axis];
        if (shape->axes[axis] && shape->kind != NB_SHAPE_SPHERE)
            value =
                shape->kind == NB_SHAPE_RAMP ? terms[axis] : NB_MATH(site, MAX, value, NB_MATH(site, ABS, terms[axis]));
    }
    value = shape->kind == NB_SHAPE_SPHERE ? nb_math(site, NB_LENGTH, terms) : value;
    value = shape->kind == NB_SHAPE_RAMP ? value : NB_MATH(site, SUBTRACT, NB_NUMBER(1), value);
    return nb_bounded(nb_op_of(site, NB_MATH(site, CLAMP, value, NB_NUMBER(0), NB_NUMBER(1))), 0, 1);
}

/* What one axis adds: a ramp's height, a box's distance from the centre in radii, or a sphere's squared. An axis of one
 * voxel lies in the middle, so that a flat volume cuts through a shape. */
static float term(const nb_op *op, int axis, uint32_t index) {
    const settings *shape = op->settings;
    uint32_t side = nb_volume_sides(op->graph)[axis];
    if (!shape->axes[axis])
        return 0;
    double position = (index + op->origin[axis]) / NB_MAX(side - 1, 1) + (side > 1 ? 0 : 0.5);
    if (shape->kind == NB_SHAPE_RAMP)
        return (float)position;
    double distance = (position - shape->center[axis]) / shape->radius[axis];
    distance = NB_MIN(NB_MAX(distance, -distance), 1);
    return (float)(shape->kind == NB_SHAPE_SPHERE ? distance * distance : distance);
}

/* The terms of each axis in turn. */
static nb_op_cost cost(const nb_op *op) {
    return (nb_op_cost){.work = 0.15,
                        .memory = ((uint64_t)op->size.side[0] + op->size.side[1] + op->size.side[2]) * sizeof(float)};
}

static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    (void)reduction;
    float *terms = op->state = nb_host_allocate(op->graph->host, cost(op).memory, 1, error);
    for (int axis = 0; terms && axis < 3; axis++)
        for (uint32_t index = 0; index < op->size.side[axis]; index++)
            *terms++ = term(op, axis, index);
    return terms != NULL;
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)inputs;
    const settings *shape = op->settings;
    const nb_brick *brick = &work->brick;
    uint32_t xs[NB_BRICK_WIDTH], ys[NB_BRICK_WIDTH];
    nb_brick_lanes(brick, op->size.side[0], xs, ys);
    const float *along_x = op->state, *along_y = along_x + op->size.side[0], *along_z = along_y + op->size.side[1];
    float across[NB_BRICK_WIDTH];
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++) {
        float x = along_x[xs[lane]], y = along_y[ys[lane]];
        across[lane] = shape->kind == NB_SHAPE_BOX ? NB_MAX(x, y) : x + y;
    }
    for (uint32_t slice = 0; slice < brick->depth; slice++)
        work->rows->shape(shape->kind, across, along_z[brick->z + slice], values + slice * NB_BRICK_WIDTH);
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    static const char *const causes[] = {"the border cuts the sphere; change its \"center\" or \"radius\"",
                                         "the border cuts the box; change its \"center\" or \"radius\"",
                                         "a ramp does not wrap; fade it out with a mask"};
    const settings *shape = instance->site.node->settings;
    return shape->axes[axis] ? causes[shape->kind] : NULL;
}

static const char *flat_advice(const nb_op *op, bool is_constant) {
    (void)op;
    return is_constant ? NULL : "change \"center\" or \"radius\"";
}

const nb_op_type nb_op_shape = {"shape",
                                NB_POINTWISE,
                                keys,
                                sizeof(settings),
                                .lower = lower,
                                .cost = cost,
                                .prepare = prepare,
                                .fill = fill,
                                .is_pattern = true,
                                .seam_cause = seam_cause,
                                .flat_advice = flat_advice};
