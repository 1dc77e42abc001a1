/* Maps black and white to 0 and 1, and clamps. Either may be a field. */
#include "ops/operations.h"

static const nb_key keys[] = {
    {"levels", NB_ADJUSTS, NB_VALUE_FIELD_LIST, 0, "Levels",
     "Raises the contrast: these two greys become black and white. Each may be a field.", .fallback = "[0, 1]",
     .example = "[0.3, 0.7]", .slider = NB_LINEAR(0, 1), .items = "black, white", .least_items = 2, .most_items = 2},
    {0},
};

/* Bit n of the result says that end n is a number. */
static int find_ends(const nb_node *node, double ends[2]) {
    ends[0] = 0;
    ends[1] = 1;
    return nb_is_constant(node->operands[0].field, &ends[0]) | nb_is_constant(node->operands[1].field, &ends[1]) << 1;
}

static bool settle(nb_node *node, nb_volume_spec *volume, nb_problem *problem) {
    (void)volume;
    double ends[2];
    return find_ends(node, ends) != 3 || ends[0] < ends[1] ||
           NB_PROBLEM(problem, NULL, "black (%s) must be below white (%s); \"invert\" turns a field over",
                      nb_decimal_of(ends[0], 15).text, nb_decimal_of(ends[1], 15).text);
}

static nb_op *lower(const nb_site *site) {
    double ends[2];
    int numbers = find_ends(site->node, ends);
    nb_op *input = nb_lower_input(site), *black = numbers & 1 ? NULL : nb_lower_operand(site, 0, 0);
    nb_op *white = numbers & 2 ? NULL : nb_lower_operand(site, 1, 0);
    float own[2] = {nb_narrow(ends[0]), nb_narrow(ends[1])};
    return numbers == 3 && ends[0] == 0 && ends[1] == 1 ? input
                                                        : NB_ADD_OP(site, &nb_op_levels, own, input, black, white);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    const float *ends = op->settings;
    if (inputs[1] || inputs[2])
        work->rows->remap(inputs[0], work->count, inputs + 1, ends, values);
    else
        work->rows->stretch(inputs[0], work->count, ends[0], ends[1], values);
}

static double error_bound(const nb_op *op, const nb_blocks *blocks) {
    const float *ends = op->settings;
    return op->inputs[1] || op->inputs[2] ? HUGE_VAL : blocks->inputs[0] / fabs((double)ends[1] - ends[0]);
}

const nb_op_type nb_op_levels = {
    "levels", NB_POINTWISE, keys, .settle = settle, .lower = lower, .fill = fill, .error_bound = error_bound};
