#include "ops/math.h"

#include "ops/operations.h"
#include "runtime/lattice.h"

#include <assert.h>

typedef struct {
    nb_function function;
    float constants[3];
} settings;

static nb_op_cost cost(const nb_op *op) {
    nb_function function = ((const settings *)op->settings)->function;
    return (nb_op_cost){.work = function >= NB_POW ? 0.6 : function >= NB_SQRT ? 0.25 : 0.06};
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    const settings *own = op->settings;
    nb_math_kernel_for(op->graph->host->isa)(own->function, inputs, own->constants, work->count, values);
}

static const nb_op_type arithmetic = {"formula", .cost = cost, .fill = fill};

static void fill_coordinate(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)inputs;
    int axis = *(const int *)op->settings;
    uint32_t lanes[2][NB_BRICK_WIDTH];
    if (axis < 2) {
        nb_brick_lanes(&work->brick, op->size.side[0], lanes[0], lanes[1]);
        float start = (float)(op->origin[axis] + 0.5), side = (float)nb_volume_sides(op->graph)[axis];
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++)
            values[lane] = ((float)(int32_t)lanes[axis][lane] + start) / side;
        work->rows->repeat(values, work->count);
    }
    for (uint32_t z = 0; axis >= 2 && z < work->brick.depth; z++, values += NB_BRICK_WIDTH)
        work->rows->fill(values, NB_BRICK_WIDTH,
                         (float)(nb_slice_time(op, work->brick.z + z) + (axis == 2 ? 0.5 / op->size.side[2] : 0)));
}

static const nb_op_type coordinate = {"coordinate", .fill = fill_coordinate};

nb_op *nb_grid_coordinate(const nb_site *site, int axis) {
    nb_op *op = NB_ADD_OP(site, &coordinate, axis, NULL);
    op->axes = 1u << NB_MIN(axis, 2);
    op->growth[NB_MIN(axis, 2)] = 1;
    return nb_bounded(op, -FLT_MAX, FLT_MAX);
}

nb_op *nb_op_of(const nb_site *site, nb_term term) {
    return term.op ? term.op : nb_add_constant(site, nb_narrow(term.number));
}

nb_term nb_operand_term(const nb_site *site, int index, double otherwise) {
    const nb_field *field = site->node->operands[index].field;
    return !field || nb_is_constant(field, &otherwise) ? NB_NUMBER(otherwise) : NB_OP(nb_lower_operand(site, index, 0));
}

/* The four operators keep a double's places, since their result may be a size or a frequency. */
static double fold(nb_function function, const nb_term *terms, const float constants[3]) {
    double a = terms[0].number, b = terms[1].number;
    if (function <= NB_DIVIDE) {
        double results[] = {a + b, a - b, a * b, b != 0 ? a / b : 0};
        return isfinite(results[function]) ? results[function] : 0;
    }
    float row[NB_BRICK_WIDTH];
    nb_math_kernel_for(NB_ISA_BASELINE)(function, (const float *const[3]){0}, constants, NB_BRICK_WIDTH, row);
    return row[0];
}

bool nb_is_whole(double number) {
    return fabs(number) < 1e9 && fabs(number - (double)nb_floor(number + 0.5)) < 1e-5;
}

/* Tells the seam warning that "fract(4 * x)" repeats, which no look at the border could. */
static double growth_of(nb_function function, const nb_term *terms, int axis) {
    double a = terms[0].op ? terms[0].op->growth[axis] : 0, b = terms[1].op ? terms[1].op->growth[axis] : 0;
    double c = terms[2].op ? terms[2].op->growth[axis] : 0, by = terms[1].op ? 0 : terms[1].number;
    if (function == NB_ADD || function == NB_SUBTRACT)
        return function == NB_ADD ? a + b : a - b;
    if (function == NB_MULTIPLY && (!terms[0].op || !terms[1].op))
        return terms[0].op ? a * by : b * terms[0].number;
    if (by != 0 && (function == NB_DIVIDE || (function == NB_MOD && nb_is_whole(a / by))))
        return function == NB_MOD ? 0 : a / by;
    if ((function == NB_FLOOR || function == NB_FRACT || function == NB_SINE || function == NB_COSINE) &&
        nb_is_whole(a))
        return function == NB_FLOOR ? a : 0;
    return fabs(a) + fabs(b) + fabs(c) < 1e-5 ? 0 : NAN;
}

/* Squaring is exact where the series is only close, and it is quicker. */
static nb_term whole_power(const nb_site *site, nb_term base, int exponent) {
    nb_term half = exponent > 1 ? whole_power(site, base, exponent / 2) : NB_NUMBER(1);
    return NB_MATH(site, MULTIPLY, NB_MATH(site, MULTIPLY, half, half), exponent % 2 ? base : NB_NUMBER(1));
}

static bool is_number(nb_term term, double number) {
    return !term.op && term.number == number;
}

nb_term nb_math(const nb_site *site, nb_function function, const nb_term arguments[3]) {
    const nb_term a = arguments[0], b = arguments[1], c = arguments[2];
    settings own = {function, {nb_narrow(a.number), nb_narrow(b.number), nb_narrow(c.number)}};
    if (function == NB_POW && !b.op && b.number >= 1 && b.number <= 64 && b.number == (int)b.number)
        return whole_power(site, a, (int)b.number);
    if (!a.op && !b.op && !c.op)
        return NB_NUMBER(fold(function, arguments, own.constants));
    double neutral = function == NB_MULTIPLY || function == NB_DIVIDE;
    if (function <= NB_DIVIDE && is_number(b, neutral))
        return a;
    if ((function == NB_ADD || function == NB_MULTIPLY) && is_number(a, neutral))
        return b;
    if (function == NB_MULTIPLY && (is_number(a, 0) || is_number(b, 0)))
        return NB_NUMBER(0);
    nb_op *op = NB_ADD_OP(site, &arithmetic, own, a.op, b.op, c.op);
    for (int axis = 0; axis < 3; axis++)
        op->growth[axis] = growth_of(function, arguments, axis);
    return NB_OP(nb_bounded(op, -FLT_MAX, FLT_MAX));
}

bool nb_is_linear_in_z(const nb_op *op, double *slope, double *start) {
    enum { MOST_STEPS = 32 };
    *slope = 1;
    *start = 0;
    for (int step = 0; op->type == &arithmetic && step < MOST_STEPS; step++) {
        const settings *own = op->settings;
        double number = own->constants[op->inputs[0] != NULL];
        bool is_sum = own->function == NB_ADD || own->function == NB_SUBTRACT;
        if (own->function > NB_DIVIDE ||
            (op->inputs[1] && (op->inputs[0] || own->function == NB_SUBTRACT || own->function == NB_DIVIDE)))
            return false;
        *start += is_sum ? *slope * (own->function == NB_ADD ? number : -number) : 0;
        *slope *= is_sum ? 1 : own->function == NB_MULTIPLY ? number : number != 0 ? 1 / number : 0;
        op = op->inputs[!op->inputs[0]];
        assert(op);
    }
    *start += *slope * op->origin[2] / op->size.side[2];
    return op->type == &coordinate && *(const int *)op->settings == 2;
}
