/* A file is written in the nearest folder above its target that exists, which is on the same file system. So a job that
 * fails has made no folder, and has none to take from under another bake. Data for a pipe or a device waits in the
 * system's temporary folder, since writers seek and a job may yet fail. */
#include "os/staging.h"

#include "base/checked.h"
#include "base/memory.h"
#include "base/path.h"
#include "os/file.h"
#include "os/paths.h"
#include "os/signals.h"
#include "os/temporary_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The first few files stay open, and so nameless, until the commit. */
enum { MOST_OPEN_FILES = 8, CHUNK_BYTES = 1 << 16 };

typedef enum {
    TARGET_FILE,   /* replaced */
    TARGET_STREAM, /* written to */
    TARGET_NULL,   /* /dev/null, for which nothing need be kept */
} target_kind;

struct nb_staged_file {
    nb_byte_writer writer;
    nb_staged_file *next;
    nb_temporary_file data;
    target_kind kind;
    bool is_spool, stays_open, unchanged, placed;
    char *target; /* with links followed */
    char *folder; /* where `data` lies */
    char path[];  /* as given */
};

static FILE *standard_stream(const char *path) {
    return nb_path_is_stream(path, stdout) ? stdout : nb_path_is_stream(path, stderr) ? stderr : NULL;
}

static void destroy_file(nb_staged_file *file) {
    nb_temporary_discard(&file->data);
    free(file->target);
    free(file->folder);
    free(file);
}

void nb_staging_free(nb_staging *staging) {
    for (nb_staged_file *file = staging->first, *next; file; file = next) {
        next = file->next;
        destroy_file(file);
    }
    staging->first = staging->last = NULL;
    nb_temporary_names_free(&staging->names);
}

/* Standard output that leads to a regular file is written to as well: it may be a log, with more before and after. */
static target_kind kind_of_target(const nb_staged_file *file, const nb_file_status *status) {
    if (status->kind != NB_PATH_FILE)
        return nb_paths_name_one_file("/dev/null", file->target) ? TARGET_NULL : TARGET_STREAM;
    bool is_nameless =
        nb_path_kind_of(file->path) != NB_PATH_MISSING && !nb_paths_name_one_file(file->path, file->target);
    return standard_stream(file->path) || is_nameless ? TARGET_STREAM : TARGET_FILE;
}

static char *nearest_folder(const char *target, nb_error *error) {
    char *folder = nb_copy_string(target, error);
    for (char *slash; folder && (slash = strrchr(folder, '/')) != NULL;) {
        slash[slash == folder] = 0;
        if (slash == folder || nb_path_kind_of(folder) != NB_PATH_MISSING)
            break;
    }
    return folder;
}

static bool start_file(nb_staging *staging, nb_staged_file *file, nb_error *error) {
    nb_file_status old;
    bool exists = nb_status_of_path(file->path, &old);
    if (!exists && errno != ENOENT)
        return nb_fail_system(error, file->path, "write");
    file->target = nb_path_resolve(file->path, error);
    if (!file->target)
        return false;
    exists = exists || nb_status_of_path(file->target, &old); /* as with "new/../old.png" */
    if (!*nb_path_name(file->path) || (exists && old.kind == NB_PATH_FOLDER))
        return nb_fail(error, NB_SYSTEM, "%s: cannot write: it is a folder", file->path);

    file->kind = exists ? kind_of_target(file, &old) : TARGET_FILE;
    if (exists && file->kind == TARGET_FILE && staging->may_replace && !staging->may_replace(file->path, error))
        return false;
    if (file->kind == TARGET_NULL && !file->is_spool)
        return true;
    file->folder = file->kind == TARGET_FILE ? nearest_folder(file->target, error) : nb_temporary_folder(error);
    if (!file->folder)
        return false;
    nb_remove_abandoned_files(file->folder);
    if (!nb_temporary_open(&file->data, &staging->names, file->folder))
        return nb_fail_system(error, file->path, "write");
    if (exists && file->kind == TARGET_FILE)
        nb_copy_permissions(file->target, file->data.handle);
    return true;
}

