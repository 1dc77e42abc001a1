/* Enlarges the field about its centre. */
#include "ops/operations.h"
#include "ops/points.h"

static const nb_key keys[] = {
    {"zoom", NB_ADJUSTS, NB_VALUE_FIELD_LIST, 0, "Zoom",
     "Enlarges the picture about its centre. With 0.2 + t it grows.", .fallback = "1", .example = "[2, 2]",
     .range = NB_POSITIVE, .slider = NB_LOGARITHMIC(0.125, 8), .items = "x, y, z", .least_items = 2, .most_items = 3,
     .takes_one = true, .is_unclamped = true},
    {0},
};

/* A zoom of 0 leaves nothing of the picture, where dividing by it would show the centre everywhere. */
static nb_op *lower(const nb_site *site) {
    nb_term factors[3];
    bool moves = false;
    for (int axis = 0; axis < 3; axis++) {
        factors[axis] = nb_operand_term(site, site->node->operands[1].field ? axis : 0, 1);
        moves |= factors[axis].op || factors[axis].number != 1;
    }
    if (!moves)
        return nb_lower_input(site);
    nb_points points = nb_points_of(site);
    for (int axis = 0; axis < 3; axis++) {
        if (!factors[axis].op && factors[axis].number == 1)
            continue;
        nb_term shrink = NB_MATH(site, DIVIDE, NB_NUMBER(1), NB_MATH(site, MAX, factors[axis], NB_NUMBER(1e-6)));
        nb_term from_center = NB_MATH(site, SUBTRACT, points.along[axis], NB_NUMBER(0.5));
        points.along[axis] = NB_MATH(site, ADD, NB_MATH(site, MULTIPLY, from_center, shrink), NB_NUMBER(0.5));
    }
    return nb_lower_input_at(site, &points);
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    return nb_points_wrap(instance, axis)
               ? NULL
               : "the border cuts what \"zoom\" shows; fade it out with a mask, or zoom [x, y] alone";
}

const nb_op_type nb_op_zoom = {"zoom", NB_MOVES_SPACE, keys, .lower = lower, .seam_cause = seam_cause};
