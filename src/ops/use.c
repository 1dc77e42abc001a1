/* The sources that only pass a field on: a named one, and the picture before a step. */
#include "ops/operations.h"

static const nb_key keys[] = {
    {"use", NB_IN_USE, NB_VALUE_FIELD_NAME, 0, "Use", "The field from `fields` to start from.", .is_kind = true},
    {0},
};

/* A named field stands in no step, so it is the same for all that use it. */
static nb_op *lower(const nb_site *site) {
    nb_site outside = *site;
    outside.step = NULL;
    return nb_lower_operand(&outside, 0, 0);
}

const nb_op_type nb_op_use = {"use", NB_POINTWISE, keys, .lower = lower};
const nb_op_type nb_op_so_far = {"step", .lower = nb_lower_so_far};

static const nb_node so_far = {.type = &nb_op_so_far};
const nb_field nb_so_far = {.source = &so_far, .last = &so_far, .is_part = true};
