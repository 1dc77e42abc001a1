#include "library/preset.h"

#include "base/embedded.h"
#include "base/float_mode.h"
#include "base/path.h"
#include "graph/lower.h"
#include "lint/warnings.h"

struct nb_preset {
    nb_host host;
    nb_arena memory;
    nb_checked_preset checked;
    nb_diagnostics diagnostics;
    nb_text lines; /* of the messages, each with its terminating zero */
    nb_message *messages;
};

static const char *or_empty(const char *string) {
    return string ? string : "";
}

nb_message nb_message_of(const nb_diagnostic *diagnostic, const char *line) {
    bool is_error = diagnostic->warning == NB_NO_WARNING;
    return (nb_message){
        .text = line,
        .detail = diagnostic->message,
        .severity = is_error ? NB_SEVERITY_ERROR : NB_SEVERITY_WARNING,
        .name = is_error ? "" : nb_choice_name(nb_warnings, (int)diagnostic->warning),
        .file = or_empty(diagnostic->place.file),
        .line = diagnostic->place.line,
        .column = diagnostic->place.column,
        .key = or_empty(diagnostic->place.key),
    };
}

static bool make_messages(nb_preset *preset) {
    const nb_diagnostics *list = &preset->diagnostics;
    for (size_t i = 0; i < list->count; i++) {
        nb_diagnostic_format(&list->items[i], false, &preset->lines);
        nb_text_append(&preset->lines, "", 1);
    }
    nb_error error;
    preset->messages = nb_arena_allocate(&preset->memory, list->count, sizeof(nb_message), &error);
    if (!preset->messages || preset->lines.failed || list->incomplete)
        return false;
    for (size_t i = 0, at = 0; i < list->count; at += strlen(preset->messages[i++].text) + 1)
        preset->messages[i] = nb_message_of(&list->items[i], preset->lines.bytes + at);
    return true;
}

static bool add_warnings(nb_preset *preset, nb_error *error) {
    nb_graph graph;
    bool lowered = nb_lower(&graph, &preset->checked.recipe, NULL, &preset->host, error);
    preset->checked.bounds = (nb_bounds){FLT_MAX, -FLT_MAX};
    for (int i = 0; lowered && i < graph.result_count; i++) {
        preset->checked.bounds.low = NB_MIN(preset->checked.bounds.low, graph.results[i]->bounds[0]);
        preset->checked.bounds.high = NB_MAX(preset->checked.bounds.high, graph.results[i]->bounds[1]);
    }
    if (lowered)
        nb_check_settings(&graph, &preset->diagnostics);
    else if (error->status == NB_INVALID)
        nb_report_error(&preset->diagnostics, preset->checked.recipe.root->place, error);
    nb_arena_free(&graph.memory);
    preset->checked.valid = lowered && preset->diagnostics.status == NB_OK;
    return lowered || error->status == NB_INVALID;
}

static nb_preset *new_preset(nb_allocator allocator, nb_error *error) {
    nb_host host = {.allocate = allocator.allocate, .release = allocator.release, .memory_context = allocator.context};
    nb_preset *preset = nb_host_allocate(&host, 1, sizeof *preset, error);
    if (preset) {
        *preset = (nb_preset){.host = host};
        preset->memory.host = preset->diagnostics.memory.host = preset->lines.host = &preset->host;
    }
    return preset;
}

nb_preset *nb_preset_from_source(const nb_preset_source *source, nb_allocator allocator) {
    nb_float_mode mode = nb_float_mode_reset();
    nb_error error;
    nb_preset *preset = new_preset(allocator, &error);
    bool made = preset && nb_preset_read(source, &preset->memory, &preset->diagnostics, &preset->checked);
    if (!made || (preset->checked.valid && !add_warnings(preset, &error)) || !make_messages(preset)) {
        nb_preset_destroy(preset);
        preset = NULL;
    }
    nb_float_mode_restore(&mode);
    return preset;
}

nb_preset *nb_preset_from_recipe(const nb_recipe *recipe, nb_bounds bounds, nb_error *error) {
    nb_preset *preset = new_preset((nb_allocator){0}, error);
    if (preset)
        preset->checked = (nb_checked_preset){
            .name = "", .text = "", .comment = "", .valid = true, .recipe = *recipe, .bounds = bounds};
    return preset;
}

static const char *read_preset(void *context, const char *path, nb_error *error) {
    const nb_preset_def *def = context;
    nb_preset_request request = {.path = path};
    if (def->read_preset)
        def->read_preset(def->context, &request);
    const nb_embedded_file *shipped = nb_embedded_find(nb_embedded_presets, nb_path_name(path));
    if (!request.error && (request.text || shipped))
        return request.text ? request.text : shipped->bytes;
    nb_error_set(error, NB_SYSTEM, "%s: cannot read: %s", path,
                 request.error ? request.error
                               : "no such preset was given, and none of this name ships with noisebake");
    return NULL;
}

nb_preset_def nb_preset_defaults(void) {
    return (nb_preset_def){.path = "preset.json"};
}

nb_preset *nb_preset_create(const nb_preset_def *def) {
    nb_preset_def given = def ? *def : nb_preset_defaults();
    nb_preset_source source = {
        .path = given.path ? given.path : nb_preset_defaults().path,
        .text = or_empty(given.text),
        .options = {.settings = given.settings,
                    .setting_count = given.settings && given.setting_count > 0 ? (size_t)given.setting_count : 0},
        .reader = {.read = read_preset, .context = &given},
    };
    return nb_preset_from_source(&source, given.allocator);
}

void nb_preset_destroy(nb_preset *preset) {
    if (!preset)
        return;
    nb_text_free(&preset->lines);
    nb_diagnostics_clear(&preset->diagnostics);
    nb_arena_free(&preset->memory);
    nb_host_free(preset);
}

const nb_checked_preset *nb_preset_checked(const nb_preset *preset) {
    static const nb_checked_preset none;
    return preset ? &preset->checked : &none;
}

const nb_diagnostics *nb_preset_diagnostics(const nb_preset *preset) {
    return &preset->diagnostics;
}

bool nb_preset_is_valid(const nb_preset *preset) {
    return nb_preset_checked(preset)->valid;
}

int nb_preset_message_count(const nb_preset *preset) {
    return preset ? (int)preset->diagnostics.count : 0;
}

nb_message nb_preset_message(const nb_preset *preset, int index) {
    if (index < 0 || index >= nb_preset_message_count(preset))
        return nb_message_of(&(nb_diagnostic){.message = ""}, "");
    return preset->messages[index];
}
