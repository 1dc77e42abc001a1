#include "server/folder.h"

#include "base/path.h"
#include "base/text.h"
#include "job/preset_list.h"
#include "os/file.h"
#include "os/paths.h"
#include "server/bundle.h"

#include <stdlib.h>
#include <string.h>

static bool names_same_machine(const char *path, const char *other) {
    size_t length = 2 + strcspn(path + 2, "/") + 1;
    for (size_t i = 0; i < length; i++)
        if (!other[i] || nb_lower_case(path[i]) != nb_lower_case(other[i]))
            return false;
    return true;
}

/* Windows signs in to the machine of a path such as //host/share as soon as anything asks about that path. */
static bool is_on_strange_machine(const nb_folder *folder, const char *path) {
    bool is_known = strncmp(path, "//", 2) != 0 || names_same_machine(path, folder->prefix) ||
                    names_same_machine(path, folder->canonical);
    for (size_t i = 0; !is_known && i < folder->granted.count; i++)
        is_known = names_same_machine(path, folder->granted.items[i]);
    return !is_known;
}

/* The canonical path if it may be read, else NULL. */
static char *admit(const nb_folder *folder, const char *path, nb_error *error) {
    char *canonical = NULL;
    if (!is_on_strange_machine(folder, path)) {
        canonical = nb_path_canonical(path, error);
        if (!canonical || nb_path_is_inside(folder->canonical, canonical) ||
            nb_strings_search(&folder->granted, canonical))
            return canonical;
    }
    free(canonical);
    nb_error_set(error, NB_USAGE,
                 "%s: this leads out of the folder. Outside it, noisebake open reads only what the folder's presets "
                 "named when it started, and never through a link in the folder",
                 path);
    return NULL;
}

bool nb_folder_may_read(const nb_folder *folder, const char *path, nb_error *error) {
    char *canonical = admit(folder, path, error);
    bool may = canonical != NULL;
    free(canonical);
    return may;
}

/* Folders such as .git and .vscode hold JSON that other programs obey. */
bool nb_folder_may_save(const nb_folder *folder, const char *path, nb_error *error) {
    char *canonical = admit(folder, path, error);
    if (!canonical)
        return false;
    size_t length = strlen(folder->prefix);
    bool is_start =
        *folder->start && strncmp(path, folder->prefix, length) == 0 && strcmp(path + length, folder->start) == 0;
    bool is_hidden = nb_path_is_inside(folder->canonical, canonical) &&
                     strstr(canonical + strlen(folder->canonical) - !*nb_path_name(folder->canonical), "/.");
    bool may = is_start || (nb_is_preset_name(canonical) && !is_hidden);
    free(canonical);
    return may || nb_fail(error, NB_USAGE, "%s: a preset's name ends in .json, and does not start with a dot", path);
}

static nb_path_kind guarded_kind(const nb_file_system *files, const char *path) {
    nb_error ignored;
    return nb_folder_may_read((const nb_folder *)files, path, &ignored) ? nb_path_kind_of(path) : NB_PATH_MISSING;
}

static nb_byte_reader *guarded_open(const nb_file_system *files, const char *path, nb_error *error) {
    return nb_folder_may_read((const nb_folder *)files, path, error) ? nb_disk.open(&nb_disk, path, error) : NULL;
}

bool nb_folder_presets(const nb_folder *folder, nb_strings *names, nb_error *error) {
    nb_strings all = {0};
    bool ok = nb_folder_list(*folder->prefix ? folder->prefix : ".", &all, error);
    for (size_t i = 0; ok && i < all.count; i++) {
        char *path = nb_path_beside(folder->prefix, all.items[i], error);
        bool is_preset = path && nb_is_preset_name(path) && guarded_kind(&folder->files, path) == NB_PATH_FILE;
        ok = path && (!is_preset || nb_strings_add(names, all.items[i], error));
        free(path);
    }
    nb_strings_free(&all);
    return ok;
}

/* True if some step of the path, other than "..", goes from within the folder to outside it. */
static bool leaves_by_link(const nb_folder *folder, const char *path) {
    bool was_within = !*folder->prefix && !nb_path_is_absolute(path), leaves = false;
    for (const char *step = path + strspn(path, "/"); *step && !leaves; step += strspn(step, "/")) {
        size_t length = strcspn(step, "/");
        nb_error ignored;
        char *start = nb_format_string(&ignored, "%.*s", (int)(step + length - path), path);
        char *canonical = start ? nb_path_canonical(start, &ignored) : NULL;
        bool is_within =
            canonical && (strcmp(canonical, folder->canonical) == 0 || nb_path_is_inside(folder->canonical, canonical));
        leaves = !start || (was_within && !is_within && !(length == 2 && strncmp(step, "..", 2) == 0));
        was_within = is_within;
        step += length;
        free(canonical);
        free(start);
    }
    return leaves;
}

/* The disk while the folder is being opened: whatever a preset asks for is granted. */
typedef struct {
    nb_file_system files;
    nb_folder *folder;
} granting_disk;

static const nb_file_system *grant(const nb_file_system *files, const char *path) {
    nb_folder *folder = ((const granting_disk *)files)->folder;
    nb_error ignored;
    if (!nb_folder_may_read(folder, path, &ignored) && !leaves_by_link(folder, path) &&
        nb_strings_take(&folder->granted, nb_path_canonical(path, &ignored), &ignored))
        nb_strings_sort(&folder->granted);
    return &folder->files;
}

static nb_path_kind granting_kind(const nb_file_system *files, const char *path) {
    return guarded_kind(grant(files, path), path);
}

static nb_byte_reader *granting_open(const nb_file_system *files, const char *path, nb_error *error) {
    return guarded_open(grant(files, path), path, error);
}

static bool grant_references(nb_folder *folder, nb_error *error) {
    granting_disk disk = {{granting_kind, granting_open, nb_disk.utf8_from_utf16}, folder};
    nb_strings names = {0};
    bool ok =
        nb_folder_presets(folder, &names, error) && (!*folder->start || nb_strings_add(&names, folder->start, error));
    for (size_t i = 0; ok && i < names.count; i++) {
        nb_bundle bundle = {&disk.files, folder->prefix, .skips_voxels = true};
        nb_bundle_add_project(&bundle, names.items[i]);
        ok = nb_text_check(&bundle.json, error);
        nb_text_free(&bundle.json);
    }
    nb_strings_free(&names);
    return ok;
}

bool nb_folder_open(nb_folder *folder, const char *path, nb_error *error) {
    bool is_folder = nb_path_kind_of(path) == NB_PATH_FOLDER;
    *folder = (nb_folder){.files = {guarded_kind, guarded_open, nb_disk.utf8_from_utf16}};
    folder->prefix = is_folder ? nb_path_join(path, "", error) : nb_path_beside(path, "", error);
    folder->start = nb_format_string(error, "%s", is_folder ? "" : nb_path_name(path));
    if (!folder->prefix || !folder->start)
        return false;
    folder->canonical = nb_path_canonical(*folder->prefix ? folder->prefix : ".", error);
    if (!folder->canonical)
        return false;
    nb_byte_reader *preset = is_folder ? NULL : guarded_open(&folder->files, path, error);
    bool exists = is_folder || preset;
    nb_bytes_close(preset);
    return exists && grant_references(folder, error);
}

void nb_folder_close(nb_folder *folder) {
    free(folder->prefix);
    free(folder->start);
    free(folder->canonical);
    nb_strings_free(&folder->granted);
}
