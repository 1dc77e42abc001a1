/* The colour ramp of a preset: linear between stops, and flat before the first and after the last. */
#include "ops/colors.h"

#include "ops/math.h"
#include "ops/operations.h"
#include "volume/recode.h"

static nb_ramp_function *const kernels[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_ramp_kernel)};

static const nb_key keys[] = {
    {"colors", NB_IN_VOLUME, NB_VALUE_COLORS, 0, "Colours", "A ramp that turns the grey into colours, with alpha.",
     .example = "[[0, \"#060c18\"], [0.7, \"#3aa6ff\"], [1, \"#ffffff\"]]", .range = NB_FROM_TO(0, 1)},
    {"intensity", NB_IN_VOLUME, NB_VALUE_FIELD, NB_INTENSITY_OPERAND, "Intensity",
     "Multiplies the light. Above 1 it glows, in a float texture.", .example = "4", .range = NB_NOT_NEGATIVE,
     .slider = NB_LINEAR(0, 16), .is_unclamped = true, .needs = "colors"},
    {0},
};

static bool settle(nb_node *node, nb_volume_spec *volume, nb_problem *problem) {
    (void)problem;
    if (node->operands[NB_INTENSITY_OPERAND].field && volume->format.channels == 0)
        volume->format = nb_voxel_format_for(NB_FLOAT16, 4);
    volume->channels = 4;
    volume->content = NB_HOLDS_COLOR;
    return true;
}

static nb_op *lower(const nb_site *site) {
    const float brightest = 65504; /* that a half can hold */
    nb_op *field = site->graph->fields[0] = nb_lower_operand(site, 0, 0);
    nb_term light =
        NB_MATH(site, CLAMP, nb_operand_term(site, NB_INTENSITY_OPERAND, 1), NB_NUMBER(0), NB_NUMBER(brightest));
    nb_op *intensity = light.op || light.number != 1 ? nb_op_of(site, light) : NULL;
    nb_op *op = NB_ADD_NODE(site, field, intensity, NULL, nb_lower_alpha(site));
    return nb_bounded(op, 0, light.op || light.number > 1 ? brightest : 1);
}

static size_t segment_count(const nb_color_stops *colors) {
    size_t count = 1;
    while (count <= colors->count)
        count *= 2;
    return count;
}

static nb_op_cost cost(const nb_op *op) {
    size_t stride = NB_MAX(segment_count(op->settings), NB_RAMP_LEAST_STRIDE);
    return (nb_op_cost){.work = 1, .memory = sizeof(nb_ramp) + stride * sizeof(float[NB_RAMP_TABLES])};
}

static void set_segment(nb_ramp *ramp, const struct nb_color_stop *stops, size_t count, size_t passed) {
    const struct nb_color_stop *before = &stops[NB_MIN(NB_MAX(passed, 1), count) - 1],
                               *after = &stops[NB_MIN(passed, count - 1)];
    float *column = ramp->tables + passed, start = (float)before->position, span = (float)after->position - start;
    column[NB_RAMP_END * ramp->stride] = passed < count ? (float)after->position : FLT_MAX;
    column[NB_RAMP_START * ramp->stride] = start;
    column[NB_RAMP_PER_VALUE * ramp->stride] = span >= FLT_MIN ? 1 / span : 0;
    for (size_t channel = 0; channel < 4; channel++) {
        float color = (float)before->rgba[channel] / 255;
        column[(NB_RAMP_COLOR + channel) * ramp->stride] = color;
        column[(NB_RAMP_RISE + channel) * ramp->stride] = (float)after->rgba[channel] / 255 - color;
    }
}

static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    (void)reduction;
    const nb_color_stops *colors = op->settings;
    nb_ramp *ramp = op->state = nb_host_allocate(op->graph->host, cost(op).memory, 1, error);
    if (!ramp)
        return false;
    ramp->segments = (int32_t)segment_count(colors);
    ramp->stride = NB_MAX(segment_count(colors), NB_RAMP_LEAST_STRIDE);
    for (size_t passed = 0; passed < ramp->stride; passed++)
        set_segment(ramp, colors->stops, (size_t)colors->count, passed);
    return true;
}

static void multiply(nb_isa isa, float *values, const float *factors, size_t count) {
    nb_math_kernel_for(isa)(NB_MULTIPLY, (const float *const[3]){values, factors}, (const float[3]){0}, count, values);
}

static void brighten(nb_isa isa, float *values, const float *intensity, size_t count) {
    const nb_volume_spec srgb = {.channels = 3, .content = NB_HOLDS_COLOR};
    const nb_volume_spec light = {.channels = 3, .content = NB_HOLDS_COLOR, .is_decoded = true};
    float *const planes[] = {values, values + NB_BRICK_FLOATS, values + 2 * NB_BRICK_FLOATS};
    nb_recode(isa, &srgb, &light, (const float *const *)planes, count, planes);
    for (size_t channel = 0; channel < 3; channel++)
        multiply(isa, planes[channel], intensity, count);
    nb_recode(isa, &light, &srgb, (const float *const *)planes, count, planes);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    const float *bounds = op->inputs[0]->bounds;
    /* Values beyond the ramp's ends are counted, for the warning. */
    for (size_t at = 0; work->statistics && (bounds[0] < 0 || bounds[1] > 1) && at < work->count;
         at += NB_BRICK_WIDTH) {
        _Alignas(64) float clamped[NB_BRICK_WIDTH];
        work->rows->measure_clamping(inputs[0] + at, work->brick.count, work->statistics, clamped);
    }
    kernels[op->graph->host->isa](op->state, inputs[0], work->count, values);
    if (inputs[NB_INTENSITY_OPERAND])
        brighten(op->graph->host->isa, values, inputs[NB_INTENSITY_OPERAND], work->count);
    if (inputs[NB_ALPHA_OPERAND])
        multiply(op->graph->host->isa, values + 3 * NB_BRICK_FLOATS, inputs[NB_ALPHA_OPERAND], work->count);
}

const nb_op_type nb_op_colors = {"colors",
                                 NB_POINTWISE,
                                 keys,
                                 sizeof(nb_color_stops),
                                 .settle = settle,
                                 .lower = lower,
                                 .channels = 4,
                                 .cost = cost,
                                 .prepare = prepare,
                                 .fill = fill,
                                 .clipping_advice = "\"colors\" ends at 0 and 1, so keep \"range\" between those"};
