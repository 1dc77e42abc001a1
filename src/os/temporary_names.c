/* The names start with a dot, so that engines do not import the files. They do not hold the target's name, which may be
 * as long as a name can be. */
#include "os/temporary_names.h"

#include "base/memory.h"
#include "base/text.h"
#include "os/signals.h"
#include "os/system.h"
#include "os/temporary.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX ".noisebake-"
#define STEM PREFIX "%016" PRIx64

/* Each lock keeps a file open, and a job may write to thousands of folders. */
enum { MOST_LOCKS = 8, MOST_LOCK_TRIES = 100, ID_DIGITS = 16, STEM_LENGTH = sizeof PREFIX - 1 + ID_DIGITS };

struct nb_folder_lock {
    nb_folder_lock *next;
    nb_handle handle;
    nb_temporary file;
    uint64_t id;
    bool is_held; /* false on a file system without locks */
    char folder[];
};

/* The address tells apart jobs that start at the same instant. */
static uint64_t new_id(const void *address) {
    return (uint64_t)nb_file_clock() ^ (uint64_t)(uintptr_t)address << 20;
}

static char *lock_path(const char *folder, uint64_t id) {
    nb_error error;
    char *path = nb_format_string(&error, "%s/" STEM ".lock", folder, id);
    errno = path ? errno : ENOMEM;
    return path;
}

static nb_folder_lock *add_lock(nb_temporary_names *names, const char *folder) {
    nb_error error;
    nb_folder_lock *lock = nb_allocate(1, sizeof *lock + strlen(folder) + 1, &error);
    int reason = lock ? EBUSY : ENOMEM;
    for (unsigned i = 0; reason == EBUSY && i < MOST_LOCK_TRIES; i++) {
        lock->id = new_id(lock) + i;
        char *path = lock_path(folder, lock->id);
        lock->handle = path ? nb_lock_file(path, &lock->is_held) : NB_NO_HANDLE;
        if (lock->handle != NB_NO_HANDLE) {
            nb_temporary_add(&lock->file, path);
            memcpy(lock->folder, folder, strlen(folder) + 1);
            lock->next = names->first;
            return names->first = lock;
        }
        reason = errno;
        free(path);
    }
    free(lock);
    errno = reason;
    return NULL;
}

/* A file without a lock gets a dash in place of the dot, and so is never taken for abandoned. */
char *nb_temporary_name(nb_temporary_names *names, const char *folder) {
    nb_folder_lock *lock = names->first;
    int count = 0;
    for (; lock && strcmp(lock->folder, folder) != 0; lock = lock->next)
        count++;
    if (!lock && count < MOST_LOCKS && (lock = add_lock(names, folder)) == NULL)
        return NULL;
    nb_error error;
    char *path = nb_format_string(&error, "%s/" STEM "%c%u.tmp", folder, lock ? lock->id : new_id(names),
                                  lock && lock->is_held ? '.' : '-', names->names_given++);
    errno = path ? errno : ENOMEM;
    return path;
}

void nb_temporary_names_free(nb_temporary_names *names) {
    for (nb_folder_lock *lock = names->first, *next; lock; lock = next) {
        next = lock->next;
        nb_temporary_remove(&lock->file);
        nb_close(lock->handle);
        free(lock);
    }
    names->first = NULL;
}

/* What follows ".noisebake-ID.", or "" if the name does not start so. */
static const char *ending_of(const char *name) {
    bool has_id = strspn(name + strlen(PREFIX), "0123456789abcdef") == ID_DIGITS && name[STEM_LENGTH] == '.';
    return has_id ? name + STEM_LENGTH + 1 : "";
}

static bool is_data_name(const char *name) {
    size_t digits = strspn(ending_of(name), "0123456789");
    return digits > 0 && strcmp(ending_of(name) + digits, ".tmp") == 0;
}

/* Takes the lock of files that share an id, if it is free, and then removes them as their owner. That makes
 * the lock's file if it is missing, so a signal must wait until it is gone again. */
static void remove_unless_locked(const char *folder, char *const *names, size_t count) {
    bool is_held = false;
    char *lock = lock_path(folder, strtoull(names[0] + strlen(PREFIX), NULL, 16));
    unsigned deferred = nb_signals_defer();
    nb_handle handle = lock ? nb_lock_file(lock, &is_held) : NB_NO_HANDLE;
    for (size_t i = 0; is_held && i < count; i++) {
        nb_error ignored;
        char *path = is_data_name(names[i]) ? nb_format_string(&ignored, "%s/%s", folder, names[i]) : NULL;
        if (path)
            nb_remove_file(path);
        free(path);
    }
    if (is_held)
        nb_remove_file(lock);
    if (handle != NB_NO_HANDLE)
        nb_close(handle);
    nb_signals_resume(deferred);
    free(lock);
}

static void clean_folder(const char *folder) {
    nb_strings names = {0};
    nb_read_folder(folder, PREFIX, &names);
    nb_strings_sort(&names);
    for (size_t first = 0, end = 1; first < names.count; first = end++) {
        const char *name = names.items[first];
        if (!is_data_name(name) && strcmp(ending_of(name), "lock") != 0)
            continue;
        while (end < names.count && strncmp(names.items[end], name, STEM_LENGTH + 1) == 0)
            end++;
        remove_unless_locked(folder, names.items + first, end - first);
    }
    nb_strings_free(&names);
}

/* Listing a folder again for each of its thousands of outputs would take quadratic time, so the process remembers the
 * hashes of recent folders. */
static bool was_cleaned(const char *folder) {
    static _Atomic uint64_t recent[256];
    uint64_t hash = 0;
    for (; *folder; folder++)
        hash = (hash + (unsigned char)*folder) * 0x9e3779b97f4a7c15u;
    return atomic_exchange(&recent[hash >> 56], hash) == hash;
}

void nb_remove_abandoned_files(const char *folder) {
    nb_error ignored;
    char *path = nb_copy_string(folder, &ignored);
    while (path && !was_cleaned(path)) {
        clean_folder(path);
        char *slash = strrchr(path, '/');
        /* Before a share's name stands that of its server, which is no folder. */
        if (!slash || slash == path || (strncmp(path, "//", 2) == 0 && slash == strchr(path + 2, '/')))
            break;
        *slash = 0;
    }
    free(path);
}
