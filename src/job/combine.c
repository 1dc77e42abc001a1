#include "job/combine.h"

#include "base/checked.h"
#include "job/sweep.h"
#include "volume/recode.h"

#include <math.h>

typedef struct {
    nb_field field;
    nb_node source, clamp;
    union {
        double constant;
        nb_file_def file;
    };
} plain_field;

typedef struct {
    nb_recipe recipe;
    nb_input inputs[2];
    plain_field root, blends[NB_MAX_CHANNELS], layers[NB_MAX_CHANNELS][2], opacity;
} blend_recipe;

/* An input with scale `fit` takes the other's size. If both have it, the larger wins. */
static nb_extent larger_size(const nb_job_input inputs[2], const nb_scale scales[2]) {
    nb_extent size = {{1, 1, 1}};
    for (int i = 0; i < 2; i++) {
        if (scales[i].fit && !scales[1 - i].fit)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            double side = round(inputs[i].spec.size.side[axis] * (scales[i].fit ? 1 : scales[i].factor[axis]));
            size.side[axis] = NB_MAX(size.side[axis], (uint32_t)NB_MIN(side, UINT32_MAX));
        }
    }
    return size;
}

/* A layer without alpha is opaque or a mask, which is the same with and without premultiplying. */
static bool is_blend_premultiplied(const nb_volume_spec *base, const nb_volume_spec *top) {
    return (base->is_premultiplied || top->is_premultiplied) && (base->is_premultiplied || base->channels < 4) &&
           (top->is_premultiplied || top->channels < 4);
}

static bool is_mask(const nb_volume_spec *layer) {
    return layer->content == NB_HOLDS_DATA && layer->channels == 1;
}

/* A mask leaves a colour a colour, and it can fade a vector. */
static nb_content_type content_of_blend(const nb_volume_spec *base, const nb_volume_spec *top, nb_blend_mode mode) {
    nb_content_type other = is_mask(base) ? top->content : is_mask(top) ? base->content : NB_HOLDS_DATA;
    if (other == NB_HOLDS_COLOR || (other >= NB_HOLDS_VECTOR && mode == NB_BLEND_MULTIPLY))
        return other;
    return base->content == top->content ? base->content : NB_HOLDS_DATA;
}

/* The other modes are defined between black and white only. */
static bool has_signed_meaning(nb_blend_mode mode) {
    return mode != NB_BLEND_SCREEN && mode != NB_BLEND_OVERLAY && mode != NB_BLEND_DIVIDE;
}

static bool describe_blend(nb_job_input *blend, const nb_combine_def *def, nb_error *error) {
    const nb_volume_spec *base = &blend->sources[0].spec, *top = &blend->sources[1].spec;
    int fewer = NB_MIN(base->channels, top->channels), channels = NB_MAX(base->channels, top->channels);
    if (fewer == 2 && channels != 2)
        return nb_fail(error, NB_INVALID,
                       "%s has %d channels and %s has %d; they must match, or one input must have a single channel",
                       blend->sources[0].path, base->channels, blend->sources[1].path, top->channels);
    blend->spec = (nb_volume_spec){
        .size = def->size.side[0] ? def->size : larger_size(blend->sources, def->scales),
        .channels = channels,
        .format = nb_voxel_format_for(NB_MAX(base->format.type, top->format.type),
                                      NB_MAX(base->format.channels, top->format.channels)),
        .content = content_of_blend(base, top, def->mode),
        .is_premultiplied = is_blend_premultiplied(base, top),
        .rows = base->rows == top->rows ? base->rows : NB_ROWS_DOWN,
    };
    nb_volume_spec *spec = &blend->spec;
    if (spec->content == NB_HOLDS_COLOR)
        spec->is_decoded = (base->is_decoded || is_mask(base)) && (top->is_decoded || is_mask(top));
    else
        spec->is_decoded = nb_is_direction(spec) && has_signed_meaning(def->mode);
    for (int axis = 0; axis < 3; axis++) {
        spec->tile[axis] = base->tile[axis] && top->tile[axis];
        spec->tile_is_guessed[axis] = spec->tile[axis] && (base->tile_is_guessed[axis] || top->tile_is_guessed[axis]);
    }
    if (nb_extent_check(blend->spec.size, error))
        return true;
    nb_error_prefix(error, "the scaled inputs are too large");
    return false;
}

static bool is_scaled(const nb_job_input *layer, nb_scale scale, nb_extent size) {
    return scale.fit ? !nb_extent_equal(layer->spec.size, size)
                     : scale.factor[0] != 1 || scale.factor[1] != 1 || scale.factor[2] != 1;
}

/* Brings a layer into the blend's form. In a blend of data, it counts as its file would store it. A `file` field
 * scales each channel by itself, which is wrong for a colour or a normal, so those are scaled here. */
