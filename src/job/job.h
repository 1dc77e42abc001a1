/* A job sends one input into its outputs: nb_run_begin_job(), open the input, nb_job_plan(), nb_job_sweep(),
 * nb_run_end_job(). After a failure, go straight to the end. */
#ifndef NB_JOB_JOB_H
#define NB_JOB_JOB_H

#include "job/input.h"
#include "job/outputs.h"
#include "os/staging.h"
#include "preview/miniature.h"
#include "volume/bounds.h"
#include "volume/motion.h"
#include "volume/stats.h"

typedef enum { NB_PHASE_OPEN, NB_PHASE_PREPARE, NB_PHASE_SWEEP, NB_PHASE_COMMIT, NB_PHASE_COUNT } nb_phase;

typedef struct {
    const char *path; /* names it in the report */
    nb_job_context context;
    const nb_output_request *request;
    nb_job_input input;

    /* What the sweep fills. Each has a sink. */
    nb_output_plan outputs; /* written to `staging`, or compared with the disk */
    nb_staging staging;
    bool wants_stats, stats_are_unrounded; /* else they are of nb_job_format() */
    nb_volume_stats stats;                 /* no channels until the sweep is done */
    nb_miniature_def miniature_def;        /* {0} for no miniature */
    nb_miniature miniature;                /* for the caller to release */
    bool wants_bounds;                     /* the job decides this itself */
    nb_bounds bounds;
    nb_motion motion;

    double clock, seconds[NB_PHASE_COUNT];
} nb_job;

/* Has the job read its preset with a setting after every --set. The caller frees `settings` once it is read. The first
 * takes over `setting`, which is NULL after an error. */
bool nb_job_add_setting(nb_job *job, char *setting, nb_strings *settings, nb_error *error);
bool nb_job_set_seed(nb_job *job, uint32_t seed, nb_strings *settings, nb_error *error);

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
