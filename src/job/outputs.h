/* A job's outputs: where each goes, with which options, and every file that they make. */
#ifndef NB_JOB_OUTPUTS_H
#define NB_JOB_OUTPUTS_H

#include "format/output.h"
#include "job/context.h"

#define NB_SEED_MARK "{seed}"

/* What the command line says of outputs. */
typedef struct {
    nb_strings paths;   /* from -o; they replace a preset's own */
    const char *folder; /* that a preset's own go into, and may not leave */
    nb_output_options options;
    bool check, if_changed;
    uint32_t seed, seed_count; /* under bake --seeds: this job's, and how many there are; else 0 */
} nb_output_request;

/* {0} is the empty plan. */
typedef struct {
    const struct nb_decoder *original; /* set this before planning: the file that `convert` reads */
    nb_output *items;
    size_t count;
    nb_strings paths;      /* what the items point to */
    nb_strings main_files; /* the first file of each item */
    nb_strings files;      /* all of them, with slices and sidecars */
    nb_strings identities; /* the canonical paths of those that are regular files, or will be; sorted */
    nb_strings stale;      /* frames of an earlier bake, to remove */
} nb_output_plan;

/* True if this path can be an output: its extension names a container, or it is a pipe or a device. */
bool nb_is_output_path(const char *path);

/* `path` with the request's seed, if it has one, in place of each {seed}. Release it with free(). */
char *nb_path_with_seed(const char *path, const nb_output_request *request, nb_error *error);

/* Places and checks the outputs of a volume. `preset` may be NULL if the request has paths. Touches no file. */
bool nb_plan_outputs(nb_output_plan *plan, const nb_output_request *request, const nb_checked_preset *preset,
                     const nb_volume_spec *info, nb_job_context *context);
void nb_output_plan_free(nb_output_plan *plan);

/* That of the last output with this canonical path, or else `place`: a slice or a sidecar has none of its own. */
nb_place nb_place_of_output(const nb_output_plan *plan, const char *identity, nb_place place);

#endif
