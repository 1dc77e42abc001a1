#include "job/job.h"

#include "base/checked.h"
#include "format/writer.h"
#include "job/guard.h"
#include "job/lost_values.h"
#include "job/stale_frames.h"
#include "job/sweep.h"
#include "os/file.h"
#include "os/process.h"
#include "os/staging.h"

#include <stdlib.h>

void nb_job_clock(nb_job *job, nb_phase phase) {
    double now = nb_seconds();
    job->seconds[phase] += now - job->clock;
    job->clock = now;
}

bool nb_job_set_seed(nb_job *job, uint32_t seed, nb_strings *settings, nb_error *error) {
    nb_preset_options *options = &job->context.preset;
    for (size_t i = 0; i < options->setting_count; i++)
        if (!nb_strings_add(settings, options->settings[i], error))
            return false;
    if (!nb_strings_take(settings, nb_format_string(error, "seed=%u", seed), error))
        return false;
    options->settings = (const char *const *)settings->items;
    options->setting_count = settings->count;
    return true;
}

bool nb_job_plan(nb_job *job) {
    return nb_plan_outputs(&job->outputs, job->request, nb_input_preset(&job->input), &job->input.spec, &job->context);
}

nb_voxel_format nb_job_format(const nb_job *job) {
    const nb_volume_spec *spec = &job->input.spec;
    nb_voxel_format asked = job->request->options.format;
    return asked.channels >= spec->channels ? asked : nb_voxel_format_for(spec->format.type, spec->format.channels);
}

static nb_voxel_format stats_format(const nb_job *job) {
    return job->stats_are_unrounded ? (nb_voxel_format){0} : nb_job_format(job);
}

/* Encoded slabs take as little as a quarter of the memory of floats, and save a pass over them. They serve if every
 * sink would begin by encoding to the same format. */
static nb_voxel_format slab_format(const nb_job *job) {
    const nb_volume_spec *spec = &job->input.spec;
    const nb_output_plan *outputs = &job->outputs;
    if (job->input.is_recoded || job->wants_bounds || job->miniature_def.max_side ||
        !(job->wants_stats || outputs->count))
        return (nb_voxel_format){0};
    nb_voxel_format format = job->wants_stats ? stats_format(job) : nb_output_format(outputs->items, spec);
    for (size_t i = 0; i < outputs->count; i++) {
        nb_voxel_format wanted = nb_output_format(&outputs->items[i], spec);
        if (wanted.type != format.type || wanted.channels != format.channels ||
            nb_writer_needs_floats(&outputs->items[i], spec))
            return (nb_voxel_format){0};
    }
    return format;
}

static uint64_t sink_memory(const nb_job *job) {
    const nb_volume_spec *spec = &job->input.spec;
    uint64_t memory = (job->wants_stats ? nb_stats_memory(spec, stats_format(job)) : 0) +
                      (job->miniature_def.max_side ? nb_miniature_memory(&job->miniature_def, spec) : 0);
    for (size_t i = 0; i < job->outputs.count; i++)
        memory = nb_add(memory, nb_writer_memory(&job->outputs.items[i], spec, job->context.host->workers));
    return memory;
}

static void choose_sinks(nb_job *job) {
    job->wants_bounds = nb_may_lose_values(&job->input, &job->outputs);
    job->input.slab_format = slab_format(job);
}

bool nb_job_memory(nb_job *job, uint64_t *bytes) {
    choose_sinks(job);
    return nb_input_memory(&job->input, sink_memory(job), &job->context, bytes);
}

/* The outputs come first, then the statistics, the bounds and the miniature. */
static nb_sink *open_sink(nb_job *job, size_t index, nb_error *error) {
    const nb_volume_spec *spec = &job->input.spec;
    const nb_host *host = job->context.host;
    if (index < job->outputs.count && job->request->check)
        return nb_checker_open(&job->outputs.items[index], spec, &nb_disk, &job->context.diagnostics, host, error);
    if (index < job->outputs.count)
        return nb_writer_open(&job->outputs.items[index], spec, &job->staging.destination, host, error);
    if (index == job->outputs.count && job->wants_stats)
        return nb_stats_sink_open(spec, stats_format(job), host, &job->stats, error);
    if (index == job->outputs.count + job->wants_stats && job->wants_bounds)
        return nb_bounds_sink_open(spec, &job->bounds, error);
    return nb_miniature_open(&job->miniature_def, spec, host, &job->miniature, error);
}

static bool sweep_into_sinks(nb_job *job) {
    nb_error error;
    size_t count = job->outputs.count + job->wants_stats + job->wants_bounds + (job->miniature_def.max_side > 0),
           opened = 0;
    nb_sink **sinks = nb_allocate(count, sizeof(nb_sink *), &error);
    while (sinks && opened < count && (sinks[opened] = open_sink(job, opened, &error)) != NULL)
        opened++;
    bool swept = sinks && opened == count ? nb_input_sweep(&job->input, sinks, count, &job->context)
                                          : nb_job_fail(&job->context, job->input.place, &error);
    while (opened > 0)
        nb_sink_destroy(sinks[--opened]);
    free(sinks);
    return swept;
}

/* Only a path that the user typed may replace an input. */
static bool check_disk(nb_job *job) {
    nb_output_plan *outputs = &job->outputs;
    nb_job_context *context = &job->context;
    nb_error error;
    nb_strings inputs = {0};
    bool are_own = outputs->count > 0 && job->request->paths.count == 0;
    bool ok = (!are_own || nb_list_inputs(context, &inputs, &error) || nb_job_fail(context, (nb_place){0}, &error)) &&
              nb_check_inputs_spared(outputs, &inputs, context) &&
              nb_find_stale_frames(outputs, job->input.spec.size, &inputs, context);
    nb_strings_free(&inputs);
    for (size_t i = 0; job->request->check && i < outputs->stale.count; i++)
        nb_report(&context->diagnostics, (nb_place){0}, NB_DIFFERENT, "%s: left over from a longer sequence",
                  outputs->stale.items[i]);
    return ok;
}

static bool find_tiling(nb_job *job) {
    bool is_needed = false;
    for (size_t i = 0; i < job->outputs.count; i++)
        is_needed |= nb_output_records_tiling(&job->outputs.items[i], &job->input.spec);
    return !is_needed || nb_input_guess_tiling(&job->input, &job->context);
}

bool nb_job_sweep(nb_job *job) {
    nb_job_clock(job, NB_PHASE_OPEN);
    choose_sinks(job);
    bool prepared =
        check_disk(job) && find_tiling(job) && nb_input_prepare(&job->input, sink_memory(job), &job->context);
    nb_job_clock(job, NB_PHASE_PREPARE);
    bool swept = prepared && sweep_into_sinks(job);
    if (swept && job->wants_stats && job->input.kind == NB_INPUT_FILE)
        nb_guess_tiling(&job->input.spec, &job->stats);
    if (swept && job->wants_bounds)
        nb_warn_of_lost_values(&job->input, &job->outputs, job->bounds, &job->context.diagnostics);
    nb_job_clock(job, NB_PHASE_SWEEP);
    nb_progress_start(job->context.progress, 0);
    return swept;
}
