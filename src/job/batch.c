/* All presets are read and their outputs planned first. Only then is it known who writes what, and so who must wait.
 * Files are compared by their canonical paths. */
#include "job/batch.h"

#include "base/checked.h"
#include "base/path.h"
#include "job/group.h"
#include "job/preset_list.h"
#include "os/file.h"
#include "os/memory.h"
#include "os/paths.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

typedef enum { WAITING, STARTED, GROUPED, DONE } entry_state;

typedef struct entry entry;
struct entry {
    nb_job job;                /* first, so that a job leads to its entry */
    nb_output_request request; /* the run's, with this job's seed */
    nb_diagnostics *told;      /* under --seeds: what has been told of any job */
    bool is_ready;             /* nothing so far keeps it from baking */
    nb_strings intended;       /* if it could not be planned: the canonical paths that it seems meant to write */
    bool reads_stale_file;
    entry_state state;
    nb_status status;
    entry **producers; /* for each of the recipe's inputs; NULL where this call does not write it */
    size_t next_input; /* the first whose producer may still have to run */
    entry *waiter;     /* the one that started this one, and goes on after it */
};

/* A file that an entry is planned to write, or seems meant to. */
typedef struct {
    const char *identity;
    entry *writer;
    bool is_planned;
} claim;

typedef struct {
    entry *entries, *end;
    claim *claims; /* sorted, until the first entry ends */
    size_t claim_count;
    nb_job_group group; /* the entries that are to be baked next */
} batch;

static bool add_intended(entry *self, const char *name, const char *extension, nb_error *error) {
    char *path = nb_format_string(error, "%s/%s%s", self->job.request->folder, name, extension);
    char *filled = path ? nb_path_with_seed(path, &self->request, error) : NULL;
    bool added = filled && nb_strings_take(&self->intended, nb_path_canonical(filled, error), error);
    free(filled);
    free(path);
    return added;
}

/* The outputs that could still be read from a broken preset, or else the default ones. */
static void guess_outputs(entry *self) {
    const nb_checked_preset *preset = nb_input_preset(&self->job.input);
    nb_error error;
    bool ok = preset->output_count > 0 ||
              (add_intended(self, preset->name, ".ktx2", &error) && add_intended(self, preset->name, ".png", &error));
    for (size_t i = 0; ok && i < preset->output_count; i++)
        ok = !preset->outputs[i].name || add_intended(self, preset->outputs[i].name, "", &error);
    if (!ok)
        nb_job_fail(&self->job.context, (nb_place){.file = preset->path}, &error);
}

static void load_entry(entry *self, const nb_run *run, const char *path) {
    nb_job *job = &self->job;
    nb_run_begin_job(run, job, path);
    job->request = &self->request;
    nb_error error;
    nb_strings settings = {0};
    if (self->request.seed_count > 0 && !nb_job_set_seed(job, self->request.seed, &settings, &error))
        nb_job_fail(&job->context, (nb_place){.file = path}, &error);
    else if (!nb_path_has_extension(path, ".json") && nb_path_kind_of(path) == NB_PATH_FILE &&
             nb_is_volume_file(&nb_disk, path, NULL))
        nb_report(&job->context.diagnostics, (nb_place){.file = path}, NB_INVALID,
                  "this is a volume, not a preset; noisebake convert writes it in another form");
    else
        self->is_ready = nb_input_read_preset(&job->input, path, &job->context) && nb_job_plan(job);
    job->context.preset = run->context.preset;
    nb_strings_free(&settings);
    if (nb_input_preset(&job->input) && !self->is_ready)
        guess_outputs(self);
    nb_job_clock(job, NB_PHASE_OPEN);
}

static int compare_claims(const void *first, const void *second) {
    const claim *a = first, *b = second;
    int order = strcmp(a->identity, b->identity);
    return order                            ? order
           : a->is_planned != b->is_planned ? b->is_planned - a->is_planned
                                            : (a->writer > b->writer) - (a->writer < b->writer);
}

static bool list_claims(batch *all, nb_error *error) {
    size_t count = 0;
    for (const entry *self = all->entries; self < all->end; self++)
        count += self->job.outputs.identities.count + self->intended.count;
    if (!(all->claims = nb_allocate(count, sizeof *all->claims, error)))
        return false;
    for (entry *self = all->entries; self < all->end; self++) {
        for (size_t i = 0; i < self->job.outputs.identities.count; i++)
            all->claims[all->claim_count++] = (claim){self->job.outputs.identities.items[i], self, true};
        for (size_t i = 0; i < self->intended.count; i++)
            all->claims[all->claim_count++] = (claim){self->intended.items[i], self, false};
    }
    qsort(all->claims, count, sizeof *all->claims, compare_claims);
    return true;
}

