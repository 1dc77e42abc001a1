/* Shows the field at the place that two or three other fields give. */
#include "ops/operations.h"
#include "ops/points.h"

static const nb_key keys[] = {
    {"at", NB_ADJUSTS, NB_VALUE_FIELD_LIST, 0, "At",
     "Shows what lies at another place. This shears, mirrors or repeats.", .example = "[\"x + y\", \"y\"]",
     .slider = NB_LINEAR(0, 1), .items = "x, y, z", .least_items = 2, .most_items = 3, .is_unclamped = true},
    {0},
};

static nb_op *lower(const nb_site *site) {
    nb_points points = nb_points_of(site);
    for (int axis = 0; axis < 3 && site->node->operands[axis].field; axis++) {
        nb_term place = nb_operand_term(site, axis, 0);
        points.along[axis] = place.op == points.along[axis].op ? place : nb_wrapped(site, axis, place);
    }
    return nb_lower_input_at(site, &points);
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    return nb_points_wrap(instance, axis) ? NULL
                                          : "\"at\" tiles only if it moves by whole widths from border to border";
}

const nb_op_type nb_op_at = {"at", NB_MOVES_SPACE, keys, .lower = lower, .seam_cause = seam_cause};
