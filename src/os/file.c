#include "os/file.h"

#include "base/memory.h"
#include "base/path.h"
#include "os/system.h"
#include "os/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    nb_byte_reader reader;
    nb_handle handle;
    char path[];
} disk_file;

void nb_error_from_system(nb_error *error, const char *path, const char *action) {
    char reason[200];
    nb_error_set(error, NB_SYSTEM, "%.1800s: cannot %s: %s", path, action,
                 nb_reason_text(errno, reason, sizeof reason));
}

static bool check_regular(const char *path, const nb_file_status *status, nb_error *error) {
    return status->kind == NB_PATH_FILE ||
           nb_fail(error, NB_SYSTEM, "%s: is a %s, not a regular file", path, status->noun);
}

/* Looks before it opens, since opening a device can set it off, and again after, since the path may have changed. */
static bool open_regular(disk_file *file, nb_error *error) {
    nb_file_status status;
    if (!nb_status_of_path(file->path, &status))
        return nb_fail_system(error, file->path, "read");
    if (!check_regular(file->path, &status, error))
        return false;
    file->handle = nb_open_to_read(file->path);
    if (file->handle == NB_NO_HANDLE || !nb_status_of_handle(file->handle, &status))
        return nb_fail_system(error, file->path, "read");
    file->reader.size = status.size;
    return check_regular(file->path, &status, error);
}

static bool read_file(nb_byte_reader *reader, uint64_t offset, void *bytes, size_t count, nb_error *error) {
    const disk_file *file = (disk_file *)reader;
    int64_t got = nb_read_at(file->handle, offset, bytes, count);
    if (got < 0)
        return nb_fail_system(error, file->path, "read");
    return (size_t)got == count || nb_fail(error, NB_SYSTEM, "%s: the file shrank while it was being read", file->path);
}

static void close_file(nb_byte_reader *reader) {
    if (((disk_file *)reader)->handle != NB_NO_HANDLE)
        nb_close(((disk_file *)reader)->handle);
    free(reader);
}

static nb_byte_reader *open_file(const nb_file_system *files, const char *path, nb_error *error) {
    (void)files;
    disk_file *file = nb_allocate(1, sizeof *file + strlen(path) + 1, error);
    if (!file) {
        nb_error_prefix(error, path);
        return NULL;
    }
    *file = (disk_file){{file->path, 0, read_file, close_file}, NB_NO_HANDLE};
    memcpy(file->path, path, strlen(path) + 1);
    if (open_regular(file, error))
        return &file->reader;
    close_file(&file->reader);
    return NULL;
}

static nb_path_kind kind_of(const nb_file_system *files, const char *path) {
    (void)files;
    return nb_path_kind_of(path);
}

const nb_file_system nb_disk = {kind_of, open_file, nb_utf8_from_utf16};

nb_path_kind nb_path_kind_of(const char *path) {
    nb_file_status status;
    return nb_status_of_path(path, &status) ? status.kind : NB_PATH_MISSING;
}

bool nb_paths_name_one_file(const char *first, const char *second) {
    nb_file_status a, b;
    return nb_status_of_path(first, &a) && nb_status_of_path(second, &b) && nb_is_one_file(&a, &b);
}

bool nb_path_is_stream(const char *path, FILE *stream) {
    nb_file_status named, opened;
    return nb_status_of_path(path, &named) && nb_status_of_handle(nb_handle_of(stream), &opened) &&
           nb_is_one_file(&named, &opened);
}

bool nb_path_is_bare_stream(const char *path) {
    return !*nb_path_extension(path) && (nb_path_kind_of(path) == NB_PATH_OTHER || nb_path_is_stream(path, stdout));
}

uint64_t nb_file_stamp(const nb_file_system *files, const char *path) {
    const uint64_t odd = 0x9e3779b97f4a7c15;
    nb_file_status file;
    if (files->kind_of(files, path) == NB_PATH_MISSING || !nb_status_of_path(path, &file))
        return 0;
    return ((file.number * odd + file.size) * odd + (uint64_t)file.modified) * odd + (uint64_t)file.changed;
}

bool nb_folder_list(const char *folder, nb_strings *names, nb_error *error) {
    nb_strings all = {0};
    bool ok = nb_read_folder(folder, "", &all) || nb_fail_system(error, folder, "list the folder");
    for (size_t i = 0; ok && i < all.count; i++)
        ok = all.items[i][0] == '.' || nb_strings_add(names, all.items[i], error);
    nb_strings_free(&all);
    nb_strings_sort(names);
    return ok;
}
