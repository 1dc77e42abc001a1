/* The folder that `noisebake open` serves, and the rule for what its page may read and write.
 *
 * The page may read what lies in the folder, and what the folder's presets referred to when it was opened. That second
 * list never grows, so a preset from a stranger's link gains nothing by being saved. No link leads out of the folder.
 */
#ifndef NB_SERVER_FOLDER_H
#define NB_SERVER_FOLDER_H

#include "base/io.h"
#include "base/strings.h"

/* Any thread may use it once it is open. */
typedef struct {
    nb_file_system files; /* the disk, as far as the page may read it */
    char *prefix;         /* the folder as the user named it: "", or a path that ends with a slash */
    char *start;          /* the name of the preset that the user named, or "" */
    char *canonical;
    nb_strings granted; /* the canonical paths outside the folder that may be read; sorted */
} nb_folder;

/* `path` is a folder, or a preset in one. Close it also after a failure. */
bool nb_folder_open(nb_folder *folder, const char *path, nb_error *error);
void nb_folder_close(nb_folder *folder);

/* Adds the names of the presets that are in it now. */
bool nb_folder_presets(const nb_folder *folder, nb_strings *names, nb_error *error);

/* These take paths as the process opens them, and refuse with NB_USAGE. */
bool nb_folder_may_read(const nb_folder *folder, const char *path, nb_error *error);
bool nb_folder_may_save(const nb_folder *folder, const char *path, nb_error *error);

#endif
