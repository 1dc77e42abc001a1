/* Vectors and normals from a field's slopes: central differences in texture coordinates, which are one-sided at a
 * border that does not tile. */
#include "ops/operations.h"
#include "volume/options.h"

#include <string.h>

/* Derivatives come times this power of two, so that none overflows. */
static const float DERIVATIVE_SCALE = 1.0f / NB_MAX_SIDE;
/* The three copies of a curl's field stand under parents with this seed and the next two. */
enum { CURL_SEED = 0x6375726c };

typedef struct {
    enum { GRADIENT, CURL, NORMAL, FLOW } kind;
    nb_green green;
    double strength;
} settings;

static const nb_choice kinds[] = {
    {"curl", CURL, "a swirling flow with no sources or sinks"},
    {"gradient", GRADIENT, "the direction in which the field rises"},
    {"normal", NORMAL, "a tangent-space normal map of each slice, with the field as height"},
    {"flow", FLOW, "a flow map of each slice, which runs along the field's contours"},
    {0},
};

static const nb_key keys[] = {
    {"vector", NB_IN_VOLUME, NB_VALUE_CHOICE, offsetof(settings, kind), "Vector",
     "Makes a normal map or a flow from the field's slopes.", .example = "\"normal\"", .choices = kinds},
    {"strength", NB_IN_VOLUME, NB_VALUE_NUMBER, offsetof(settings, strength), "Strength",
     "How steep a normal map is: the height of white, in widths.", .fallback = "0.05", .range = NB_NOT_NEGATIVE,
     .slider = NB_LINEAR(0, 0.3), .needs = "vector=normal"},
    {"green", NB_IN_VOLUME, NB_VALUE_CHOICE, offsetof(settings, green), "Green", "Where the green channel points.",
     .fallback = "up", .choices = nb_greens, .needs = "vector=normal|vector=flow"},
    {0},
};

static bool settle(nb_node *node, nb_volume_spec *volume, nb_problem *problem) {
    (void)problem;
    const settings *own = node->settings;
    volume->channels = node->operands[NB_ALPHA_OPERAND].field ? 4 : own->kind == FLOW ? 2 : 3;
    volume->content = own->kind == NORMAL ? NB_HOLDS_NORMAL : own->kind == FLOW ? NB_HOLDS_FLOW : NB_HOLDS_VECTOR;
    node->operands[0].seed = own->kind == CURL ? CURL_SEED : 0;
    return true;
}

static nb_op *lower(const nb_site *site) {
    nb_op **fields = site->graph->fields;
    int count = site->node->operands[0].seed ? 3 : 1;
    for (int i = 0; i < count; i++)
        fields[i] = nb_lower_operand(site, 0, (uint32_t)i);
    nb_op *x = fields[0], *y = fields[1], *z = fields[2];
    nb_op *op = NB_ADD_NODE(site, x, y, z, nb_lower_alpha(site));
    op->sampled_inputs = count;
    return nb_bounded(op, -1, 1);
}

/* A derivative at one index is (f[after] - f[before]) * factor. */
typedef struct {
    size_t before, after;
    float factor;
} stencil;

static stencil stencil_at(const nb_op *op, int axis, size_t index) {
    size_t side = op->size.side[axis];
    float per_voxel = (float)side * DERIVATIVE_SCALE;
    if (op->tile[axis])
        return (stencil){index > 0 ? index - 1 : side - 1, index + 1 < side ? index + 1 : 0, per_voxel / 2};
    stencil s = {index - (index > 0), index + (index + 1 < side), per_voxel};
    s.factor /= s.after - s.before == 2 ? 2.0f : 1.0f;
    return s;
}

