/* What a job's functions work with, and where they leave their errors. */
#ifndef NB_JOB_CONTEXT_H
#define NB_JOB_CONTEXT_H

#include "base/io.h"
#include "base/strings.h"
#include "preset/preset.h"
#include "volume/stream.h"

typedef struct {
    const nb_host *host;
    const nb_file_system *files; /* through which presets and their volumes are read */
    nb_progress *progress;       /* may be NULL */
    nb_preset_options preset;    /* for presets that are named on the command line */
    nb_input_hint hint;          /* for volumes that do not describe themselves, unless their field does */

    uint64_t cache_memory; /* what a bake may spend on speed, beyond its need */
    size_t other_jobs;     /* that run at the same time, and want as much */
    unsigned flags_used;   /* as in job/flags.h */
    nb_diagnostics diagnostics;
    nb_strings files_read; /* each file that was read or tried, perhaps more than once */
} nb_job_context;

/* Reports `error` and is false. */
static inline bool nb_job_fail(nb_job_context *context, nb_place place, const nb_error *error) {
    nb_report_error(&context->diagnostics, place, error);
    return false;
}

#endif
