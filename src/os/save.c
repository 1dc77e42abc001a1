#include "os/save.h"

#include "base/path.h"
#include "os/file.h"
#include "os/paths.h"
#include "os/signals.h"
#include "os/temporary_file.h"

#include <stdlib.h>
#include <string.h>

static bool holds(const char *path, const nb_span *expected) {
    nb_error ignored;
    size_t size = 0;
    char *bytes = expected ? nb_file_load(&nb_disk, path, expected->size, &size, &ignored) : NULL;
    bool equal = bytes && size == expected->size && memcmp(bytes, expected->bytes, size) == 0;
    free(bytes);
    return equal;
}

static bool check_seen(const char *path, const nb_span *seen, nb_error *error) {
    return nb_path_kind_of(path) == NB_PATH_MISSING || holds(path, seen) ||
           nb_fail(error, NB_DIFFERENT, "%s: the file on disk is not the one that was opened", path);
}

/* A failure shows when the file is made. */
static void make_folders(char *target) {
    for (char *slash = target; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = 0;
        nb_make_folder(target);
    }
}

static bool write_and_sync(nb_temporary_file *file, const char *target, nb_span content) {
    nb_copy_permissions(target, file->handle);
    return nb_write_at(file->handle, 0, content.bytes, content.size) && nb_sync_file(file->handle);
}

/* The old file is compared after the slow steps, so that another program has the least time to slip a change in. */
static bool replace(const char *path, const char *target, const char *folder, nb_span content, const nb_span *seen,
                    nb_error *error) {
    nb_temporary_names names = {0};
    nb_temporary_file file;
    nb_remove_abandoned_files(folder);
    bool ok = (nb_temporary_open(&file, &names, folder) && write_and_sync(&file, target, content) &&
               nb_await_replaceable(target)) ||
              nb_fail_system(error, path, "write");
    unsigned deferred = nb_signals_defer();
    ok = ok && check_seen(path, seen, error) &&
         ((nb_temporary_close(&file, folder) && nb_replace_file(file.name.path, target)) ||
          nb_fail_system(error, path, "write"));
    if (ok) {
        nb_temporary_forget(&file.name);
        nb_sync_name(folder, target);
    }
    nb_temporary_discard(&file);
    nb_temporary_names_free(&names);
    nb_signals_resume(deferred);
    return ok;
}

bool nb_save(const char *path, nb_span content, const nb_span *seen, nb_error *error) {
    if (holds(path, &content))
        return true;
    if (!check_seen(path, seen, error))
        return false;
    if (nb_is_read_only(path))
        return nb_fail(error, NB_SYSTEM, "%s: cannot write: it is read-only", path);
    char *target = nb_path_resolve(path, error), *folder = target ? nb_path_beside(target, ".", error) : NULL;
    if (folder)
        make_folders(target);
    bool saved = folder && replace(path, target, folder, content, seen, error);
    free(folder);
    free(target);
    return saved;
}
