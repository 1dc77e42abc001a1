/* The calls on files that posix/ and win32/ each implement, for the rest of os/. A failure leaves its reason in errno.
 */
#ifndef NB_OS_SYSTEM_H
#define NB_OS_SYSTEM_H

#include "base/io.h"
#include "base/strings.h"

#include <stdio.h>

/* An open file: a descriptor or a HANDLE. */
typedef intptr_t nb_handle;
enum { NB_NO_HANDLE = -1 };

/* Times are in nanoseconds. */
typedef struct {
    nb_path_kind kind;
    const char *noun;                           /* of all but a regular file: "folder", "pipe", "device" */
    uint64_t device, number, number_high, size; /* ReFS numbers its files in 128 bits */
    int64_t modified, changed;                  /* `changed` moves also when a tool puts `modified` back */
} nb_file_status;

/* Follows links. */
bool nb_status_of_path(const char *path, nb_file_status *status);
bool nb_status_of_handle(nb_handle handle, nb_file_status *status);

static inline bool nb_is_one_file(const nb_file_status *first, const nb_file_status *second) {
    return first->device == second->device && first->number == second->number &&
           first->number_high == second->number_high;
}

/* The time on the clock that stamps files. */
int64_t nb_file_clock(void);
void nb_sleep(int milliseconds);

/* Never waits, not even for a pipe. */
nb_handle nb_open_to_read(const char *path);
/* Opens a pipe or a device for writing. */
nb_handle nb_open_stream(const char *path);
/* That of stdout or stderr. It is not for closing. */
nb_handle nb_handle_of(FILE *stream);
bool nb_close(nb_handle handle);

/* The bytes that were read, which are fewer than `count` only at the file's end, or -1. */
int64_t nb_read_at(nb_handle handle, uint64_t offset, void *bytes, size_t count);
/* An offset of -1 writes where the file stands. */
bool nb_write_at(nb_handle handle, int64_t offset, const void *bytes, size_t count);

/* Waits until what was written is on the disk. */
bool nb_sync_file(nb_handle handle);
/* The same for the name of a file that was just renamed into `folder`, on a file system that can do that. */
void nb_sync_name(const char *folder, const char *path);
/* False for a missing file. A file that nobody may write counts for an administrator too. */
bool nb_is_read_only(const char *path);

/* Gives a new file the owner and the permissions of the one that it will replace, as far as the system lets it. */
void nb_copy_permissions(const char *from, nb_handle to);
/* Waits briefly while another program keeps `path` from being replaced. It need not exist. */
bool nb_await_replaceable(const char *path);
/* In one step. */
bool nb_replace_file(const char *from, const char *to);
void nb_remove_file(const char *path);

/* Opens or makes an empty file, and locks it until the handle is closed or the process ends. Fails with EBUSY if it is
 * locked already. On a file system without locks it only opens, and `is_held` is false. */
nb_handle nb_lock_file(const char *path, bool *is_held);

bool nb_make_folder(const char *path);
void nb_remove_folder(const char *path);
/* Adds the names in a folder that start with `prefix`, in any order. */
bool nb_read_folder(const char *folder, const char *prefix, nb_strings *names);
/* The system's folder for temporary files, as a new string. */
char *nb_temporary_folder(nb_error *error);

/* The reason that an errno stands for. Returns `buffer`. */
const char *nb_reason_text(int reason, char *buffer, size_t size);

#endif
