/* Reads any bytes as a preset, and stops if the result breaks a promise of preset.h.
 *
 * Lines after a byte 1 are --set arguments. Included presets are the shipped ones. */
#include "base/embedded.h"
#include "library/preset.h"
#include "ops/operations.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SETTINGS = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool promise) {
    if (!promise)
        abort();
}

/* It stops at a `use`, since a chain of those can double at every step. */
static void check_field(const nb_recipe *recipe, const nb_field *field) {
    require(field->source && field->last && (field->is_part || field->place.file));
    for (const nb_node *node = field->last; node; node = node->input) {
        const nb_curve *curve = node->type == &nb_op_curve ? node->settings : NULL;
        for (size_t i = 1; curve && i < curve->count; i++)
            require(curve->points[i - 1][0] < curve->points[i][0]);
        const nb_noise_def *noise = node->type == &nb_op_noise ? node->settings : NULL;
        require(!noise || (noise->octaves >= 1 && noise->octaves <= NB_MAX_OCTAVES));
        const nb_file_def *file = node->type == &nb_op_file ? node->settings : NULL;
        require(!file || file->input == SIZE_MAX ||
                (file->input < recipe->input_count && *recipe->inputs[file->input].path));
        require((node->input == NULL) == (node == field->source));
        for (int i = 0; node->type != &nb_op_use && i < NB_MAX_INPUTS; i++)
            if (node->operands[i].field)
                check_field(recipe, node->operands[i].field);
    }
    if (field->step_keys[0])
        check_field(recipe, field->before);
}

static void check_recipe(const nb_recipe *recipe) {
    nb_error error;
    require(nb_extent_check(recipe->info.size, &error) && recipe->info.format.channels >= recipe->info.channels);
    check_field(recipe, recipe->root);
}

static void check_preset(const nb_checked_preset *preset, const nb_diagnostics *diagnostics) {
    require(preset->valid == (diagnostics->status == NB_OK) && preset->file_count >= 1);
    for (size_t i = 0; i < preset->output_count; i++) {
        const char *name = preset->outputs[i].name;
        require(*name != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../") && !strchr(name, '\\'));
    }
    if (preset->valid)
        check_recipe(&preset->recipe);
}

static const char *read_shipped(void *context, const char *path, nb_error *error) {
    (void)context;
    const nb_embedded_file *file = nb_embedded_find(nb_embedded_presets, path);
    nb_error_set(error, NB_SYSTEM, "no such preset");
    return file ? file->bytes : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    nb_text text = {0};
    nb_text_append(&text, bytes, size);
    require(!text.failed);
    const char *settings[MOST_SETTINGS];
    nb_preset_def def = nb_preset_defaults();
    def.text = text.bytes;
    def.settings = settings;
    for (char *end = strchr(text.bytes, 1); end && def.setting_count < MOST_SETTINGS; end = strchr(end, '\n')) {
        *end++ = 0;
        settings[def.setting_count++] = end;
    }
    /* A syntax error must never be taken for a lack of memory. */
    nb_preset *preset = nb_preset_create(&def);
    require(preset != NULL);
    check_preset(nb_preset_checked(preset), nb_preset_diagnostics(preset));
    nb_preset_destroy(preset);

    /* The editor asks for the tree of whatever is typed. */
    nb_text tree = {0};
    nb_preset_source source = {"preset.json", text.bytes, .reader.read = read_shipped, .tree = &tree};
    nb_preset_destroy(nb_preset_from_source(&source, (nb_allocator){0}));
    cJSON *json = tree.length ? cJSON_Parse(tree.bytes) : NULL;
    require(json || !tree.length);
    cJSON_Delete(json);
    nb_text_free(&tree);
    nb_text_free(&text);
    return 0;
}
