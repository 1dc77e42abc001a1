/* A preset on disk: the program reads its files, and the library their text. */
#ifndef NB_JOB_PRESET_FILE_H
#define NB_JOB_PRESET_FILE_H

#include "base/io.h"
#include "library/preset.h"

/* Copies the preset's errors and warnings to `diagnostics`. The preset may not be valid. NULL only if memory ran out,
 * which is reported too. `options` may be NULL. */
nb_preset *nb_preset_file_open(const nb_file_system *files, const char *path, const nb_preset_options *options,
                               nb_diagnostics *diagnostics);

/* The file's text as UTF-8, to release with free(). */
char *nb_preset_file_text(const nb_file_system *files, const char *path, nb_error *error);

/* One spelling for all paths to a preset, to release with free(). Links are followed in the folder alone: a link to a
 * preset has its own name and reads its inputs beside the link, so it is another preset. */
char *nb_preset_file_identity(const char *path, nb_error *error);

#endif
