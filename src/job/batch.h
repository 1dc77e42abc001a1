/* Baking many presets in one call, each after those whose outputs it reads. */
#ifndef NB_JOB_BATCH_H
#define NB_JOB_BATCH_H

#include "job/job.h"

/* Adds the presets that the arguments stand for, each once. A folder stands for the presets directly in it. A folder
 * that gives none is an error in the context's diagnostics, and does not stop the rest. */
void nb_find_presets(const nb_strings *arguments, nb_strings *presets, const nb_job_context *context);

/* A preset that fails stops only those that read its outputs. */
void nb_bake_presets(nb_run *run, const nb_strings *presets);

#endif
