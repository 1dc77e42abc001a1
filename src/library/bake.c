/* nb_bake() and the questions about it: check the def, lower the recipe, ask for its volumes, plan, and execute. */
#include "library/bake.h"

#include "base/float_mode.h"
#include "graph/lower.h"
#include "library/preset.h"
#include "library/result.h"
#include "library/volumes.h"
#include "lint/borders.h"
#include "lint/warnings.h"

#include <inttypes.h>

typedef struct {
    const nb_bake_def *def;
    const nb_checked_preset *preset;
    nb_float_mode callers_mode;
    nb_host host;
    nb_diagnostics messages;
    nb_error error;
    nb_volume_info info;
    nb_graph graph;
    nb_watch watch;
    nb_memo *memo;
    nb_bake_plan plan;
    uint64_t least_memory;
    double work_done;
} bake;

const char *nb_bake_version(void) {
    return NB_VERSION;
}

const char *nb_result_text(nb_result result) {
    static const char *const texts[] = {"done",
                                        "the preset has errors",
                                        "invalid argument",
                                        "a volume cannot be used",
                                        "over the memory budget",
                                        "out of memory",
                                        "cancelled"};
    return (size_t)result < NB_COUNT(texts) ? texts[result] : "unknown result";
}

nb_bake_def nb_bake_defaults(void) {
    return (nb_bake_def){0};
}

static bool may_go_on(void *context, double work_done) {
    bake *self = context;
    self->work_done += work_done;
    return self->def->on_progress(self->def->context,
                                  self->work_done < self->plan.work ? self->work_done / self->plan.work : 1);
}

static bool make_host(bake *self) {
    const nb_bake_def *def = self->def;
    const nb_task_system *tasks = &def->tasks;
    nb_isa isa = def->simd == NB_SIMD_BEST ? nb_isa_best() : (nb_isa)(def->simd - NB_SIMD_BASELINE);
    if (!def->allocator.allocate != !def->allocator.release)
        return nb_fail(&self->error, NB_USAGE, "an allocator needs both `allocate` and `release`");
    self->host = (nb_host){def->allocator.allocate,
                           def->allocator.release,
                           def->allocator.context,
                           tasks->parallel_for,
                           tasks->context,
                           tasks->parallel_for ? tasks->worker_count : 1,
                           def->on_progress ? may_go_on : NULL,
                           self,
                           isa};
    if (self->host.workers < 1)
        return nb_fail(&self->error, NB_USAGE, "a task system needs a `worker_count` of 1 or more");
    return nb_isa_runs_here(isa) || nb_fail(&self->error, NB_USAGE, "this CPU lacks the instruction set in `simd`");
}

static nb_result result_of_error(const bake *self) {
    nb_status status = self->error.status;
    return status == NB_USAGE       ? NB_RESULT_INVALID_ARGUMENT
           : status == NB_CANCELLED ? NB_RESULT_CANCELLED
                                    : NB_RESULT_OUT_OF_MEMORY;
}

/* Call end() after it, whatever it gives. */
static nb_result begin(bake *self, const nb_preset *preset, const nb_bake_def *def) {
    static const nb_bake_def defaults = {0};
    *self = (bake){.def = def ? def : &defaults, .messages.memory.host = &self->host};
    self->callers_mode = nb_float_mode_reset();
    if (!nb_preset_is_valid(preset))
        return NB_RESULT_INVALID_PRESET;
    self->preset = nb_preset_checked(preset);
    bool ok = make_host(self) && nb_describe_result(&self->preset->recipe.info, self->def, &self->info, &self->error);
    return ok ? NB_RESULT_OK : result_of_error(self);
}

static bool lower(bake *self) {
    return nb_lower(&self->graph, &self->preset->recipe, self->def->field, &self->host, &self->error);
}

static bool is_whole(const bake *self) {
    return self->info.depth == self->preset->recipe.info.size.side[2];
}

