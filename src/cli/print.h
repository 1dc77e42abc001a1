/* All that the program says. Users' text goes through here, so that no name can move the cursor or forge a line. */
#ifndef NB_CLI_PRINT_H
#define NB_CLI_PRINT_H

#include "base/diagnostics.h"
#include "volume/stream.h"

#include <stdio.h>

/* Flushes standard output. Returns `status`, or NB_SYSTEM with a message if anything written there was lost. */
nb_status nb_print_finish(nb_status status);

/* Control characters, direction overrides and bytes that are not UTF-8 appear as \n, \x1b or \u202e. */
void nb_print_escaped(FILE *stream, const char *text);

/* Ends a line of standard output that has `indent` characters so far, breaking `text` at spaces. */
void nb_print_wrapped(const char *text, size_t indent);

/* "noisebake: error: message" on standard error. Both return the status. */
nb_status nb_print_error(const nb_error *error);
nb_status nb_print_failure(nb_status status, const char *format, ...) NB_PRINTF(2, 3);

/* Prints the list on standard error, empties it and returns its status. */
nb_status nb_print_diagnostics(nb_diagnostics *list);

/* The line for a written file, on standard output. */
void nb_print_written(const char *path);
/* The note for a removed frame, on standard error. */
void nb_print_removed(const char *path);

void nb_print_report(const char *json);

/* Draws a bar on standard error once the work has taken half a second, and erases it when the work ends. */
void nb_print_progress(nb_progress *progress);

#endif
