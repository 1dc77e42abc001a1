/* A number, clamped as every field is. */
#include "ops/operations.h"

bool nb_is_constant(const nb_field *field, double *number) {
    bool is_constant = field && field->last->type == &nb_op_constant;
    *number = is_constant ? *(const double *)field->last->settings : *number;
    return is_constant;
}

nb_op *nb_add_constant(const nb_site *site, float value) {
    nb_op *op = NB_ADD_OP(site, &nb_op_constant, value, NULL);
    op->axes = 0;
    return nb_bounded(op, NB_MIN(value, 0), NB_MAX(value, 1));
}

static nb_op *lower(const nb_site *site) {
    double number = *(const double *)site->node->settings;
    return nb_add_constant(site, number > 0 ? (float)NB_MIN(number, 1) : 0);
}

/* No work means that each reader may fill it for itself. */
static nb_op_cost cost(const nb_op *op) {
    (void)op;
    return (nb_op_cost){.work = 0};
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)inputs;
    work->rows->fill(values, work->count, *(const float *)op->settings);
}

static void check_settings(const nb_instance *instance, nb_diagnostics *list) {
    if (fabs(*(const double *)instance->site.node->settings - 0.5) > NB_CLIPS_PAST)
        nb_warn(list, instance->site.field->place, NB_WARN_CLIPPING,
                "100.0%% of the voxels were clamped; use a number from 0 to 1");
}

const nb_op_type nb_op_constant = {"constant",
                                   .settings_size = sizeof(double),
                                   .lower = lower,
                                   .cost = cost,
                                   .fill = fill,
                                   .error_bound = nb_error_of_input,
                                   .check_settings = check_settings};
