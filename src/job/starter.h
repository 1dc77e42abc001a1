/* The presets that are built into the program, for a user to start from. */
#ifndef NB_JOB_STARTER_H
#define NB_JOB_STARTER_H

#include "base/diagnostics.h"
#include "base/embedded.h"
#include "base/strings.h"

/* By its file's name, with or without .json and spelled as people type names. NULL if there is none. */
const nb_embedded_file *nb_starter_find(const char *name);

/* Appends its `comment`, if it has one. */
bool nb_starter_comment(const nb_embedded_file *starter, nb_text *comment, nb_diagnostics *diagnostics);

/* Adds its file's name, then those of all that it includes, directly or not. */
bool nb_starter_files(const nb_embedded_file *starter, nb_strings *names, nb_diagnostics *diagnostics);

#endif
