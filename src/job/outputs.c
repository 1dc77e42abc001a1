#include "job/outputs.h"

#include "base/memory.h"
#include "base/path.h"
#include "job/flags.h"
#include "os/file.h"
#include "os/paths.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    nb_output_plan *plan;
    const nb_output_request *request;
    const char *folder;
    char *boundary; /* the folder's canonical path, or NULL where the user chose the paths */
} planner;

bool nb_is_output_path(const char *path) {
    return nb_output_options_of(path) != 0 || nb_path_is_bare_stream(path) || nb_path_is_stream(path, stdout);
}

char *nb_path_with_seed(const char *path, const nb_output_request *request, nb_error *error) {
    nb_text text = {0};
    for (const char *mark; request->seed_count > 0 && (mark = strstr(path, NB_SEED_MARK)) != NULL;
         path = mark + strlen(NB_SEED_MARK))
        nb_text_printf(&text, "%.*s%u", (int)(mark - path), path, request->seed);
    nb_text_printf(&text, "%s", path);
    char *filled = nb_text_check(&text, error) ? nb_copy_string(text.bytes ? text.bytes : "", error) : NULL;
    nb_text_free(&text);
    return filled;
}

/* Points `path` to a string that the plan keeps. */
static bool fill_in_seed(const planner *self, const char **path, nb_error *error) {
    nb_strings *paths = &self->plan->paths;
    if (!nb_strings_take(paths, nb_path_with_seed(*path, self->request, error), error))
        return false;
    *path = paths->items[paths->count - 1];
    return true;
}

static bool check_seed_mark(const planner *self, const nb_output *output, nb_diagnostics *diagnostics) {
    const nb_output_request *request = self->request;
    const char *marked = self->boundary && strstr(request->folder, NB_SEED_MARK) ? request->folder
                         : strstr(output->name, NB_SEED_MARK)                    ? output->name
                                                                                 : NULL;
    if (marked && request->seed_count == 0)
        nb_warn(diagnostics, marked == output->name ? output->place : (nb_place){0}, NB_WARN_PLACEHOLDER,
                "{seed} stays in the name %s, since only bake --seeds A..B replaces it", marked);
    if (marked || request->seed_count < 2)
        return true;
    nb_report(diagnostics, output->place, NB_USAGE, "every seed would write %s; put {seed} in that name%s",
              output->name, self->boundary ? ", or in the folder, as in --out-dir \"out/{seed}\"" : "");
    return false;
}

/* A preset's paths are known to stay inside as text. A link in the folder could still lead out. */
static bool add_file(void *context, const char *path, nb_error *error) {
    const planner *self = context;
    char *identity = nb_path_canonical(path, error);
    bool ok = identity && nb_strings_add(&self->plan->files, path, error);
    if (ok && self->boundary && !nb_path_is_inside(self->boundary, identity))
        ok = nb_fail(error, NB_INVALID, "%s leads through a link to %s, outside the output folder %s", path, identity,
                     self->folder);
    if (ok && nb_path_kind_of(path) != NB_PATH_OTHER)
        return nb_strings_take(&self->plan->identities, identity, error);
    free(identity);
    return ok;
}

/* /dev/stdout gets KTX2 as any pipe does, also when the shell has led it to a regular file. */
static bool place_output(const planner *self, nb_output *output, nb_error *error) {
    nb_strings *paths = &self->plan->paths;
    if (!nb_strings_take(paths, nb_path_join(self->folder, output->name, error), error))
        return false;
    output->path = paths->items[paths->count - 1];
    if (self->boundary || nb_output_options_of(output->name) != 0 ||
        (!*nb_path_extension(output->name) && nb_path_kind_of(output->name) == NB_PATH_OTHER))
        return true;
    if (!nb_strings_take(paths, nb_format_string(error, "%s.ktx2", output->name), error))
        return false;
    output->name = paths->items[paths->count - 1];
    return true;
}

/* Where only the folder tells the seeds apart, their sidecars would share an id. */
static bool choose_id(const planner *self, nb_output *output, nb_error *error) {
    const nb_output_request *request = self->request;
    nb_strings *paths = &self->plan->paths;
    if (!self->boundary || request->seed_count == 0 || !strstr(request->folder, NB_SEED_MARK) ||
        strstr(output->name, NB_SEED_MARK))
        return true;
    if (!nb_strings_take(paths, nb_format_string(error, "%u/%s", request->seed, output->name), error))
        return false;
    output->id = paths->items[paths->count - 1];
    return true;
}

