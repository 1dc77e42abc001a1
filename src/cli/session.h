/* What all commands that bake or read volumes share: their flags, and the job context that those describe. */
#ifndef NB_CLI_SESSION_H
#define NB_CLI_SESSION_H

#include "cli/command.h"
#include "cli/print.h"
#include "job/context.h"

/* {0} is every default. */
typedef struct {
    nb_strings settings; /* --set */
    nb_input_hint hint;
    uint32_t threads;
    unsigned isa_given;
    nb_isa isa;
    bool strict;
    unsigned silenced;
    bool quiet;
} nb_session_flags;

/* Groups over an nb_session_flags. */
extern const nb_flag nb_set_flags[];          /* --set */
extern const nb_flag nb_session_flag_table[]; /* --input-size, --input-format, -j, --isa, --strict, --no-warn, -q */

/* Stores an nb_voxel_format. The flag's choices are nb_voxel_formats, or NULL to keep them out of the help. */
nb_flag_parser nb_parse_voxel_format;

/* Must not move while it is open. */
typedef struct {
    nb_job_context context; /* points to the members below */
    nb_diagnostics diagnostics;
    nb_progress_bar bar;
    nb_strings files_read;
} nb_session;

/* Starts the threads. `flags` must outlive the session. After a failure there is nothing to close. */
bool nb_session_open(nb_session *session, const nb_session_flags *flags, nb_error *error);
/* Prints the diagnostics that are left, and returns their status. */
nb_status nb_session_close(nb_session *session);

#endif
