/* Reading files. Every error message starts with the path. */
#ifndef NB_OS_FILE_H
#define NB_OS_FILE_H

#include "base/io.h"
#include "base/strings.h"

#include <stdio.h>

/* The real files. Only a regular one opens: a folder, a pipe or a device is refused (NB_SYSTEM), never waited on. */
extern const nb_file_system nb_disk;

/* Follows links. */
nb_path_kind nb_path_kind_of(const char *path);
/* False if either is missing. Follows links. */
bool nb_paths_name_one_file(const char *first, const char *second);

/* True if this is a name, such as /dev/stdout, for the file or pipe that `stream` writes to. */
bool nb_path_is_stream(const char *path, FILE *stream);

/* True for standard output, a pipe or a device whose name has no extension to say what should be written to it. */
bool nb_path_is_bare_stream(const char *path);

/* A number that changes whenever the file does. It is 0 unless `files`, which is some view of the disk, has the file.
 */
uint64_t nb_file_stamp(const nb_file_system *files, const char *path);

/* Adds the names in a folder, sorted by their bytes, without those that start with a dot. */
bool nb_folder_list(const char *folder, nb_strings *names, nb_error *error);

/* Fills `error` with "`path`: cannot `action`: " and the system's last reason, as NB_SYSTEM. */
void nb_error_from_system(nb_error *error, const char *path, const char *action);
#define nb_fail_system(error, path, action) (nb_error_from_system((error), (path), (action)), false)

#endif