/* NULL if there is none. */
static entry *find_writer(const batch *all, const char *identity) {
    size_t low = 0;
    for (size_t high = all->claim_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(all->claims[middle].identity, identity) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < all->claim_count && strcmp(all->claims[low].identity, identity) == 0 ? all->claims[low].writer : NULL;
}

/* Only an entry's first clash is told, since a pair of presets may share thousands of slices. */
static void refuse_shared_output(entry *self, const entry *other, const char *identity) {
    nb_place place = {.file = self->job.path};
    if (self->is_ready && other->job.path == self->job.path)
        nb_report(&self->job.context.diagnostics, place, NB_USAGE, "two seeds would write %s", identity);
    else if (self->is_ready)
        nb_report(&self->job.context.diagnostics, place, NB_INVALID,
                  "%s writes %s too; give one of them other \"outputs\"", other->job.path, identity);
    self->is_ready = false;
}

static void refuse_shared_outputs(const batch *all) {
    for (const claim *first = all->claims, *next = first; next < all->claims + all->claim_count; next++) {
        first = strcmp(first->identity, next->identity) == 0 ? first : next;
        if (next->is_planned && next->writer != first->writer) {
            refuse_shared_output(first->writer, next->writer, next->identity);
            refuse_shared_output(next->writer, first->writer, next->identity);
        }
    }
}

static bool find_producers(const batch *all, entry *self) {
    const nb_recipe *recipe = &nb_input_preset(&self->job.input)->recipe;
    nb_error error;
    self->producers = nb_allocate(recipe->input_count, sizeof(entry *), &error);
    if (!self->producers)
        return nb_job_fail(&self->job.context, (nb_place){.file = self->job.path}, &error);
    for (size_t i = 0; i < recipe->input_count; i++) {
        char *identity = nb_path_canonical(recipe->inputs[i].path, &error);
        if (!identity)
            return nb_job_fail(&self->job.context, recipe->inputs[i].place, &error);
        entry *writer = find_writer(all, identity);
        self->producers[i] = writer != self ? writer : NULL;
        free(identity);
    }
    return true;
}

/* What the seeds have in common is told once. Differences never repeat, and there may be thousands of them. */
static void drop_repeats(nb_diagnostics *list, nb_diagnostics *told) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const nb_diagnostic *item = &list->items[i];
        size_t count = told->count;
        bool is_difference = list->status == NB_DIFFERENT && item->warning == NB_NO_WARNING;
        if (!is_difference)
            nb_report(told, item->place, NB_OK, "%s", item->message);
        if (is_difference || told->count > count || told->incomplete)
            list->items[kept++] = *item;
    }
    list->count = kept;
}

static void end_entry(nb_run *run, entry *self) {
    nb_run_commit_job(run, &self->job);
    if (self->request.seed_count > 1)
        drop_repeats(&self->job.context.diagnostics, self->told);
    self->status = nb_run_tell_job(run, &self->job);
    self->state = DONE;
}

/* `self` reads from `first`, which is waiting, perhaps through others, for `self`. */
static void refuse_cycle(entry *self, const entry *first, nb_place place) {
    nb_text names = {0};
    nb_text_add(&names, self->job.path);
    for (const entry *link = first;; link = link->producers[link->next_input]) {
        nb_text_printf(&names, " -> %s", link->job.path);
        if (link == self)
            break;
    }
    nb_error error;
    if (nb_text_check(&names, &error))
        nb_report(&self->job.context.diagnostics, place, NB_INVALID,
                  "these presets read each other's outputs in a cycle: %s", names.bytes);
    else
        nb_job_fail(&self->job.context, place, &error);
    nb_text_free(&names);
}

/* What lies on disk in place of a failed preset's output is stale, so it must not be baked into another. */
static bool can_read_from(entry *self, const entry *producer, const nb_input *input) {
    if (producer->state == STARTED)
        refuse_cycle(self, producer, input->place);
    else if (producer->status > NB_DIFFERENT)
        nb_report(&self->job.context.diagnostics, input->place, producer->status,
                  "not baked, because %s failed to write %s", producer->job.path, input->path);
    self->reads_stale_file |= producer->status == NB_DIFFERENT;
    return producer->state == DONE && producer->status <= NB_DIFFERENT;
}

/* Under --check, an input that this call should have written may be missing. That is a difference, not a fault. */
static void report_unchecked(nb_job *job) {
    nb_diagnostics_clear(&job->context.diagnostics);
    for (size_t i = 0; i < job->outputs.count; i++)
        nb_report(&job->context.diagnostics, (nb_place){.file = job->path}, NB_DIFFERENT,
                  "%s: cannot be checked until the outputs that this preset reads are baked",
                  job->outputs.items[i].path);
}

