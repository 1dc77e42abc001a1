/* The steps of reading a preset: parse the file, apply the settings, then check the volume, its outputs and fields. */
#include "preset/preset.h"

#include "base/checked.h"
#include "base/path.h"
#include "preset/document.h"
#include "preset/fields.h"
#include "preset/settings.h"

#include <string.h>

enum { DEFAULT_SIDE = 64 };

/* The length of the list, or 0 after an error. */
static size_t check_list(nb_loader *loader, const cJSON *json, int least, int most, const char *items) {
    int count = cJSON_IsArray(json) ? cJSON_GetArraySize(json) : 0;
    if (count >= least && count <= most)
        return (size_t)count;
    nb_refuse(loader, json, "must be a list of %d to %d %s, not %s", least, most, items, nb_describe(loader, json));
    return 0;
}

static void read_colors(nb_loader *loader, const nb_member *member, nb_recipe *recipe) {
    size_t count = check_list(loader, member->json, 2, NB_MAX_STOPS, "stops such as [0.5, \"#ff6000\"]");
    nb_color_stop *stops = count ? nb_loader_allocate(loader, count, sizeof *stops) : NULL;
    recipe->stops = stops;
    double previous = 0;
    for (const cJSON *item = member->json->child; item && stops; item = item->next) {
        nb_color_stop *stop = &stops[recipe->stop_count++];
        if (!nb_is_list_of(item, 2)) {
            nb_refuse(loader, item, "must be a stop such as [0.5, \"#ff6000\"], not %s", nb_describe(loader, item));
            continue;
        }
        nb_read_color(loader, item->child->next, stop->rgba);
        if (!nb_read_number(loader, member->key, item->child, &stop->position))
            continue;
        if (stop->position < previous)
            nb_refuse(loader, item->child, "stops go in rising order, but %s comes after %s",
                      nb_decimal_of(stop->position, 15).text, nb_decimal_of(previous, 15).text);
        previous = stop->position;
    }
}

static void read_channels(nb_loader *loader, const nb_object *object, nb_recipe *recipe) {
    nb_field parent = {0};
    nb_object_read(loader, object, NB_IN_CHANNELS, &parent);
    recipe->seed = parent.seed;
    const nb_member *member = nb_object_member(object, "channels");
    if (!check_list(loader, member->json, 1, NB_MAX_CHANNELS, "fields"))
        return;
    for (const cJSON *item = member->json->child; item; item = item->next)
        recipe->fields[recipe->field_count++] =
            nb_build_field(loader, member->key, item, member->scope, (nb_depth){1, 0, &(int){0}, NULL, 1});
}

/* A preset's colours are sRGB, as they are typed, and its directions run from -1 to 1. */
static void settle_content(nb_loader *loader, const nb_object *object, nb_recipe *recipe) {
    nb_volume_spec *info = &recipe->info;
    const nb_member *member = nb_object_member(object, "content");
    if (!member)
        info->content = nb_object_member(object, "colors")   ? NB_HOLDS_COLOR
                        : recipe->vector == NB_VECTOR_NORMAL ? NB_HOLDS_NORMAL
                        : recipe->vector                     ? NB_HOLDS_VECTOR
                                                             : NB_HOLDS_DATA;
    info->is_decoded = nb_is_direction(info);
    if (member && nb_is_direction(info) && info->channels < 2 && !object->partial)
        nb_refuse(loader, member->json,
                  "a %s has two channels or more; give \"channels\", or \"vector\" to make one of this field",
                  nb_choice_name(nb_contents, (int)info->content));
}

/* Engines know sRGB only with four channels. */
static bool settle_format(nb_loader *loader, const nb_object *object, nb_voxel_format flag, nb_volume_spec *info) {
    if (flag.channels > 0)
        info->format = flag;
    if (info->format.channels == 0)
        info->format = nb_voxel_format_for(NB_UNORM8, info->content == NB_HOLDS_COLOR ? 4 : info->channels);
    if (info->format.channels >= info->channels)
        return true;
    const char *message = nb_loader_format(
        loader, "%s has too few channels for the %d of this preset; use %s", nb_voxel_format_name(info->format),
        info->channels, nb_voxel_format_name(nb_voxel_format_for(info->format.type, info->channels)));
    if (flag.channels > 0)
        nb_report(loader->diagnostics, (nb_place){loader->documents->path, .key = "--format"}, NB_INVALID, "%s",
                  message);
    else
        nb_refuse(loader, nb_object_member(object, "format")->json, "%s", message);
    return false;
}

/* False if the output is not fit to be checked against the volume. */
static bool read_output(nb_loader *loader, const cJSON *json, nb_scope *scope, nb_output *output) {
    output->place = nb_json_place(loader, json);
    bool ok = true;
    if (cJSON_IsObject(json)) {
        nb_object object;
        nb_object_open(loader, json, scope, NB_IN_OUTPUT, "", &object);
        ok = nb_object_read(loader, &object, NB_IN_OUTPUT, &output->options);
        for (size_t i = 0; i < object.member_count; i++)
            output->options.given |= object.members[i].key->option;
        const nb_member *path = nb_object_member(&object, "path");
        json = path ? path->json : NULL;
    }
    output->name = output->path = json ? nb_read_output_path(loader, json) : NULL;
    return ok && output->path;
}

static void read_outputs(nb_loader *loader, const nb_member *member, nb_checked_preset *preset) {
    size_t count = check_list(loader, member->json, 1, NB_MAX_OUTPUTS, "paths or objects with \"path\"");
    nb_output *outputs = count ? nb_loader_allocate(loader, count, sizeof *outputs) : NULL;
    preset->outputs = outputs;
    for (const cJSON *item = member->json->child; item && outputs; item = item->next) {
        nb_output output = {0};
        if (read_output(loader, item, member->scope, &output))
            outputs[preset->output_count++] = output;
    }
}

