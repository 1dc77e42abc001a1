#include "job/preset_list.h"

#include "base/path.h"
#include "job/preset_file.h"
#include "os/file.h"

#include <stdlib.h>

bool nb_is_preset_name(const char *name) {
    return nb_path_has_extension(name, ".json") && !nb_path_has_extension(name, ".raw.json") &&
           !nb_path_has_extension(name, ".schema.json");
}

/* A link to a preset counts as another preset, since its name names its outputs. */
static bool add_preset(const char *path, nb_strings *presets, nb_strings *seen, nb_error *error) {
    char *identity = nb_preset_file_identity(path, error);
    bool ok = identity && (nb_strings_contain(seen, identity) ||
                           (nb_strings_add(seen, identity, error) && nb_strings_add(presets, path, error)));
    free(identity);
    return ok;
}

static bool add_folder(const char *folder, nb_strings *presets, nb_strings *seen, nb_error *error) {
    nb_strings names = {0};
    bool ok = nb_folder_list(folder, &names, error), found = false;
    for (size_t i = 0; ok && i < names.count; i++) {
        if (!nb_is_preset_name(names.items[i]))
            continue;
        char *path = nb_path_join(folder, names.items[i], error);
        bool wanted = path && nb_path_kind_of(path) != NB_PATH_FOLDER;
        ok = path && (!wanted || add_preset(path, presets, seen, error));
        found |= wanted;
        free(path);
    }
    nb_strings_free(&names);
    return ok && (found || nb_fail(error, NB_SYSTEM, "%s: there is no .json preset in this folder", folder));
}

void nb_find_presets(const nb_strings *arguments, nb_strings *presets, nb_job_context *context) {
    nb_strings seen = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        const char *path = arguments->items[i];
        nb_error error;
        if (!(nb_path_kind_of(path) == NB_PATH_FOLDER ? add_folder : add_preset)(path, presets, &seen, &error))
            nb_job_fail(context, (nb_place){0}, &error);
    }
    nb_strings_free(&seen);
}
