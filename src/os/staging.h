/* Writing files so that a target is always the old file or the new one, whole.
 *
 * A staging holds the files of one job. Each is written beside its target, and nothing is renamed into place before
 * nb_staging_commit(). A target that is not a regular file (a pipe, /dev/null) is written to, never replaced.
 * Only one thread at a time may use a staging and its files. Every error message starts with the target's path. */
#ifndef NB_OS_STAGING_H
#define NB_OS_STAGING_H

#include "base/io.h"
#include "os/temporary_names.h"

typedef struct nb_staged_file nb_staged_file;

typedef struct {
    nb_destination destination; /* what is created here joins the staging; the commit makes the folders that it needs */
    bool (*may_replace)(const char *path, nb_error *error); /* asked of each file that exists; may be NULL */
    nb_staged_file *first, *last;
    size_t count;
    nb_temporary_names names;
} nb_staging;

nb_staging nb_staging_make(void);
/* Removes whatever was not committed. */
void nb_staging_free(nb_staging *staging);

/* Removes a file, or the link of that name. */
bool nb_file_remove(const char *path, nb_error *error);

/* Told of each file once it is in place. `changed` is false if an identical target was left alone. */
typedef void nb_commit_callback(void *context, const char *path, uint64_t size, bool changed);

/* Closes all files, then puts them in place. With `if_changed`, a target with the same bytes stays untouched. */
bool nb_staging_commit(nb_staging *staging, bool if_changed, nb_commit_callback *callback, void *context,
                       nb_error *error);

#endif
