/* The process and its surroundings: signals, the clock and the terminal. */
#ifndef NB_OS_PROCESS_H
#define NB_OS_PROCESS_H

#include "base/strings.h"

#include <stdint.h>
#include <stdio.h>

/* Call first, with main()'s arguments. Returns them in UTF-8, without the program's name and with NULL after the last,
 * or NULL if memory ran out. From now on the standard streams take any bytes, a closed pipe and a file size limit are
 * write errors instead of signals, and no file that is opened can take the place of a closed standard stream.
 *
 * Standard error is buffered, so that the lines of parallel builds do not mix. Flush it after each. */
char **nb_process_start(int count, char **arguments);

/* A path as the user typed it, in the form that the rest of the program knows: with `/` between its parts. The result
 * lasts as long as the arguments do. NULL if memory ran out. */
const char *nb_path_argument(const char *argument);
/* Adds such a path, or the files that it matches if it has wildcards that this system's shells leave alone. */
bool nb_expand_path_argument(const char *argument, nb_strings *paths, nb_error *error);
/* False only if it is certain that no file matches this shell pattern. */
bool nb_pattern_may_match(const char *pattern);

/* Seconds on a clock that never jumps. */
double nb_seconds(void);

/* Bytes that nobody can guess. */
bool nb_random_bytes(uint8_t *bytes, size_t count, nb_error *error);

/* True for a terminal that can redraw a line. */
bool nb_is_terminal(FILE *stream);

#endif
