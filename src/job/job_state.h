/* What a job holds. job.h says how it is run. */
#ifndef NB_JOB_JOB_STATE_H
#define NB_JOB_JOB_STATE_H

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

#endif
