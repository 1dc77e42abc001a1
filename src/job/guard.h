/* The files that a job must not replace: any preset, and what a preset's own outputs are made from. */
#ifndef NB_JOB_GUARD_H
#define NB_JOB_GUARD_H

#include "job/outputs.h"

/* NB_USAGE if `path` holds a preset, even a broken one. */
bool nb_check_not_preset(const char *path, nb_error *error);

/* The canonical paths of the files that the job has read, sorted. */
bool nb_list_inputs(const nb_job_context *context, nb_strings *identities, nb_error *error);

/* Refuses a plan that would write one of `inputs`. */
bool nb_check_inputs_spared(const nb_output_plan *plan, const nb_strings *inputs, nb_job_context *context);

#endif