/* However the threads share them, the jobs are committed and told in their order. */
static void bake_group(nb_run *run, batch *all) {
    nb_job_group group = all->group;
    nb_group_sweep(&all->group);
    for (size_t i = 0; i < group.count; i++)
        end_entry(run, (entry *)group.jobs[i]);
}

/* Leaves a small entry in the group, and bakes any other at once. */
static void bake_entry(nb_run *run, batch *all, entry *self) {
    nb_job *job = &self->job;
    job->clock = nb_seconds();
    bool is_open = self->is_ready && nb_input_open_sources(&job->input, &job->context);
    nb_job_clock(job, NB_PHASE_OPEN);
    bool may_share = is_open && all->end - all->entries > 1;
    self->state = GROUPED;
    if (may_share && nb_group_add(&all->group, job))
        return;
    bake_group(run, all);
    if (may_share && nb_group_add(&all->group, job))
        return;
    job->clock = nb_seconds();
    if (is_open)
        nb_job_sweep(job);
    else if (self->is_ready && self->reads_stale_file)
        report_unchecked(job);
    end_entry(run, self);
}

/* Returns a producer that must run first, or NULL once this entry is done or in the group. */
static entry *advance(nb_run *run, batch *all, entry *self) {
    const nb_recipe *recipe = &nb_input_preset(&self->job.input)->recipe;
    self->state = STARTED;
    for (; self->is_ready && self->next_input < recipe->input_count; self->next_input++) {
        entry *producer = self->producers[self->next_input];
        if (producer && producer->state == WAITING)
            return producer;
        if (producer && producer->state == GROUPED)
            bake_group(run, all);
        self->is_ready = !producer || can_read_from(self, producer, &recipe->inputs[self->next_input]);
    }
    bake_entry(run, all, self);
    return NULL;
}

/* Depth first, without recursion, since a chain may be as long as the list. */
static void bake_with_producers(nb_run *run, batch *all, entry *self) {
    while (self) {
        entry *producer = advance(run, all, self);
        if (producer)
            producer->waiter = self;
        self = producer ? producer : self->waiter;
    }
}

static void bake_all(nb_run *run, const nb_strings *presets, nb_seed_range seeds) {
    nb_error error;
    size_t each = NB_MAX(seeds.count, 1), count = presets->count * each;
    entry *entries = nb_allocate(count, sizeof *entries, &error);
    if (!entries) {
        nb_run_fail(run, &error);
        return;
    }
    if (count > 1)
        nb_keep_freed_memory();
    batch all = {.entries = entries, .end = entries + count};
    nb_diagnostics told = {0};
    for (size_t i = 0; i < count; i++) {
        entries[i] = (entry){.request = run->def->outputs, .told = &told};
        entries[i].request.seed = seeds.first + (uint32_t)(i % each);
        entries[i].request.seed_count = seeds.count;
        load_entry(&entries[i], run, presets->items[i / each]);
    }
    bool compared = list_claims(&all, &error);
    if (compared)
        refuse_shared_outputs(&all);
    for (entry *self = entries; self < all.end; self++)
        if (self->is_ready)
            self->is_ready =
                compared ? find_producers(&all, self) : nb_job_fail(&self->job.context, (nb_place){0}, &error);
    free(all.claims);

    /* Errors that are known already need not wait for the bakes. */
    for (entry *self = entries; self < all.end; self++)
        if (!self->is_ready)
            end_entry(run, self);
    for (entry *self = entries; self < all.end; self++)
        if (self->state == WAITING)
            bake_with_producers(run, &all, self);
    bake_group(run, &all);
    for (entry *self = entries; self < all.end; self++) {
        free(self->producers);
        nb_strings_free(&self->intended);
    }
    nb_diagnostics_clear(&told);
    free(entries);
}

static void warn_of_seed_mark(nb_run *run, const char *flag, const char *path) {
    if (path && strstr(path, NB_SEED_MARK))
        nb_warn(&run->context.diagnostics, (nb_place){0}, NB_WARN_PLACEHOLDER,
                "{seed} stays in the name %s, since %s writes one file for all seeds", path, flag);
}

void nb_bake_presets(nb_run *run, const nb_strings *arguments, nb_seed_range seeds) {
    nb_strings presets = {0};
    nb_find_presets(arguments, &presets, &run->context);
    if (seeds.count > 0) {
        warn_of_seed_mark(run, "--depfile", run->def->depfile);
        warn_of_seed_mark(run, "--report", run->def->report);
    }
    nb_run_tell(run);
    if (run->def->outputs.paths.count > 0 && presets.count > 1)
        nb_report(&run->context.diagnostics, (nb_place){0}, NB_USAGE,
                  "-o is for one preset, and there are %zu; --out-dir serves many", presets.count);
    else
        bake_all(run, &presets, seeds);
    nb_strings_free(&presets);
}