static nb_result plan(bake *self, bool layout_only) {
    const nb_bake_def *def = self->def;
    if (!lower(self) || !nb_request_volumes(&self->graph, def, layout_only, &self->messages, &self->error))
        return result_of_error(self);
    if (self->messages.status == NB_OK && !layout_only)
        nb_check_volumes(&self->graph, &self->messages);
    if (self->messages.status != NB_OK)
        return self->messages.incomplete ? NB_RESULT_OUT_OF_MEMORY : NB_RESULT_INVALID_VOLUME;
    if (!nb_watch_open(&self->watch, &self->graph, &self->error) || !nb_probe_suspects(&self->watch, &self->error) ||
        (self->memo && !nb_memo_recall(self->memo, &self->watch, is_whole(self), &self->error)))
        return result_of_error(self);

    uint64_t others = nb_result_memory(&self->info, def) + nb_executor_memory(&self->graph);
    uint64_t budget = def->memory_budget ? def->memory_budget : UINT64_MAX;
    self->plan = (nb_bake_plan){
        .first = def->first_slice, .count = self->info.depth, .slab_depth = nb_result_slab_depth(&self->info, def)};
    if (!nb_plan_bake(&self->plan, &self->graph, budget - NB_MIN(others, budget), &self->error))
        return result_of_error(self);
    self->least_memory = self->plan.least_memory + others;
    if (layout_only || self->least_memory <= budget)
        return NB_RESULT_OK;
    nb_error_set(&self->error, NB_SYSTEM, "this bake needs %" PRIu64 " bytes, and the budget is %" PRIu64,
                 self->least_memory, budget);
    return NB_RESULT_OVER_BUDGET;
}

static void tell(const bake *self, const nb_diagnostic *diagnostic, const char *line) {
    self->def->on_message(self->def->context, &(nb_bake_message){nb_message_of(diagnostic, line), *diagnostic}.message);
}

/* Hands over the messages so far, and frees them. False if memory ran out, so that one was lost. */
static bool tell_messages(bake *self) {
    bool complete = !self->messages.incomplete;
    for (size_t i = 0; self->def->on_message && i < self->messages.count; i++) {
        nb_text line = {.host = &self->host};
        nb_diagnostic_format(&self->messages.items[i], false, &line);
        if (!line.failed)
            tell(self, &self->messages.items[i], line.bytes);
        complete &= !line.failed;
        nb_text_free(&line);
    }
    nb_diagnostics_clear(&self->messages);
    return complete || nb_fail(&self->error, NB_SYSTEM, "out of memory");
}

static nb_result end(bake *self, nb_result result) {
    nb_arena_free(&self->graph.memory);
    if (!tell_messages(self) && result == NB_RESULT_OK)
        result = NB_RESULT_OUT_OF_MEMORY;
    /* This one takes no memory, since it may have to tell of the lack of it. */
    if (self->error.status != NB_OK && self->error.status != NB_CANCELLED && self->def->on_message) {
        nb_error line = self->error;
        nb_place place = {.file = self->preset->recipe.root->place.file};
        nb_error_prefix(&line, "error");
        nb_error_prefix(&line, place.file ? place.file : "noisebake");
        tell(self, &(nb_diagnostic){place, NB_NO_WARNING, self->error.message}, line.message);
    }
    nb_float_mode_restore(&self->callers_mode);
    return result;
}

nb_volume_info nb_bake_info(const nb_preset *preset, const nb_bake_def *def) {
    bake self;
    nb_result result = begin(&self, preset, def);
    if (result == NB_RESULT_OK && self.def->field && !lower(&self))
        result = result_of_error(&self);
    return end(&self, result) == NB_RESULT_OK ? self.info : (nb_volume_info){0};
}

nb_volume_info nb_preset_info(const nb_preset *preset) {
    return nb_bake_info(preset, NULL);
}

nb_content nb_preset_content(const nb_preset *preset) {
    return nb_preset_is_valid(preset) ? (nb_content)nb_preset_checked(preset)->recipe.info.content : NB_CONTENT_DATA;
}

nb_result nb_bake_memory(const nb_preset *preset, const nb_bake_def *def, uint64_t *bytes) {
    bake self;
    nb_result result = begin(&self, preset, def);
    if (result == NB_RESULT_OK)
        result = plan(&self, true);
    if (bytes)
        *bytes = self.least_memory;
    return end(&self, result);
}

nb_result nb_bake(const nb_preset *preset, const nb_bake_def *def) {
    return nb_bake_with_memo(preset, def, NULL);
}

nb_result nb_bake_with_memo(const nb_preset *preset, const nb_bake_def *def, nb_memo *memo) {
    bake self;
    nb_result result = begin(&self, preset, def);
    self.memo = memo;
    if (result == NB_RESULT_OK)
        result = plan(&self, false);
    unsigned differing = 0;
    if (result == NB_RESULT_OK &&
        !(nb_check_destination(&self.info, self.def, &self.error) && tell_messages(&self) &&
          nb_execute_into_result(&self.graph, &self.plan, memo ? &memo->watcher : &self.watch.watcher, &self.info,
                                 self.def, &differing, &self.error)))
        result = result_of_error(&self);
    if (memo)
        nb_memo_keep(memo, result == NB_RESULT_OK && is_whole(&self));
    if (result == NB_RESULT_OK && is_whole(&self))
        nb_warn_of_voxels(&self.watch, differing, &self.messages);
    return end(&self, result);
}
