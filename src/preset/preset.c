/* The steps of reading a preset: parse the file, apply the settings, then check the volume, its outputs and fields. */
#include "preset/preset.h"

#include "base/checked.h"
#include "base/path.h"
#include "preset/document.h"
#include "preset/fields.h"
#include "preset/settings.h"
#include "preset/tree.h"

#include <string.h>

/* A preset's colours are sRGB, as they are typed, and its directions run from -1 to 1. */
static void settle_content(nb_loader *loader, const nb_object *object, nb_volume_spec *info) {
    const nb_member *member = nb_object_member(object, "content");
    if (member)
        nb_read_value(loader, member->key, member->json, info);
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
    if (info->content == NB_HOLDS_NORMAL && info->channels == 3 && info->format.channels == 2)
        info->channels = 2; /* a shader works out z */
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
static bool read_output(nb_loader *loader, const cJSON *json, const nb_member *list, nb_output *output) {
    output->place = nb_json_place(loader, json);
    bool ok = true;
    if (cJSON_IsObject(json)) {
        nb_object object;
        nb_object_open(loader, json, list->scope, list->key, &object);
        ok = nb_object_read(loader, &object, nb_output_keys, &output->options);
        for (size_t i = 0; i < object.member_count; i++)
            output->options.given |= object.members[i].key->option;
        const nb_member *path = nb_object_member(&object, "path");
        json = path ? path->json : NULL;
    }
    output->name = output->path = json ? nb_read_output_path(loader, json) : NULL;
    return ok && output->path;
}

static void read_outputs(nb_loader *loader, const nb_member *member, nb_checked_preset *preset) {
    int count = nb_check_list(loader, member->json, 1, NB_MAX_OUTPUTS, "paths or objects with \"path\"");
    nb_output *outputs = count > 0 ? nb_loader_allocate(loader, (size_t)count, sizeof *outputs) : NULL;
    preset->outputs = outputs;
    for (const cJSON *item = member->json->child; item && outputs; item = item->next) {
        nb_output output = {0};
        if (read_output(loader, item, member, &output))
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

static void read_top_level(nb_loader *loader, nb_voxel_format format, nb_checked_preset *preset) {
    nb_object object;
    nb_object_open_field(loader, loader->documents->root, NULL, &object);

    nb_volume_spec *info = &preset->recipe.info;
    bool volume_is_known = nb_object_read(loader, &object, nb_volume_keys, info) && !object.partial;
    const nb_member *outputs = nb_object_member(&object, "outputs");
    if (outputs)
        read_outputs(loader, outputs, preset);
    else
        add_default_outputs(loader, preset);
    preset->recipe.root = nb_build_root(loader, &object);
    preset->params = nb_layers_list_params(loader, object.layers, object.layer_count, &preset->param_count);

    info->channels = NB_MAX(info->channels, 1);
    settle_content(loader, &object, info);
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
    if (document->root && !loader.stopped && source->tree)
        nb_describe_tree(&loader, source->tree);
    else if (document->root && !loader.stopped)
        read_top_level(&loader, source->options.format, preset);
    nb_loader_finish(&loader);
    close_documents(&loader, preset);
    preset->valid = diagnostics->status == NB_OK && !source->tree;
    return !diagnostics->incomplete;
}