static bool write_data(nb_byte_writer *writer, uint64_t offset, const void *bytes, size_t count, nb_error *error) {
    const nb_staged_file *file = (nb_staged_file *)writer;
    if (file->folder && !nb_write_at(file->data.handle, (int64_t)offset, bytes, count))
        return nb_fail_system(error, file->path, "write");
    if (count > 0)
        writer->written.size = NB_MAX(writer->written.size, offset + count);
    return true;
}

static bool read_data(nb_byte_reader *reader, uint64_t offset, void *bytes, size_t count, nb_error *error) {
    nb_staged_file *file = (nb_staged_file *)reader;
    if (file->data.handle == NB_NO_HANDLE)
        file->data.handle = nb_open_to_read(file->data.name.path);
    int64_t got = file->data.handle != NB_NO_HANDLE ? nb_read_at(file->data.handle, offset, bytes, count) : -1;
    errno = got >= 0 ? EIO : errno;
    return got == (int64_t)count || nb_fail_system(error, file->path, "read its temporary file");
}

/* Reads the next chunk of what has been written. Returns its length, or 0 after an error. */
static size_t read_back(nb_staged_file *file, uint64_t offset, char chunk[CHUNK_BYTES], nb_error *error) {
    size_t count = (size_t)NB_MIN(file->writer.written.size - offset, CHUNK_BYTES);
    return read_data(&file->writer.written, offset, chunk, count, error) ? count : 0;
}

static bool close_data(nb_staged_file *file, nb_error *error) {
    return !file->folder || nb_temporary_close(&file->data, file->folder) || nb_fail_system(error, file->path, "write");
}

static bool end_data(nb_byte_writer *writer, nb_error *error) {
    nb_staged_file *file = (nb_staged_file *)writer;
    return file->stays_open || close_data(file, error);
}

static nb_byte_writer *add_file(nb_destination *destination, const char *path, bool is_spool, nb_error *error) {
    nb_staging *staging = (nb_staging *)destination;
    size_t path_bytes = strlen(path) + 1;
    nb_staged_file *file = nb_allocate(1, sizeof *file + path_bytes, error);
    if (!file)
        return NULL;
    memcpy(file->path, path, path_bytes);
    file->writer = (nb_byte_writer){{file->path, 0, read_data, NULL}, write_data, end_data};
    file->data.handle = NB_NO_HANDLE;
    file->is_spool = is_spool;
    file->stays_open = is_spool || staging->count < MOST_OPEN_FILES;
    if (!start_file(staging, file, error)) {
        destroy_file(file);
        return NULL;
    }
    *(staging->last ? &staging->last->next : &staging->first) = file;
    staging->last = file;
    staging->count += !is_spool;
    return &file->writer;
}

nb_staging nb_staging_make(void) {
    return (nb_staging){.destination = {add_file, &nb_disk}};
}

bool nb_file_remove(const char *path, nb_error *error) {
    nb_remove_file(path);
    int reason = errno;
    bool is_gone = nb_path_kind_of(path) == NB_PATH_MISSING;
    errno = reason;
    return is_gone || nb_fail_system(error, path, "remove it");
}

/* A target that cannot be read counts as different. */
static bool equals_target(nb_staged_file *file) {
    nb_error ignored;
    nb_byte_reader *old = nb_disk.open(&nb_disk, file->target, &ignored);
    bool equal = old && old->size == file->writer.written.size;
    char ours[CHUNK_BYTES], theirs[CHUNK_BYTES];
    for (uint64_t offset = 0; equal && offset < file->writer.written.size;) {
        size_t count = read_back(file, offset, ours, &ignored);
        equal = count > 0 && nb_bytes_read(old, offset, theirs, count, &ignored) && memcmp(ours, theirs, count) == 0;
        offset += count;
    }
    nb_bytes_close(old);
    return equal;
}

