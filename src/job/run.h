/* A run is all the jobs of one call. It begins and ends them, tells how each went, and writes the depfile and the
 * report. */
#ifndef NB_JOB_RUN_H
#define NB_JOB_RUN_H

#include "job/flags.h"
#include "job/job.h"

typedef struct {
    uint32_t first, count; /* a count of 0: the presets' own */
} nb_seed_range;

/* What the flags say. {0} is every default. */
typedef struct {
    nb_strings settings; /* --set */
    nb_input_hint hint;
    unsigned flags_given; /* NB_FLAG_SET and NB_FLAG_OUT_DIR */
    uint32_t threads;
    unsigned isa_given;
    nb_isa isa;
    bool strict, quiet;
    unsigned silenced; /* as in nb_diagnostics */
    nb_output_request outputs;
    const char *depfile, *report; /* may be NULL */
} nb_run_def;

/* How a run reaches the user. */
typedef struct {
    void (*tell_written)(const char *path);
    nb_status (*tell_diagnostics)(nb_diagnostics *list); /* empties the list, and returns its status */
    void (*tell_report)(const char *json);
    nb_progress progress;
    void (*tell_removed)(const char *path); /* may be NULL */
} nb_run_listener;

/* Must not move between start and finish. */
typedef struct {
    const nb_run_def *def;
    nb_run_listener listener;
    bool quiet;             /* written files are not told */
    nb_job_context context; /* what jobs start from, the errors that belong to none, and the files that all have read */
    nb_status status;       /* the worst that has been told */
    nb_strings targets;     /* the main file of each output */
    nb_strings identities;  /* the canonical path of each file that was made */
    nb_text job_reports;
} nb_run;

/* Starts the threads. After a failure there is nothing to finish. `def` must outlive it. */
bool nb_run_start(nb_run *run, const nb_run_def *def, nb_run_listener listener, nb_error *error);
/* Writes the depfile, if all went well, and the report, and releases the run. Returns the exit code. */
nb_status nb_run_finish(nb_run *run);

void nb_run_begin_job(const nb_run *run, nb_job *job, const char *path);
/* Puts the job's files in place, all or none, unless it has an error. Then adds it to the run, and releases all of it
 * but its diagnostics. */
void nb_run_commit_job(nb_run *run, nb_job *job);
/* Tells the diagnostics, and returns the job's status. The second commits the job first. */
nb_status nb_run_tell_job(nb_run *run, nb_job *job);
nb_status nb_run_end_job(nb_run *run, nb_job *job);

/* Tells what is in the run's own diagnostics. The second adds an error first. */
void nb_run_tell(nb_run *run);
void nb_run_fail(nb_run *run, const nb_error *error);

/* Replaces a file that is no job's output, at once. */
bool nb_write_text_file(const char *path, nb_text *text, bool if_changed, nb_error *error);

#endif
