/* One field over another, as layers in an image editor. A constant opacity is a setting and not an input. */
#include "ops/operations.h"

enum { BASE, TOP, OPACITY };

typedef struct {
    nb_blend_mode mode;
    float opacity;
    int clamps; /* an int leaves no padding */
} settings;

const nb_choice nb_blend_modes[] = {
    {"normal", NB_BLEND_NORMAL, "the top; an even mix unless opacity is given"},
    {"multiply", NB_BLEND_MULTIPLY, "base times top: darkens"},
    {"screen", NB_BLEND_SCREEN, "1 - (1 - base)(1 - top): lightens"},
    {"negative-multiply", NB_BLEND_SCREEN, NULL},
    {"overlay", NB_BLEND_OVERLAY, "multiplies where the base is dark and screens where it is light"},
    {"add", NB_BLEND_ADD, "base + top"},
    {"subtract", NB_BLEND_SUBTRACT, "base - top"},
    {"darken", NB_BLEND_DARKEN, "the darker of the two"},
    {"lighten", NB_BLEND_LIGHTEN, "the lighter of the two"},
    {"difference", NB_BLEND_DIFFERENCE, "abs(base - top)"},
    {"divide", NB_BLEND_DIVIDE, "base / top, at most 1, and 1 where the top is 0"},
    {0},
};

static const nb_key keys[] = {
    {"blend", NB_IN_BLEND | NB_IN_LAYER, NB_VALUE_CHOICE, 0, "Blend", "How the top layer changes what lies under it.",
     .choices = nb_blend_modes, .required = true, .is_kind = true},
    {"base", NB_IN_BLEND, NB_VALUE_FIELD, BASE, "Base", "The lower layer.", .required = true},
    {"top", NB_IN_BLEND | NB_IN_LAYER, NB_VALUE_FIELD, TOP, "Top", "The upper layer.", .required = true},
    {"opacity", NB_IN_BLEND | NB_IN_LAYER, NB_VALUE_FIELD, OPACITY, "Opacity",
     "How much of the layer shows. A field makes it a mask. It is 1 by default, and 0.5 for normal.", .example = "0.7",
     .range = NB_FROM_TO(0, 1)},
    {0},
};

/* A layer lies over the picture so far. */
static bool settle(nb_node *node, nb_volume_spec *volume, nb_problem *problem) {
    (void)volume, (void)problem;
    node->operands[BASE].field = node->operands[BASE].key ? node->operands[BASE].field : &nb_so_far;
    return true;
}

static nb_op *lower(const nb_site *site) {
    nb_blend_mode mode = *(const nb_blend_mode *)site->node->settings;
    double opacity = mode == NB_BLEND_NORMAL ? 0.5 : 1;
    bool is_even = nb_is_constant(site->node->operands[OPACITY].field, &opacity);
    settings own = {mode, (float)opacity, !site->field->is_unclamped};
    nb_op *base = nb_lower_operand(site, BASE, 0), *top = nb_lower_operand(site, TOP, 0);
    nb_op *op = NB_ADD_OP(site, &nb_op_blend, own, base, top, is_even ? NULL : nb_lower_operand(site, OPACITY, 0));
    op->clips_on_purpose = mode == NB_BLEND_ADD || mode == NB_BLEND_SUBTRACT;
    return op->clips_on_purpose || !own.clamps ? nb_bounded(op, -FLT_MAX, FLT_MAX) : op;
}

nb_op *nb_add_blend(const nb_site *site, nb_blend_mode mode, nb_op *base, nb_op *top, nb_op *opacity) {
    settings own = {mode, 1, true};
    nb_op *op = NB_ADD_OP(site, &nb_op_blend, own, base, top, opacity);
    return mode == NB_BLEND_ADD || mode == NB_BLEND_SUBTRACT ? nb_bounded(op, -FLT_MAX, FLT_MAX) : op;
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    const settings *own = op->settings;
    bool clamps = own->clamps && !(nb_is_clamped(op->inputs[BASE]) && nb_is_clamped(op->inputs[TOP]));
    work->rows->blend(own->mode, clamps, inputs[BASE], inputs[TOP], inputs[OPACITY], own->opacity, work->count, values);
}

static double error_bound(const nb_op *op, const nb_blocks *blocks) {
    nb_blend_mode mode = ((const settings *)op->settings)->mode;
    double layers = blocks->inputs[BASE] + blocks->inputs[TOP];
    return mode == NB_BLEND_DIVIDE ? HUGE_VAL
                                   : (mode == NB_BLEND_OVERLAY ? 2 * layers : layers) + blocks->inputs[OPACITY];
}

const nb_op_type nb_op_blend = {"blend",          NB_POINTWISE,   keys,         sizeof(nb_blend_mode),
                                .settle = settle, .lower = lower, .fill = fill, .error_bound = error_bound,
                                .layers = 2};
