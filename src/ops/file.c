/* One channel of a volume that the bake's caller lends, resampled. */
#include "ops/operations.h"
#include "ops/points.h"

#include <assert.h>
#include <string.h>

static const nb_choice channel_names[] = {
    {"r", 0, "the first channel"},
    {"g", 1, "the second channel"},
    {"b", 2, "the third channel"},
    {"a", 3, "the fourth channel"},
    {0},
};

static const nb_key keys[] = {
    {"file", NB_IN_FILE, NB_VALUE_INPUT_PATH, offsetof(nb_file_def, input), "File",
     "The picture or volume to read. The path starts at this preset.", .is_kind = true},
    {"channel", NB_IN_FILE, NB_VALUE_CHOICE, offsetof(nb_file_def, channel), "Channel",
     "The channel of the file to read.", .fallback = "r", .choices = channel_names},
    {"scale", NB_IN_FILE, NB_VALUE_SCALE, offsetof(nb_file_def, scale), "Scale",
     "How many voxels each voxel of the file covers. \"fit\" stretches the file over the whole volume.",
     .fallback = "1", .range = NB_POSITIVE, .slider = NB_LOGARITHMIC(0.125, 8)},
    {"input", NB_IN_FILE, NB_VALUE_OBJECT, 0, "Input", "Describes bare voxels, or another tool's sheet.",
     .example = "{\"size\": 64, \"format\": \"r8\"}", .inner = NB_IN_INPUT},
    {0},
};

static nb_op *lower(const nb_site *site) {
    if (((const nb_file_def *)site->node->settings)->input == SIZE_MAX)
        return nb_lower_fail(site, NB_USAGE, "this field reads a file that the preset itself does not");
    return site->at[0] ? nb_sample_grid(site) : nb_bounded(NB_ADD_NODE(site, NULL), -FLT_MAX, FLT_MAX);
}

static nb_op_cost cost(const nb_op *op) {
    const nb_file_def *file = op->settings;
    nb_resampler_cost cost = nb_resampler_cost_of(op->graph->volumes[file->input].info.size, file->scale, op->size);
    return (nb_op_cost){.work = cost.work, .setup_work = cost.setup_work, .memory = cost.memory};
}

static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    (void)reduction;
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

/* Whether a channel has more than the noise of a lossy picture. */
static bool varies(const nb_graph *graph, const nb_loaded_volume *volume, int channel) {
    enum { RUN = 1024 };
    uint64_t count = nb_extent_voxels(volume->info.size);
    float values[RUN], low = FLT_MAX, high = -FLT_MAX;
    for (uint64_t first = 0; first < count && high - low < 0.01f; first += RUN) {
        size_t run = (size_t)NB_MIN(count - first, RUN);
        nb_decode_channel(graph->host->isa, volume->info.format, channel,
                          (const char *)volume->voxels + first * nb_voxel_bytes(volume->info.format), run, values);
        for (size_t i = 0; i < run; i++) {
            low = NB_MIN(low, values[i]);
            high = NB_MAX(high, values[i]);
        }
    }
    return high - low >= 0.01f;
}

static bool misses_shape_in_alpha(const nb_graph *graph, const nb_file_def *file) {
    const nb_loaded_volume *volume = &graph->volumes[file->input];
    for (int i = 0; i < graph->op_count; i++) {
        const nb_file_def *other = graph->ops[i]->settings;
        if (graph->ops[i]->type == &nb_op_file && other->input == file->input && other->channel == 3)
            return false;
    }
    return volume->info.channels == 4 && !varies(graph, volume, file->channel) && varies(graph, volume, 3);
}

static void check_volume(const nb_instance *instance, nb_diagnostics *list) {
    const nb_graph *graph = instance->site.graph;
    const nb_file_def *file = instance->site.node->settings;
    const char *path = graph->recipe->inputs[file->input].path;
    nb_voxel_format format = graph->volumes[file->input].info.format;
    if (file->channel >= format.channels)
        nb_report(list, instance->site.field->place, NB_INVALID, "%s has no channel \"%c\": it is %s", path,
                  "rgba"[file->channel], nb_voxel_format_name(format));
    else if (misses_shape_in_alpha(graph, file))
        nb_warn(list, instance->site.field->place, NB_WARN_FLAT,
                "channel %c of %s is the same everywhere, and its shape is in alpha; add \"channel\": \"a\"",
                "rgba"[file->channel], path);
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    return instance->site.at[0] || nb_file_wraps(instance->op, axis)
               ? NULL
               : "the file must tile, and have the scale \"fit\" or one that repeats it a whole number of times";
}

const nb_op_type nb_op_file = {"file",
                               NB_POINTWISE,
                               keys,
                               sizeof(nb_file_def),
                               .lower = lower,
                               .is_bounded = true,
                               .cost = cost,
                               .prepare = prepare,
                               .fill = fill,
                               .destroy = destroy,
                               .check_volume = check_volume,
                               .seam_cause = seam_cause};