static bool plan_output(planner *self, nb_output *output, const nb_volume_spec *info, nb_job_context *context) {
    nb_output_plan *plan = self->plan;
    nb_error error;
    if (!check_seed_mark(self, output, &context->diagnostics))
        return false;
    if (!choose_id(self, output, &error) || !fill_in_seed(self, &output->name, &error) ||
        !place_output(self, output, &error))
        return nb_job_fail(context, output->place, &error);
    const nb_output_options *flags = &self->request->options;
    unsigned taken =
        plan->original ? nb_output_inherit(output, flags, plan->original, info) : nb_output_override(output, flags);
    context->flags_used |= nb_flags_reaching_output(taken, output, info) | (self->boundary ? NB_FLAG_OUT_DIR : 0);
    if (!nb_output_check(output, info, &nb_disk, &context->diagnostics))
        return false;
    size_t first = plan->files.count;
    bool ok = nb_output_each_path(output, info, add_file, self, &error) &&
              nb_strings_add(&plan->main_files, plan->files.items[first], &error);
    /* Others read a series of slices by the path with {z} in it. */
    if (ok && strcmp(plan->files.items[first], output->path) != 0)
        ok = nb_strings_take(&plan->identities, nb_path_canonical(output->path, &error), &error);
    return ok || nb_job_fail(context, output->place, &error);
}

static bool lies_under_another(const nb_strings *identities, const char *identity) {
    for (size_t length = 0; identity[length]; length++)
        if (identity[length] == '/' && nb_strings_search_start(identities, identity, length))
            return true;
    return false;
}

nb_place nb_place_of_output(const nb_output_plan *plan, const char *identity, nb_place place) {
    for (size_t i = 0; place.file && i < plan->count; i++) {
        nb_error ignored;
        char *canonical = plan->items[i].path ? nb_path_canonical(plan->items[i].path, &ignored) : NULL;
        if (canonical && strcmp(canonical, identity) == 0)
            place = plan->items[i].place;
        free(canonical);
    }
    return place;
}

static bool check_distinct(nb_output_plan *plan, nb_place place, nb_job_context *context) {
    nb_strings *identities = &plan->identities;
    nb_strings_sort(identities);
    for (size_t i = 0; i < identities->count; i++) {
        const char *identity = identities->items[i];
        bool is_twice = i > 0 && strcmp(identities->items[i - 1], identity) == 0;
        if (is_twice || lies_under_another(identities, identity)) {
            nb_report(&context->diagnostics, nb_place_of_output(plan, identity, place),
                      place.file ? NB_INVALID : NB_USAGE, "%s %s",
                      is_twice ? "two outputs write" : "one output would have to be the folder of", identity);
            return false;
        }
    }
    return true;
}

bool nb_plan_outputs(nb_output_plan *plan, const nb_output_request *request, const nb_checked_preset *preset,
                     const nb_volume_spec *info, nb_job_context *context) {
    bool own = request->paths.count == 0;
    size_t count = own ? preset->output_count : request->paths.count;
    nb_place place = {.file = own ? preset->path : NULL};
    planner self = {.plan = plan, .request = request, .folder = own ? request->folder : ""};
    nb_error error;
    plan->items = nb_allocate(count, sizeof *plan->items, &error);
    if (plan->items && own && fill_in_seed(&self, &self.folder, &error))
        self.boundary = nb_path_canonical(self.folder, &error);
    if (!plan->items || (own && !self.boundary))
        return nb_job_fail(context, place, &error);

    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        nb_output *output = &plan->items[plan->count++];
        *output = own ? preset->outputs[i] : (nb_output){.name = request->paths.items[i]};
        ok &= plan_output(&self, output, info, context);
    }
    free(self.boundary);
    return check_distinct(plan, place, context) && ok;
}

void nb_output_plan_free(nb_output_plan *plan) {
    free(plan->items);
    nb_strings_free(&plan->paths);
    nb_strings_free(&plan->main_files);
    nb_strings_free(&plan->files);
    nb_strings_free(&plan->identities);
    nb_strings_free(&plan->stale);
    *plan = (nb_output_plan){0};
}
