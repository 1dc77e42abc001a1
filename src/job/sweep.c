#include "job/sweep.h"

#include "base/checked.h"
#include "job/bake.h"
#include "os/memory.h"
#include "volume/recode.h"
#include "volume/stats.h"

#include <assert.h>

/* Asking the system for its free memory takes as long as a small bake, so this much is taken for granted. The margin
 * covers stacks, the libraries' buffers and all that is too small to count. */
#define SMALL_NEED (16 * NB_MIB)
#define MARGIN (8 * NB_MIB)

static uint64_t loaded_bytes(const nb_job_input *input) {
    return nb_multiply(nb_extent_voxels(input->spec.size), nb_voxel_bytes(nb_input_loaded_format(input)));
}

static bool find_working_memory(nb_job_input *input, nb_job_context *context) {
    if (input->kind == NB_INPUT_PRESET)
        return nb_bake_input_memory(input, context, &input->working_memory);
    const nb_volume_spec *own = input->is_recoded ? &input->before_recoding : &input->spec;
    input->working_memory = nb_sweep_memory(own);
    if (input->kind == NB_INPUT_FILE)
        input->working_memory += nb_reader_describe(input->reader)->memory;
    if (input->kind == NB_INPUT_RESAMPLED)
        input->working_memory += (uint64_t)own->channels *
                                 nb_resampler_cost_of(input->sources->spec.size, input->scale, input->spec.size).memory;
    return true;
}

/* Sources are loaded one by one, and each gives back its working memory before the next step. Adds the voxels that will
 * be swept to `voxels`. */
static bool find_peak(nb_job_input *input, uint64_t sink_memory, nb_job_context *context, uint64_t *peak,
                      uint64_t *voxels) {
    if (!find_working_memory(input, context))
        return false;
    sink_memory = nb_add(sink_memory, input->is_recoded ? nb_recoder_memory(input->spec.size) : 0);
    uint64_t working = nb_add(input->working_memory, sink_memory), loaded = 0;
    for (nb_job_input *source = input->sources; source < input->sources + input->source_count; source++) {
        if (!find_peak(source, 0, context, peak, voxels))
            return false;
        working = NB_MAX(working, *peak);
        loaded = nb_add(loaded, loaded_bytes(source));
        *voxels += source->kind != NB_INPUT_FILE || source->is_recoded ? nb_extent_voxels(source->spec.size) : 0;
    }
    *peak = nb_add(working, loaded);
    return true;
}

bool nb_input_memory(nb_job_input *input, uint64_t sink_memory, nb_job_context *context, uint64_t *bytes) {
    uint64_t voxels = 0;
    return find_peak(input, sink_memory, context, bytes, &voxels);
}

static bool reserve_memory(nb_job_input *input, uint64_t sink_memory, nb_job_context *context) {
    assert(input->kind != NB_INPUT_NONE);
    uint64_t need, voxels = nb_extent_voxels(input->spec.size);
    if (!find_peak(input, sink_memory, context, &need, &voxels))
        return false;
    context->cache_memory = SMALL_NEED;
    if (nb_add(need, voxels * sizeof(float)) > SMALL_NEED) {
        uint64_t available = nb_memory_available();
        need = nb_add(need, MARGIN);
        if (need > available) {
            nb_report(&context->diagnostics, (nb_place){.file = input->path}, NB_SYSTEM,
                      "not enough memory: this needs %.0f MiB, and %.0f MiB are available",
                      (double)nb_divide_up(need, NB_MIB), (double)available / (double)NB_MIB);
            return false;
        }
        context->cache_memory = (available - need) / 2 / (context->other_jobs + 1); /* other programs want some too */
    }
    nb_progress_start(context->progress, voxels);
    return true;
}

static bool pour(nb_job_input *input, nb_sink *const *sinks, size_t count, nb_job_context *context) {
    if (input->kind == NB_INPUT_PRESET)
        return nb_bake_input(input, input->working_memory + context->cache_memory, sinks, count, context);
    nb_error error;
    nb_source *source = input->kind == NB_INPUT_FILE
                            ? nb_reader_source_open(input->reader, !input->allow_non_finite, context->host, &error)
                            : nb_resampled_source_open(&(input->sources ? input->sources : input)->loaded, input->scale,
                                                       input->spec.size, context->host, &error);
    bool poured = (source && nb_sweep(context->host, source, sinks, count, context->progress, &error)) ||
                  nb_job_fail(context, input->place, &error);
    nb_source_destroy(source);
    return poured;
}