static void add_default_outputs(nb_loader *loader, nb_checked_preset *preset) {
    static const char *const extensions[] = {".ktx2", ".png"};
    nb_output *outputs = nb_loader_allocate(loader, NB_COUNT(extensions), sizeof *outputs);
    preset->outputs = outputs;
    for (size_t i = 0; i < NB_COUNT(extensions) && outputs; i++) {
        const char *name = nb_loader_format(loader, "%s%s", preset->name, extensions[i]);
        outputs[preset->output_count++] = (nb_output){.name = name, .path = name, .place = {.file = preset->path}};
    }
}

/* After a newer `vector` or `colors`, beside `preset` or from --set, the keys of a normal map are no mistake. */
static void check_normal_keys(nb_loader *loader, const nb_object *object, const nb_recipe *recipe) {
    const nb_member *vector = nb_object_member(object, "vector");
    for (int i = 0; i < 2 && recipe->vector != NB_VECTOR_NORMAL; i++) {
        const nb_member *member = nb_object_member(object, i == 0 ? "strength" : "green");
        if (member && !(vector && vector->origin->refused) && !nb_object_has_newer(loader, object, "vector", member) &&
            !nb_object_has_newer(loader, object, "colors", member))
            nb_refuse_key(loader, member->json, "this key is for a normal map, so it needs \"vector\": \"normal\"");
    }
}

static void read_top_level(nb_loader *loader, nb_voxel_format format, nb_checked_preset *preset) {
    nb_object object;
    nb_object_open_field(loader, loader->documents->root, NULL, &object);

    nb_recipe *recipe = &preset->recipe;
    nb_volume_spec *info = &recipe->info;
    *info = (nb_volume_spec){.size = {{DEFAULT_SIDE, DEFAULT_SIDE, DEFAULT_SIDE}}, .tile = {true, true, true}};
    recipe->strength = 0.05;
    bool volume_is_known = nb_object_read(loader, &object, NB_IN_VOLUME, recipe) && !object.partial;
    if (!object.partial)
        check_normal_keys(loader, &object, recipe);
    const nb_member *colors = nb_object_member(&object, "colors"), *outputs = nb_object_member(&object, "outputs");
    if (colors)
        read_colors(loader, colors, recipe);
    if (outputs)
        read_outputs(loader, outputs, preset);
    else
        add_default_outputs(loader, preset);
    if (object.kind && object.kind->owners == NB_IN_CHANNELS)
        read_channels(loader, &object, recipe);
    else
        recipe->fields[recipe->field_count++] = nb_build_opened_field(
            loader, &object, (nb_depth){1, 0, &(int){0}, NULL, recipe->vector == NB_VECTOR_CURL ? 3 : 1});

    nb_finish_named_fields(loader);
    preset->params = nb_layers_list_params(loader, object.layers, object.layer_count, &preset->param_count);

    info->channels = colors ? 4 : recipe->vector ? 3 : NB_MAX(recipe->field_count, 1);
    settle_content(loader, &object, recipe);
    volume_is_known &= settle_format(loader, &object, format, info);

    /* The caller checks the outputs of a valid preset. Those of another would have to wait for a second run. */
    if (outputs && volume_is_known && loader->diagnostics->status != NB_OK && !loader->stopped &&
        loader->reader->check_output)
        for (size_t i = 0; i < preset->output_count; i++)
            loader->reader->check_output(&preset->outputs[i], info, loader->diagnostics);
}

/* Lists the files, and frees their trees. */
static void close_documents(nb_loader *loader, nb_checked_preset *preset) {
    nb_text paths = {.host = loader->memory->host};
    for (const nb_document *document = loader->documents; document; document = document->next)
        if (!document->setting)
            nb_text_append(&paths, &document->path, sizeof(char *));
    nb_arena_free(&loader->trees);
    preset->file_count = paths.length / sizeof(char *);
    preset->files = (void *)nb_loader_keep(loader, &paths);
    nb_text_free(&loader->origins);
}

bool nb_preset_read(const nb_preset_source *source, nb_arena *memory, nb_diagnostics *diagnostics,
                    nb_checked_preset *preset) {
    nb_loader loader = {
        &source->reader,          memory, diagnostics, .trees.host = memory->host, .origins.host = memory->host,
        .recipe = &preset->recipe};
    nb_document *document = nb_document_add(&loader, nb_loader_format(&loader, "%s", source->path));
    char *name = nb_loader_format(&loader, "%s", nb_path_name(source->path));
    if (!document || loader.stopped)
        return false;
    if (nb_path_has_extension(name, ".json"))
        name[strlen(name) - strlen(".json")] = 0;

    nb_document_read(&loader, document, source->text, NULL);
    const char *comment = document->root ? nb_origin_of(&loader, document->root)->comment : NULL;
    *preset = (nb_checked_preset){document->path, name, document->text, .comment = comment ? comment : ""};
    for (size_t i = 0; i < source->options.setting_count && !loader.stopped; i++)
        nb_apply_setting(&loader, source->options.settings[i]);
    nb_document_check_version(&loader, document);
    if (document->root && !loader.stopped)
        read_top_level(&loader, source->options.format, preset);
    nb_loader_finish(&loader);
    close_documents(&loader, preset);
    preset->valid = diagnostics->status == NB_OK;
    return !diagnostics->incomplete;
}