static bool adapt_layer(nb_job_input *layer, nb_scale *scale, const nb_volume_spec *blend, nb_job_context *context) {
    bool needs_scaling = is_scaled(layer, *scale, blend->size);
    if (needs_scaling && !nb_input_guess_tiling(layer, context))
        return false;
    nb_volume_spec wanted = layer->spec;
    bool agrees = wanted.content == blend->content;
    wanted.is_decoded =
        agrees ? blend->is_decoded
               : wanted.is_decoded && (!nb_is_direction(&wanted) || nb_sample_is_float(wanted.format.type));
    wanted.is_premultiplied &= blend->is_premultiplied;
    if (!needs_scaling || !agrees || !nb_averaging_form(wanted).is_averaged) {
        nb_input_recode(layer, wanted);
        return true;
    }
    nb_scale asked = *scale;
    *scale = (nb_scale){.fit = true};
    wanted.size = blend->size;
    return nb_input_resample(layer, asked, wanted, context);
}

static const nb_field *make_field(plain_field *self, const nb_op_type *type, const void *settings, bool is_clamped) {
    self->source = (nb_node){type, .settings = settings};
    self->clamp = (nb_node){&nb_op_clamp, .input = &self->source};
    self->field = (nb_field){
        .source = &self->source, .last = is_clamped ? &self->clamp : &self->source, .is_unclamped = !is_clamped};
    return &self->field;
}

static const nb_field *make_constant(plain_field *self, double value) {
    self->constant = value;
    return make_field(self, &nb_op_constant, &self->constant, false);
}

/* RGB beside RGBA has an alpha of 1, as it would in a file. */
static const nb_field *make_layer(plain_field *self, const nb_job_input *input, nb_file_def file, bool is_clamped) {
    if (input->spec.channels > 1 && file.channel >= input->spec.channels)
        return make_constant(self, 1);
    self->file = (nb_file_def){file.input, input->spec.channels > 1 ? file.channel : 0, file.scale};
    make_field(self, &nb_op_file, &self->file, is_clamped);
    self->field.place.file = input->path;
    self->field.has_tile = true;
    memcpy(self->field.tile, input->spec.tile, sizeof self->field.tile);
    return &self->field;
}

static bool make_preset(nb_job_input *blend, const nb_combine_def *def, blend_recipe *parts, nb_error *error) {
    *parts = (blend_recipe){.recipe = {blend->spec, true, &parts->root.field, parts->inputs, 2},
                            .inputs = {{.path = blend->sources[0].path}, {.path = blend->sources[1].path}}};
    make_field(&parts->root, &nb_op_channels, NULL, false);
    bool are_floats = nb_sample_is_float(blend->sources[0].spec.format.type) &&
                      nb_sample_is_float(blend->sources[1].spec.format.type);
    bool is_signed = has_signed_meaning(def->mode) && (are_floats || nb_is_signed(&blend->spec));
    for (int channel = 0; channel < blend->spec.channels; channel++) {
        bool is_clamped = !is_signed || (channel == 3 && blend->spec.content != NB_HOLDS_DATA);
        parts->root.source.operands[channel].field =
            make_field(&parts->blends[channel], &nb_op_blend, &def->mode, is_clamped);
        nb_operand *operands = parts->blends[channel].source.operands;
        for (size_t i = 0; i < 2; i++)
            operands[i].field = make_layer(&parts->layers[channel][i], &blend->sources[i],
                                           (nb_file_def){i, channel, def->scales[i]}, is_clamped);
        operands[2].field = def->opacity < 0 ? NULL : make_constant(&parts->opacity, def->opacity);
    }
    blend->preset =
        nb_preset_from_recipe(&parts->recipe, is_signed ? (nb_bounds){-FLT_MAX, FLT_MAX} : (nb_bounds){0, 1}, error);
    return blend->preset != NULL;
}

void nb_combine(nb_run *run, const char *base, const char *top, const nb_combine_def *def) {
    nb_job job;
    nb_run_begin_job(run, &job, base);
    job.context.preset.format = (nb_voxel_format){0}; /* --format is the result's */
    job.context.hint.is_shared = true;
    nb_job_input *blend = &job.input;
    blend->kind = NB_INPUT_PRESET;
    bool ready = nb_input_add_sources(blend, 2, &job.context);
    for (size_t i = 0; i < blend->source_count; i++)
        ready &= nb_input_open(&blend->sources[i], i == 0 ? base : top, &job.context);

    nb_error error;
    blend_recipe parts;
    nb_combine_def adapted = *def;
    ready = ready && (describe_blend(blend, def, &error) || nb_job_fail(&job.context, (nb_place){0}, &error));
    for (size_t i = 0; ready && i < 2; i++)
        ready = adapt_layer(&blend->sources[i], &adapted.scales[i], &blend->spec, &job.context);
    blend->is_open =
        ready && (make_preset(blend, &adapted, &parts, &error) || nb_job_fail(&job.context, (nb_place){0}, &error));
    if (blend->is_open && nb_job_plan(&job))
        nb_job_sweep(&job);
    nb_run_end_job(run, &job);
}
