#include "job/job.h"

#include "base/checked.h"
#include "format/writer.h"
#include "job/guard.h"
#include "job/lost_values.h"
#include "job/stale_frames.h"
#include "job/sweep.h"
#include "job/variants.h"
#include "os/file.h"
#include "os/process.h"
#include "os/staging.h"

#include <stdlib.h>

void nb_job_clock(nb_job *job, nb_phase phase) {
    double now = nb_seconds();
    job->seconds[phase] += now - job->clock;
    job->clock = now;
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
    if (job->input.is_recoded || job->wants_bounds || job->miniature_def.max_side || nb_keeps_frames(job))
        return (nb_voxel_format){0};
    nb_voxel_format format = job->wants_stats ? stats_format(job) : (nb_voxel_format){0};
    for (size_t i = 0, count = job->wants_stats; i < outputs->count; i++) {
        if (nb_is_variant(&outputs->items[i]))
            continue;
        nb_voxel_format wanted = nb_output_format(&outputs->items[i], spec);
        format = count++ ? format : wanted;
        if (wanted.type != format.type || wanted.channels != format.channels ||
            nb_writer_needs_floats(&outputs->items[i], spec))
            return (nb_voxel_format){0};
    }
    return format;
}

static uint64_t sink_memory(const nb_job *job) {
    const nb_volume_spec *spec = &job->input.spec;
    uint64_t memory = (job->wants_stats ? nb_stats_memory(spec, stats_format(job)) : 0) +
                      (job->miniature_def.max_side ? nb_miniature_memory(&job->miniature_def, spec) : 0) +
                      (nb_keeps_frames(job) ? nb_motion_memory(spec->size, 1, job->context.host->workers) : 0);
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

/* A sink is NULL after an error. */
static size_t open_sinks(nb_job *job, nb_sink **sinks, nb_error *error) {
    const nb_volume_spec *spec = &job->input.spec;
    const nb_host *host = job->context.host;
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < job->outputs.count; i++)
        ok = nb_is_variant(&job->outputs.items[i]) ||
             (sinks[count++] = nb_open_output(job, &job->outputs.items[i], spec, error));
    ok = ok && (!job->wants_stats ||
                (sinks[count++] = nb_stats_sink_open(spec, stats_format(job), host, &job->stats, error)));
    ok = ok && (!job->wants_bounds || (sinks[count++] = nb_bounds_sink_open(spec, &job->bounds, error)));
    ok = ok && (!nb_keeps_frames(job) || (sinks[count++] = nb_motion_open(&job->motion, spec, 1, host, error)));
    if (ok && job->miniature_def.max_side)
        sinks[count++] = nb_miniature_open(&job->miniature_def, spec, host, &job->miniature, error);
    return count;
}

static bool sweep_into_sinks(nb_job *job) {
    enum { OTHER_SINKS = 4 };
    nb_error error;
    nb_sink **sinks = nb_allocate(job->outputs.count + OTHER_SINKS, sizeof(nb_sink *), &error);
    size_t count = sinks ? open_sinks(job, sinks, &error) : 0;
    bool swept = sinks && (count == 0 || sinks[count - 1]) ? nb_input_sweep(&job->input, sinks, count, &job->context)
                                                           : nb_job_fail(&job->context, job->input.place, &error);
    while (count > 0)
        nb_sink_destroy(sinks[--count]);
    free(sinks);
    return swept;
}

static bool has_only_variants(const nb_job *job) {
    size_t count = 0;
    for (size_t i = 0; i < job->outputs.count; i++)
        count += nb_is_variant(&job->outputs.items[i]);
    return count > 0 && count == job->outputs.count && !job->wants_stats && !job->wants_bounds && !nb_keeps_frames(job);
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
    bool skips = has_only_variants(job);
    bool prepared = check_disk(job) && find_tiling(job) &&
                    (skips || nb_input_prepare(&job->input, sink_memory(job), &job->context));
    nb_job_clock(job, NB_PHASE_PREPARE);
    bool swept = prepared && (skips || sweep_into_sinks(job)) && nb_sweep_variants(job);
    nb_motion_free(&job->motion);
    if (swept && job->wants_stats && job->input.kind == NB_INPUT_FILE)
        nb_guess_tiling(&job->input.spec, &job->stats);
    if (swept && job->wants_bounds)
        nb_warn_of_lost_values(&job->input, &job->outputs, job->bounds, &job->context.diagnostics);
    nb_job_clock(job, NB_PHASE_SWEEP);
    nb_progress_start(job->context.progress, 0);
    return swept;
}
