/* One field over another, as layers in an image editor. A constant opacity is a setting and not an input. */
#include "graph/op.h"

#include <math.h>

enum { BASE, TOP, OPACITY };

typedef struct {
    nb_blend_mode mode;
    float opacity;
    int clamps; /* an int leaves no padding */
} settings;

static bool configure(nb_op *op, const nb_field *field) {
    if (field->kind != NB_FIELD_BLEND)
        return false;
    const nb_field *opacity = field->blend.opacity;
    settings *own = op->settings;
    *own = (settings){field->blend.mode, field->blend.mode == NB_BLEND_NORMAL ? 0.5f : 1.0f, !field->is_unclamped};
    if (!own->clamps || own->mode == NB_BLEND_ADD || own->mode == NB_BLEND_SUBTRACT)
        nb_op_unbound(op);
    if (opacity && opacity->kind == NB_FIELD_CONSTANT) {
        own->opacity = (float)opacity->constant;
        op->unused_operands = 1u << OPACITY;
    }
    return true;
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    const settings *own = op->settings;
    work->rows->blend(own->mode, own->clamps, inputs[BASE], inputs[TOP], inputs[OPACITY], own->opacity, work->count,
                      values);
}

static double slack(const nb_op *op, const double inputs[]) {
    nb_blend_mode mode = ((const settings *)op->settings)->mode;
    double layers = inputs[BASE] + inputs[TOP];
    return mode == NB_BLEND_DIVIDE ? HUGE_VAL : (mode == NB_BLEND_OVERLAY ? 2 * layers : layers) + inputs[OPACITY];
}

const nb_op_type nb_op_blend = {
    .name = "blend",
    .operands = {{"base", offsetof(nb_field, blend.base), 0},
                 {"top", offsetof(nb_field, blend.top), 0},
                 {"opacity", offsetof(nb_field, blend.opacity), 0}},
    .settings_size = sizeof(settings),
    .configure = configure,
    .fill = fill,
    .slack = slack,
};