static bool copy_to_stream(nb_staged_file *file, nb_error *error) {
    FILE *standard = standard_stream(file->path);
    nb_handle stream = standard ? nb_handle_of(standard) : nb_open_stream(file->path);
    if (stream == NB_NO_HANDLE || (standard && fflush(standard) != 0))
        return nb_fail_system(error, file->path, "write");
    char chunk[CHUNK_BYTES];
    bool copied = true;
    for (uint64_t offset = 0; copied && offset < file->writer.written.size;) {
        size_t count = read_back(file, offset, chunk, error);
        copied = count > 0 && (nb_write_at(stream, -1, chunk, count) || nb_fail_system(error, file->path, "write"));
        offset += count;
    }
    bool closed = standard || nb_close(stream);
    return copied && (closed || nb_fail_system(error, file->path, "write"));
}

/* All that may take long, and so must stay open to Ctrl-C. It leaves only files that want renaming unplaced. */
static bool prepare_commit(nb_staged_file *file, bool if_changed, nb_error *error) {
    if (file->is_spool) {
        nb_temporary_discard(&file->data);
        return true;
    }
    if (file->kind == TARGET_STREAM && !copy_to_stream(file, error))
        return false;
    file->unchanged = file->kind == TARGET_FILE && if_changed && equals_target(file);
    file->placed = file->unchanged || file->kind != TARGET_FILE;
    if (!file->placed)
        return end_data(&file->writer, error) &&
               (nb_await_replaceable(file->target) || nb_fail_system(error, file->path, "replace it"));
    nb_temporary_discard(&file->data);
    return true;
}

static bool wants_renaming(const nb_staged_file *file) {
    return !file->is_spool && !file->placed;
}

/* Makes the folders between the temporary file and its target, and lists them in `made`. */
static bool make_folders(nb_staged_file *file, nb_strings *made, nb_error *error) {
    bool ready = true;
    for (char *slash = file->target + strlen(file->folder); ready && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = 0;
        if (!nb_make_folder(file->target)) {
            ready = errno == EEXIST || nb_fail_system(error, file->path, "make its folder");
        } else if (!nb_strings_add(made, file->target, error)) {
            nb_remove_folder(file->target);
            ready = false;
        }
        *slash = '/';
    }
    return ready;
}

/* Whatever needs room on the disk comes before the first rename, so that a job's files change together. */
static bool rename_all(nb_staging *staging, nb_error *error) {
    nb_strings made = {0};
    bool ok = true;
    for (nb_staged_file *file = staging->first; ok && file; file = file->next)
        ok = !wants_renaming(file) || (close_data(file, error) && make_folders(file, &made, error));
    for (nb_staged_file *file = staging->first; ok && file; file = file->next) {
        if (!wants_renaming(file))
            continue;
        file->placed = nb_replace_file(file->data.name.path, file->target);
        ok = file->placed || nb_fail_system(error, file->path, "write");
        if (ok)
            nb_temporary_forget(&file->data.name);
    }
    for (size_t i = made.count; !ok && i-- > 0;)
        nb_remove_folder(made.items[i]);
    nb_strings_free(&made);
    return ok;
}

bool nb_staging_commit(nb_staging *staging, bool if_changed, nb_commit_callback *callback, void *context,
                       nb_error *error) {
    for (nb_staged_file *file = staging->first; file; file = file->next)
        if (!prepare_commit(file, if_changed, error))
            return false;
    unsigned deferred = nb_signals_defer();
    bool renamed = rename_all(staging, error);
    nb_signals_resume(deferred);
    for (const nb_staged_file *file = staging->first; callback && file; file = file->next)
        if (file->placed)
            callback(context, file->path, file->writer.written.size, !file->unchanged);
    return renamed;
}
