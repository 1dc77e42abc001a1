/* What the commands that write share: the flags about outputs, and the run that those describe. */
#ifndef NB_CLI_WRITING_H
#define NB_CLI_WRITING_H

#include "cli/session.h"
#include "job/job.h"

/* The first member of such a command's settings, so that its groups need no offset. */
typedef struct {
    nb_session_flags session;
    nb_run_def run;
} nb_writing_flags;

extern const nb_flag nb_output_path_flags[];  /* -o */
extern const nb_flag nb_writing_flag_table[]; /* the output options */
extern const nb_flag nb_run_flags[];          /* --check, --if-changed, --depfile, --report */

/* Does a command's jobs. */
typedef void nb_writing_work(nb_run *run, const void *settings, const nb_strings *operands);

/* Opens the session and the run, calls `work` with `flags` as its settings, and finishes both. */
nb_status nb_run_writing_command(const nb_writing_flags *flags, const nb_strings *operands, nb_writing_work *work);

#endif
