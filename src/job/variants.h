/* Variants of a job's preset: for a seed, and for the outputs that need a sweep of their own, which are those with
 * their own size and those of motion vectors. */
#ifndef NB_JOB_VARIANTS_H
#define NB_JOB_VARIANTS_H

#include "job/job_state.h"

/* Has the job read its preset with this seed, after every --set. The caller frees `settings` once it is read. */
bool nb_job_set_seed(nb_job *job, uint32_t seed, nb_strings *settings, nb_error *error);

static inline bool nb_is_variant(const nb_output *output) {
    return output->options.motion || output->options.size.side[0];
}

/* A writer or, under --check, a checker. */
nb_sink *nb_open_output(nb_job *job, const nb_output *output, const nb_volume_spec *spec, nb_error *error);

/* Whether the job's own sweep must fill job->motion, since its input is no preset that could be baked again. */
bool nb_keeps_frames(const nb_job *job);

/* Bakes the job's preset again for each. Outputs of one size share a sweep. */
bool nb_sweep_variants(nb_job *job);

#endif
