#include "job/lost_values.h"

#include "base/path.h"
#include "ops/operations.h"

#include <float.h>
#include <math.h>

/* From the second on, a float rounds to an infinite half. */
static const float LARGEST_HALF = 65504, HALF_OVERFLOW = 65520;

typedef enum { KEPT, CLAMPED, OVERFLOWS, MERGED } loss;

static uint16_t half_of(float value) {
    uint16_t bits;
    nb_encode_voxels(NB_ISA_BASELINE, &(nb_encoding){.format = {NB_FLOAT16, 1}, .channels = 1},
                     (const float *const[]){&value}, 1, &bits);
    return bits == 0x8000 ? 0 : bits; /* -0 is 0 */
}

/* A value that would round to 0 or 1 in any case is not lost. */
static loss loss_in(nb_sample_type type, const nb_volume_spec *spec, nb_bounds values) {
    if (type == NB_FLOAT32 || values.low > values.high)
        return KEPT;
    if (nb_is_signed(spec) && type != NB_FLOAT16)
        values = (nb_bounds){0.5f + 0.5f * values.low, 0.5f + 0.5f * values.high};
    float half_step = type == NB_UNORM8 ? 0.5f / UINT8_MAX : 0.5f / UINT16_MAX;
    if (type != NB_FLOAT16)
        return values.low < -half_step || values.high > 1 + half_step ? CLAMPED : KEPT;
    if (values.low <= -HALF_OVERFLOW || values.high >= HALF_OVERFLOW)
        return OVERFLOWS;
    return values.low < values.high && half_of(values.low) == half_of(values.high) ? MERGED : KEPT;
}

static const nb_job_input *origin_of(const nb_job_input *input) {
    return input->kind == NB_INPUT_RESAMPLED ? input->sources : input;
}

static nb_bounds possible_bounds(const nb_job_input *input) {
    const nb_checked_preset *preset = nb_input_preset(origin_of(input));
    nb_sample_type type = input->spec.format.type;
    float most = type == NB_FLOAT16 ? LARGEST_HALF : FLT_MAX;
    return preset ? preset->bounds : nb_sample_is_float(type) ? (nb_bounds){-most, most} : (nb_bounds){0, 1};
}

bool nb_may_lose_values(const nb_job_input *input, const nb_output_plan *outputs) {
    for (size_t i = 0; i < outputs->count; i++)
        if (!outputs->items[i].options.motion && loss_in(nb_output_format(&outputs->items[i], &input->spec).type,
                                                         &input->spec, possible_bounds(input)) != KEPT)
            return true;
    return false;
}

static const char *other_remedy(const nb_job_input *input, loss kind, nb_bounds values) {
    const nb_checked_preset *preset = nb_input_preset(origin_of(input));
    if (preset && !preset->recipe.is_combine)
        return preset->recipe.root->source->type == &nb_op_vector ? ", or leave out \"content\""
                                                                  : ", or change the preset's \"range\"";
    bool may_be_vector =
        kind == CLAMPED && input->spec.channels > 1 && values.low < 0 && input->spec.content == NB_HOLDS_DATA;
    return may_be_vector ? "; if these are vectors, give --content vector, which stores 0.5 + 0.5 v" : "";
}

void nb_warn_of_lost_values(const nb_job_input *input, const nb_output_plan *outputs, nb_bounds measured,
                            nb_diagnostics *diagnostics) {
    const char *const fates[] = {[CLAMPED] = nb_is_signed(&input->spec) ? "its format cuts them off at -1 and 1"
                                                                        : "its format cuts them off at 0 and 1",
                                 [OVERFLOWS] = "half floats are infinite beyond 65504",
                                 [MERGED] = "all of them become the same half float"};
    bool needs_floats = loss_in(NB_FLOAT16, &input->spec, measured) != KEPT;
    for (const nb_output *output = outputs->items; output < outputs->items + outputs->count; output++) {
        nb_voxel_format format = nb_output_format(output, &input->spec);
        loss kind = loss_in(format.type, &input->spec, measured);
        if (kind == KEPT || output->options.motion)
            continue;
        nb_voxel_format better = {needs_floats ? NB_FLOAT32 : NB_FLOAT16, format.channels};
        int digits = kind == MERGED ? 8 : 5;
        nb_warn(diagnostics, output->place.file ? output->place : input->place, NB_WARN_LOST_VALUES,
                "%s: the values run from %s to %s, and %s; write %s%s%s", output->name,
                nb_decimal_of(measured.low, digits).text, nb_decimal_of(measured.high, digits).text, fates[kind],
                nb_voxel_format_name(better),
                nb_path_has_extension(output->name, ".png") ? " to a .ktx2 or a .dds" : "",
                other_remedy(input, kind, measured));
    }
}
