/* Saving a user's own work. Unlike an output it cannot be made again, so it is on the disk before it takes the old
 * file's place, and it replaces only what the user has seen. */
#ifndef NB_OS_SAVE_H
#define NB_OS_SAVE_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const void *bytes;
    size_t size;
} nb_span;

/* Whatever happens, the file is the old one or the new one, whole. It fails with NB_DIFFERENT if a file is there that
 * holds neither `seen` nor `content`. `seen` is NULL if no file is expected. A read-only file is refused. Folders are
 * made as needed. */
bool nb_save(const char *path, nb_span content, const nb_span *seen, nb_error *error);

#endif
