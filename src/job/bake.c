#include "job/bake.h"

#include "library/preset.h"
#include "library/result.h"

#include <assert.h>

/* The context of the library's callbacks. */
typedef struct {
    const nb_job_input *input;
    nb_job_context *context;
    nb_sink *const *sinks;
    size_t sink_count;
    uint64_t voxels_counted; /* in the progress */
    nb_error sink_error;
} bake;

static void give_volume(void *context, nb_volume_request *request) {
    const nb_job_input *input = ((const bake *)context)->input;
    assert((size_t)request->index < input->source_count);
    request->volume = nb_input_view(&input->sources[request->index]);
    assert(request->layout_only || request->volume.voxels);
}

static void take_message(void *context, const nb_message *message) {
    const bake *self = context;
    nb_diagnostic told = ((const nb_bake_message *)message)->diagnostic;
    told.place.file = told.place.file ? told.place.file : self->input->path;
    nb_diagnostics_copy(&(nb_diagnostics){.items = &told, .count = 1, .status = told.warning ? NB_OK : NB_INVALID},
                        &self->context->diagnostics);
}

static bool take_progress(void *context, double done) {
    bake *self = context;
    uint64_t voxels = (uint64_t)(done * (double)nb_extent_voxels(self->input->spec.size));
    if (voxels > self->voxels_counted) {
        nb_progress_add(self->context->progress, voxels - self->voxels_counted);
        self->voxels_counted = voxels;
    }
    const nb_progress *progress = self->context->progress;
    return !(progress && progress->is_cancelled) || nb_fail(&self->sink_error, NB_CANCELLED, "the bake was cancelled");
}

static bool take_slices(void *context, const nb_slices *slices) {
    bake *self = context;
    nb_slab slab =
        nb_slab_of(slices, &nb_input_preset(self->input)->recipe.info, self->input->slab_format.channels != 0);
    return nb_sinks_write(self->sinks, self->sink_count, &slab, &self->sink_error);
}

static nb_bake_def describe(bake *self) {
    static const nb_simd simds[] = {
        [NB_ISA_BASELINE] = NB_SIMD_BASELINE, [NB_ISA_AVX2] = NB_SIMD_AVX2, [NB_ISA_AVX512] = NB_SIMD_AVX512};
    assert(self->input->kind == NB_INPUT_PRESET && self->input->is_open);
    const nb_host *host = self->context->host;
    nb_bake_def def = nb_bake_defaults();
    def.format = self->input->slab_format.channels ? nb_format_of(self->input->slab_format) : NB_FORMAT_FLOAT_PLANES;
    def.on_slices = take_slices;
    def.read_volume = give_volume;
    def.on_progress = self->context->progress ? take_progress : NULL;
    def.on_message = take_message;
    def.context = self;
    def.tasks = (nb_task_system){host->parallel_for, host->workers, host->thread_context};
    def.allocator = (nb_allocator){host->allocate, host->release, host->memory_context};
    def.simd = simds[host->isa];
    return def;
}

/* Only a sink or the user cancels. Every other failure has come with a message, which lacks only its exit code. */
static bool check_result(bake *self, nb_result result) {
    if (result == NB_RESULT_CANCELLED)
        return nb_job_fail(self->context, self->input->place, &self->sink_error);
    if (result == NB_RESULT_OVER_BUDGET || result == NB_RESULT_OUT_OF_MEMORY)
        self->context->diagnostics.status = NB_SYSTEM;
    assert(result == NB_RESULT_OK || self->context->diagnostics.status >= NB_INVALID);
    return result == NB_RESULT_OK;
}

bool nb_bake_input_memory(const nb_job_input *input, nb_job_context *context, uint64_t *bytes) {
    bake self = {.input = input, .context = context};
    nb_bake_def def = describe(&self);
    return check_result(&self, nb_bake_memory(input->preset, &def, bytes));
}

bool nb_bake_input(const nb_job_input *input, uint64_t budget, nb_sink *const *sinks, size_t count,
                   nb_job_context *context) {
    bake self = {.input = input, .context = context, .sinks = sinks, .sink_count = count};
    nb_bake_def def = describe(&self);
    def.memory_budget = budget;
    return check_result(&self, nb_bake(input->preset, &def)) &&
           (take_progress(&self, 1) || check_result(&self, NB_RESULT_CANCELLED));
}