bool nb_input_sweep(nb_job_input *input, nb_sink *const *sinks, size_t count, nb_job_context *context) {
    nb_error error;
    nb_sink *recoder = input->is_recoded
                           ? nb_recoder_open(&input->before_recoding, &input->spec, sinks, count, context->host, &error)
                           : NULL;
    bool swept = !input->is_recoded ? pour(input, sinks, count, context)
                 : recoder          ? pour(input, &recoder, 1, context)
                                    : nb_job_fail(context, input->place, &error);
    swept = swept && (nb_sinks_finish(sinks, count, &error) || nb_job_fail(context, input->place, &error));
    nb_sink_destroy(recoder);
    for (size_t i = 0; i < input->source_count; i++) {
        nb_host_free(input->sources[i].loaded.voxels);
        input->sources[i].loaded.voxels = NULL;
    }
    return swept;
}

static bool load(nb_job_input *input, nb_job_context *context);

static bool load_sources(nb_job_input *input, nb_job_context *context) {
    for (nb_job_input *source = input->sources; source < input->sources + input->source_count; source++) {
        source->allow_non_finite = input->allow_non_finite && input->kind != NB_INPUT_PRESET;
        if (!load(source, context))
            return false;
    }
    return true;
}

static bool load(nb_job_input *input, nb_job_context *context) {
    nb_error error;
    bool loaded;
    if (input->kind == NB_INPUT_FILE && !input->is_recoded) {
        loaded = nb_reader_load(input->reader, !input->allow_non_finite, &input->loaded, &error) ||
                 nb_job_fail(context, input->place, &error);
        input->loaded.info = input->spec;
    } else {
        if (!load_sources(input, context))
            return false;
        nb_sink *sink = nb_memory_sink_open(&input->spec, context->host, &input->loaded, &error);
        loaded = sink ? nb_input_sweep(input, &sink, 1, context) : nb_job_fail(context, input->place, &error);
        nb_sink_destroy(sink);
    }
    nb_input_close_files(input);
    return loaded;
}

bool nb_input_prepare(nb_job_input *input, uint64_t sink_memory, nb_job_context *context) {
    return reserve_memory(input, sink_memory, context) && load_sources(input, context);
}

bool nb_input_load(nb_job_input *input, nb_job_context *context) {
    bool loaded = reserve_memory(input, loaded_bytes(input), context) && load(input, context);
    nb_progress_start(context->progress, 0);
    return loaded;
}

static bool measure_seams(nb_job_input *input, nb_job_context *context) {
    nb_error error;
    nb_volume_stats stats;
    nb_job_input file = *input;
    file.allow_non_finite = true;
    if (!reserve_memory(&file, nb_stats_memory(&file.spec, (nb_voxel_format){0}), context))
        return false;
    nb_sink *sink = nb_stats_sink_open(&file.spec, (nb_voxel_format){0}, context->host, &stats, &error);
    bool measured = sink ? nb_input_sweep(&file, &sink, 1, context) : nb_job_fail(context, file.place, &error);
    nb_sink_destroy(sink);
    if (measured)
        nb_guess_tiling(&input->spec, &stats);
    return measured;
}

bool nb_input_guess_tiling(nb_job_input *input, nb_job_context *context) {
    const bool *is_guessed = input->spec.tile_is_guessed;
    if (input->has_guessed_tiling || !(is_guessed[0] || is_guessed[1] || is_guessed[2]))
        return true;
    input->has_guessed_tiling = true;
    for (nb_job_input *source = input->sources; source < input->sources + input->source_count; source++) {
        if (!nb_input_guess_tiling(source, context))
            return false;
        for (int axis = 0; axis < 3; axis++)
            input->spec.tile[axis] &= source->spec.tile[axis];
    }
    return input->kind != NB_INPUT_FILE || measure_seams(input, context);
}
