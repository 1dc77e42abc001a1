#include "job/variants.h"

#include "format/file_plan.h"
#include "format/writer.h"
#include "job/sweep.h"
#include "os/file.h"
#include "volume/motion.h"

#include <stdlib.h>

/* Takes over `setting`, which is NULL after an error. */
static bool add_setting(nb_job *job, char *setting, nb_strings *settings, nb_error *error) {
    nb_preset_options *options = &job->context.preset;
    bool ok = setting;
    for (size_t i = settings->count; ok && i < options->setting_count; i++)
        ok = nb_strings_add(settings, options->settings[i], error);
    ok = ok && nb_strings_add(settings, setting, error);
    free(setting);
    if (ok) {
        options->settings = (const char *const *)settings->items;
        options->setting_count = settings->count;
    }
    return ok;
}

bool nb_job_set_seed(nb_job *job, uint32_t seed, nb_strings *settings, nb_error *error) {
    return add_setting(job, nb_format_string(error, "seed=%u", seed), settings, error);
}

nb_sink *nb_open_output(nb_job *job, const nb_output *output, const nb_volume_spec *spec, nb_error *error) {
    const nb_host *host = job->context.host;
    return job->request->check ? nb_checker_open(output, spec, &nb_disk, &job->context.diagnostics, host, error)
                               : nb_writer_open(output, spec, &job->staging.destination, host, error);
}

static bool open_preset(nb_job *job, nb_extent size, nb_job_input *input) {
    nb_job_context *context = &job->context;
    nb_preset_options own = context->preset;
    nb_strings settings = {0};
    nb_error error;
    const uint32_t *side = size.side;
    bool ok = (job->request->seed_count == 0 || nb_job_set_seed(job, job->request->seed, &settings, &error)) &&
              add_setting(job, nb_format_string(&error, "size=%ux%ux%u", side[0], side[1], side[2]), &settings, &error);
    ok = ok ? nb_input_read_preset(input, job->path, context) && nb_input_open_sources(input, context)
            : nb_job_fail(context, job->input.place, &error);
    context->preset = own;
    nb_strings_free(&settings);
    return ok;
}

static bool is_like(const nb_output *output, const nb_output *other) {
    return nb_extent_equal(output->options.size, other->options.size) &&
           output->options.motion == other->options.motion && output->options.green == other->options.green;
}

/* Each of these takes the outputs from `first` on that are like it. */
static bool sweep_resized(nb_job *job, const nb_output *first, const nb_output *end, nb_job_input *input) {
    nb_error error;
    uint64_t memory = 0;
    for (const nb_output *output = first; output < end; output++)
        memory += is_like(output, first) ? nb_writer_memory(output, &job->input.spec, job->context.host->workers) : 0;
    if (!open_preset(job, first->options.size, input) || !nb_input_prepare(input, memory, &job->context))
        return false;
    size_t count = 0;
    nb_sink **sinks = nb_allocate((size_t)(end - first), sizeof(nb_sink *), &error);
    bool ok = sinks;
    for (const nb_output *output = first; ok && output < end; output++)
        ok = !is_like(output, first) || (sinks[count++] = nb_open_output(job, output, &input->spec, &error));
    ok = ok ? nb_input_sweep(input, sinks, count, &job->context) : nb_job_fail(&job->context, first->place, &error);
    while (count > 0)
        nb_sink_destroy(sinks[--count]);
    free(sinks);
    return ok;
}

static bool has_own_bake(const nb_job *job) {
    const nb_checked_preset *preset = nb_input_preset(&job->input);
    return preset && !preset->recipe.is_combine;
}

bool nb_keeps_frames(const nb_job *job) {
    bool has_motion = false;
    for (size_t i = 0; i < job->outputs.count; i++)
        has_motion |= job->outputs.items[i].options.motion;
    return has_motion && !has_own_bake(job);
}

/* No one sees the frames in between, so nothing in them is worth a warning. A volume that the preset reads has none. */
static bool bake_frames(nb_job *job, const nb_output *output, nb_job_input *input) {
    nb_job_context *context = &job->context;
    nb_extent size = nb_output_volume(output, job->input.spec).size;
    uint32_t steps = nb_motion_steps(size);
    for (size_t i = 0; i < job->input.source_count; i++)
        steps = job->input.sources[i].spec.size.side[2] > 1 ? 1 : steps;
    size.side[2] *= steps;
    unsigned silenced = context->diagnostics.silenced;
    context->diagnostics.silenced = ~0u;
    nb_error error;
    nb_sink *sink = NULL;
    bool ok = open_preset(job, size, input) &&
              nb_input_prepare(input, nb_motion_memory(size, steps, context->host->workers), context) &&
              ((sink = nb_motion_open(&job->motion, &input->spec, steps, context->host, &error)) ||
               nb_job_fail(context, output->place, &error)) &&
              nb_input_sweep(input, &sink, 1, context);
    nb_sink_destroy(sink);
    context->diagnostics.silenced = silenced;
    return ok;
}

static bool sweep_motion(nb_job *job, nb_output *first, const nb_output *end, nb_job_input *input) {
    nb_error error;
    if (has_own_bake(job) && !bake_frames(job, first, input))
        return false;
    bool ok = nb_motion_find(&job->motion, first->options.green, job->context.host, &error);
    nb_volume_spec spec = job->input.spec;
    spec.motion_scale = job->motion.scale;
    for (nb_output *output = first; ok && output < end; output++) {
        if (!is_like(output, first))
            continue;
        output->motion_scale = spec.motion_scale;
        nb_sink *sink = nb_open_output(job, output, &spec, &error);
        ok = sink && nb_motion_write(&job->motion, sink, &error);
        nb_sink_destroy(sink);
    }
    nb_motion_free(&job->motion);
    return ok || nb_job_fail(&job->context, first->place, &error);
}

bool nb_sweep_variants(nb_job *job) {
    nb_output *items = job->outputs.items;
    bool ok = true;
    for (size_t i = 0, count = job->outputs.count; ok && i < count; i++) {
        const nb_output *earlier = items;
        while (!is_like(earlier, &items[i]))
            earlier++;
        if (!nb_is_variant(&items[i]) || earlier != &items[i])
            continue;
        nb_job_input input = {0};
        ok = items[i].options.motion ? sweep_motion(job, &items[i], items + count, &input)
                                     : sweep_resized(job, &items[i], items + count, &input);
        nb_input_close(&input);
    }
    return ok;
}
