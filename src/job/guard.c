#include "job/guard.h"

#include "base/path.h"
#include "format/detect.h"
#include "job/preset_file.h"
#include "os/file.h"
#include "os/paths.h"
#include "preset/keys.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

static const char *skip_comments(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n");
        const char *end = strncmp(text, "//", 2) == 0   ? strchr(text, '\n')
                          : strncmp(text, "/*", 2) == 0 ? strstr(text, "*/")
                                                        : NULL;
        if (!end)
            return text;
        text = end + (*end == '*' ? 2 : 0);
    }
}

/* The JSON that noisebake writes is strict, and says nothing of a field at its top level. */
static bool is_preset_text(const char *text) {
    if (*skip_comments(text) != '{')
        return false;
    cJSON *root = cJSON_ParseWithOpts(text, NULL, true);
    bool is_preset = !root;
    for (const cJSON *member = root ? root->child : NULL; member; member = member->next) {
        const nb_key *key = nb_key_find(member->string);
        is_preset |= key && (nb_kind_named(key->name) || strcmp(key->name, "preset") == 0);
    }
    cJSON_Delete(root);
    return is_preset;
}

/* A .json file that cannot be read may well be one. */
bool nb_check_not_preset(const char *path, nb_error *error) {
    if (nb_path_kind_of(path) != NB_PATH_FILE || nb_path_is_stream(path, stdout) ||
        nb_is_volume_file(&nb_disk, path, NULL))
        return true;
    char *text = nb_preset_file_text(&nb_disk, path, error);
    if (!text)
        return error->status != NB_SYSTEM || !nb_path_has_extension(path, ".json");
    bool is_preset = is_preset_text(text + nb_bom_length(text, strlen(text)));
    free(text);
    return !is_preset ||
           nb_fail(error, NB_USAGE,
                   "%s would replace an input, since it holds a preset; choose another name, or delete it first", path);
}

bool nb_list_inputs(const nb_job_context *context, nb_strings *identities, nb_error *error) {
    for (size_t i = 0; i < context->files_read.count; i++)
        if (!nb_strings_take(identities, nb_path_canonical(context->files_read.items[i], error), error))
            return false;
    nb_strings_sort(identities);
    return true;
}

bool nb_check_inputs_spared(const nb_output_plan *plan, const nb_strings *inputs, nb_job_context *context) {
    for (size_t i = 0; i < plan->identities.count; i++) {
        const char *identity = plan->identities.items[i];
        if (nb_strings_search(inputs, identity)) {
            nb_report(
                &context->diagnostics, nb_place_of_output(plan, identity, plan->items->place), NB_INVALID,
                "an output would replace %s, which this preset reads; give it other \"outputs\", or another --out-dir",
                identity);
            return false;
        }
    }
    return true;
}
