/* One channel of a volume that the bake's caller lends, resampled. */
#include "graph/op.h"

#include <assert.h>
#include <string.h>

static bool configure(nb_op *op, const nb_field *field) {
    if (field->kind != NB_FIELD_FILE)
        return false;
    nb_file_def *file = op->settings; /* member by member, so that its padding stays 0 */
    nb_op_unbound(op);
    file->input = field->file.input;
    file->channel = field->file.channel;
    file->scale.fit = field->file.scale.fit;
    memcpy(file->scale.factor, field->file.scale.factor, sizeof file->scale.factor);
    return true;
}

static nb_op_cost cost(const nb_op *op) {
    const nb_file_def *file = op->settings;
    nb_resampler_cost cost = nb_resampler_cost_of(op->graph->volumes[file->input].info.size, file->scale, op->size);
    return (nb_op_cost){.work = cost.work, .setup_work = cost.setup_work, .memory = cost.memory};
}

static bool prepare(nb_op *op, nb_survey *survey, nb_error *error) {
    (void)survey;
    const nb_file_def *file = op->settings;
    const nb_loaded_volume *volume = &op->graph->volumes[file->input];
    assert(volume->voxels && file->channel < volume->info.channels);
    op->state = nb_resampler_create(volume, file->channel, file->scale, op->size, op->tile, op->graph->host, error);
    return op->state != NULL;
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)inputs;
    const nb_brick *brick = &work->brick;
    for (uint32_t slice = 0; slice < brick->depth; slice++, values += NB_BRICK_WIDTH) {
        nb_resample(op->state, brick->first, brick->count, brick->z + slice, values);
        memset(values + brick->count, 0, (NB_BRICK_WIDTH - brick->count) * sizeof *values);
    }
}

static void destroy(nb_op *op) {
    nb_resampler_destroy(op->state);
}

const nb_op_type nb_op_file = {.name = "file",
                               .is_bounded = true,
                               .settings_size = sizeof(nb_file_def),
                               .configure = configure,
                               .cost = cost,
                               .prepare = prepare,
                               .fill = fill,
                               .destroy = destroy};
