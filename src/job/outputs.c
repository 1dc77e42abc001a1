#include "job/outputs.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    nb_output_plan *plan;
    const char *folder;
    char *boundary; /* the folder's canonical path, or NULL where the user chose the paths */
} planner;

bool nb_is_output_path(const char *path) {
    return nb_output_options_of(path) != 0;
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

static bool plan_output(planner *self, nb_output *output, const nb_volume_info *info, const nb_job_context *context) {
    nb_output_plan *plan = self->plan;
    nb_error error;
    if (!nb_strings_take(&plan->paths, nb_path_join(self->folder, output->name, &error), &error))
        return nb_job_fail(context, output->place, &error);
    output->path = plan->paths.items[plan->paths.count - 1];
    if (!nb_output_check(output, info, context->diagnostics))
        return false;
    size_t first = plan->files.count;
    return (nb_output_each_path(output, info, add_file, self, &error) &&
            nb_strings_add(&plan->main_files, plan->files.items[first], &error)) ||
           nb_job_fail(context, output->place, &error);
}

static bool check_distinct(nb_strings *identities, nb_place place, const nb_job_context *context) {
    nb_strings_sort(identities);
    for (size_t i = 1; i < identities->count; i++) {
        if (strcmp(identities->items[i - 1], identities->items[i]) == 0) {
            nb_report(context->diagnostics, place, place.file ? NB_INVALID : NB_USAGE, "two outputs write %s",
                      identities->items[i]);
            return false;
        }
    }
    return true;
}

bool nb_plan_outputs(nb_output_plan *plan, const nb_output_request *request, const nb_preset *preset,
                     const nb_volume_info *info, const nb_job_context *context) {
    bool own = request->paths.count == 0;
    size_t count = own ? preset->output_count : request->paths.count;
    nb_place place = {.file = own ? preset->path : NULL};
    planner self = {.plan = plan, .folder = own ? request->folder : ""};
    nb_error error;
    plan->items = nb_allocate(count, sizeof *plan->items, &error);
    if (plan->items && own)
        self.boundary = nb_path_canonical(self.folder, &error);
    if (!plan->items || (own && !self.boundary))
        return nb_job_fail(context, place, &error);

    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        nb_output *output = &plan->items[plan->count++];
        *output = own ? preset->outputs[i] : (nb_output){.name = request->paths.items[i]};
        output->path = output->name;
        nb_output_override(output, &request->options);
        ok &= plan_output(&self, output, info, context);
    }
    free(self.boundary);
    return check_distinct(&plan->identities, place, context) && ok;
}

void nb_output_plan_free(nb_output_plan *plan) {
    free(plan->items);
    nb_strings_free(&plan->paths);
    nb_strings_free(&plan->main_files);
    nb_strings_free(&plan->files);
    nb_strings_free(&plan->identities);
    *plan = (nb_output_plan){0};
}
