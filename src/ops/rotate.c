/* Turns the field about its centre. */
#include "ops/operations.h"
#include "ops/points.h"

static const nb_key keys[] = {
    {"rotate", NB_ADJUSTS, NB_VALUE_FIELD_LIST, 0, "Rotate",
     "Turns the picture clockwise about its centre, in degrees. With 360 * t it spins.", .fallback = "0",
     .example = "90", .slider = NB_WHOLE_STEPS(-180, 180), .items = "x, y, z", .least_items = 2, .most_items = 3,
     .takes_one = true, .is_unclamped = true},
    {0},
};

/* The picture turns about x first, so the points turn back about z first. */
static nb_op *lower(const nb_site *site) {
    nb_points points = {0};
    bool is_list = site->node->operands[1].field, is_centred[3] = {false};
    for (int axis = 2; axis >= (is_list ? 0 : 2); axis--) {
        nb_term degrees = nb_operand_term(site, is_list ? axis : 0, 0);
        if (!degrees.op && degrees.number == 0)
            continue;
        points = is_centred[0] || is_centred[1] ? points : nb_points_of(site);
        for (int other = 0; other < 3; other++) {
            if (other != axis && !is_centred[other])
                points.along[other] = NB_MATH(site, SUBTRACT, points.along[other], NB_NUMBER(0.5));
            is_centred[other] |= other != axis;
        }
        nb_turn(site, &points.along[(axis + 1) % 3], &points.along[(axis + 2) % 3], degrees);
    }
    for (int axis = 0; axis < 3; axis++)
        points.along[axis] = NB_MATH(site, ADD, points.along[axis], NB_NUMBER(is_centred[axis] ? 0.5 : 0));
    return is_centred[0] || is_centred[1] ? nb_lower_input_at(site, &points) : nb_lower_input(site);
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    return nb_points_wrap(instance, axis) ? NULL
           : axis == 2                    ? "only whole turns of \"rotate\" come back to the start"
                       : "\"rotate\" tiles only by quarter turns; shear with \"at\", or fade it out with a mask";
}

const nb_op_type nb_op_rotate = {"rotate", NB_MOVES_SPACE, keys, .lower = lower, .seam_cause = seam_cause};
