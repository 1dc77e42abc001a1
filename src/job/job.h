/* A job sends one input into its outputs: nb_run_begin_job(), open the input, nb_job_plan(), nb_job_sweep(),
 * nb_run_end_job(). After a failure, go straight to the end. */
#ifndef NB_JOB_JOB_H
#define NB_JOB_JOB_H

#include "job/variants.h"

/* Places and checks the outputs that the request names, or else the preset's own. */
bool nb_job_plan(nb_job *job);
/* The bytes that its sweep needs. False, with an error in the job, if its input cannot be swept. */
bool nb_job_memory(nb_job *job, uint64_t *bytes);
/* The one sweep of bake, check, info and preview. */
bool nb_job_sweep(nb_job *job);

/* The format that the statistics describe: the one from --format, or else the volume's own. */
nb_voxel_format nb_job_format(const nb_job *job);

/* Books the time since `clock` to a phase, and restarts `clock`. */
void nb_job_clock(nb_job *job, nb_phase phase);

#endif