/* Lanes of a brick that share a stencil, which counts voxels of a slice, or else slices. */
static void add_run(const nb_op *op, const nb_work *work, int input, int axis, float sign, size_t lane, size_t count,
                    float *values) {
    const float *const *slices = work->slices[input];
    size_t width = op->size.side[0], voxels = nb_slice_voxels(op->size), first = work->brick.first + lane;
    size_t index = axis == 0 ? first % width : first / width, step = axis == 0 ? 1 : width;
    stencil across = axis < 2 ? stencil_at(op, axis, index) : (stencil){index, index, 0};
    size_t before = first + across.before * step - index * step, after = first + across.after * step - index * step;
    values += lane;
    for (size_t z = work->brick.z; z < work->brick.z + work->brick.depth; z++, values += NB_BRICK_WIDTH) {
        stencil along = axis == 2 ? stencil_at(op, axis, z) : (stencil){z, z, across.factor};
        work->rows->add_differences(slices[along.before] + before, slices[along.after] + after, sign * along.factor,
                                    count, values);
        if (count > NB_BRICK_WIDTH / 4)
            nb_prefetch_row(slices[along.after], after + NB_BRICK_WIDTH, voxels);
    }
}

/* The first and the last voxel of a row have stencils of their own along x, as the first and the last row have along y.
 */
static void add_derivative(const nb_op *op, const nb_work *work, int input, int axis, float sign, float *values) {
    size_t step = axis == 0 ? 1 : op->size.side[0], length = axis == 0 ? op->size.side[0] : nb_slice_voxels(op->size);
    for (size_t lane = 0, count; lane < work->brick.count; lane += count) {
        size_t at = (work->brick.first + lane) % length;
        size_t end = axis == 2 || at + step >= length ? length : at < step ? step : length - step;
        count = NB_MIN(end - at, work->brick.count - lane);
        add_run(op, work, input, axis, sign, lane, count, values);
    }
}

/* Fills the components of a gradient, a curl or a flow as they are before the last division, and measures them. */
static void differentiate(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)inputs;
    const settings *own = op->settings;
    bool is_curl = own->kind == CURL;
    for (int axis = 0; axis < 3; axis++, values += NB_BRICK_FLOATS) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        memset(values, 0, work->count * sizeof *values);
        if (own->kind != FLOW)
            add_derivative(op, work, is_curl ? last : 0, is_curl ? next : axis, 1, values);
        else if (axis < 2)
            add_derivative(op, work, 0, !axis, axis == 1 && own->green == NB_GREEN_DOWN ? -1.0f : 1.0f, values);
        if (is_curl)
            add_derivative(op, work, next, last, -1, values);
        nb_measure_input(op, work, (const float *const[]){values}, NULL);
    }
}

/* Row 0 is the top, so green that points up rises with the derivative along y. */
static void fill_normals(const nb_op *op, const nb_work *work, float *values) {
    const settings *own = op->settings;
    float *const components[3] = {values, values + NB_BRICK_FLOATS, values + 2 * NB_BRICK_FLOATS};
    for (int axis = 0; axis < 2; axis++) {
        memset(components[axis], 0, work->count * sizeof *values);
        add_derivative(op, work, 0, axis, axis == 1 && own->green == NB_GREEN_UP ? 1.0f : -1.0f, components[axis]);
    }
    work->rows->normalize(components, work->count, nb_narrow(own->strength / DERIVATIVE_SCALE));
}

static bool is_normal(const nb_op *op) {
    return ((const settings *)op->settings)->kind == NORMAL;
}

static nb_op_cost cost(const nb_op *op) {
    uint32_t reach = ((const settings *)op->settings)->kind != FLOW;
    return is_normal(op) ? (nb_op_cost){.work = 1}
                         : (nb_op_cost){.work = 2, .reductions = 1, .before = reach, .after = reach};
}

/* A reduction finds the largest component, which all are divided by. */
static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    return is_normal(op) || reduction->run(reduction, differentiate, error);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    if (inputs[NB_ALPHA_OPERAND])
        memcpy(values + 3 * NB_BRICK_FLOATS, inputs[NB_ALPHA_OPERAND], work->count * sizeof *values);
    if (is_normal(op)) {
        fill_normals(op, work, values);
        return;
    }
    float largest = NB_MAX(op->statistics.high, -op->statistics.low);
    differentiate(op, work, inputs, values);
    for (int axis = 0; largest > 0 && axis < 3; axis++, values += NB_BRICK_FLOATS)
        work->rows->divide(values, work->count, largest);
}

const nb_op_type nb_op_vector = {"vector",       NB_NEIGHBOURS, keys,         sizeof(settings),   .settle = settle,
                                 .lower = lower, .channels = 4, .cost = cost, .prepare = prepare, .fill = fill};
