#include "preset/layers.h"

#include "preset/document.h"
#include "preset/hints.h"
#include "preset/settings.h"
#include "preset/values.h"

#include <math.h>
#include <string.h>

static const char *describe_cycle(nb_loader *loader, const nb_scope *scope, const nb_document *start) {
    const char *before = scope->document == start ? "" : describe_cycle(loader, scope->outer, start);
    return nb_loader_format(loader, "%s%s -> ", before, scope->document->path);
}

/* The outermost layer that names a param gives its value. It takes the range and the comment that it lacks. */
static void pass_params(nb_layer *layers, int last) {
    for (nb_param *param = layers[last].params; param; param = param->next) {
        for (int layer = last - 1; layer >= 0; layer--) {
            nb_param *outer = nb_params_find(layers[layer].params, param->entry->string);
            if (!outer)
                continue;
            outer->is_passed = param->is_replaced = param->is_resolved = true;
            param->value = outer->value;
            outer->info.min = isnan(outer->info.min) ? param->info.min : outer->info.min;
            outer->info.max = isnan(outer->info.max) ? param->info.max : outer->info.max;
            outer->info.comment = outer->info.comment ? outer->info.comment : param->info.comment;
        }
    }
}

static bool include(nb_loader *loader, const cJSON *preset, bool top_level, nb_layer *layers, int count) {
    const nb_layer *includer = &layers[count - 1];
    const nb_document *document = nb_document_include(loader, preset);
    if (!document)
        return false;
    const nb_scope *writer = nb_scope_of(loader, includer->scope, preset);
    for (const nb_scope *outer = writer; outer; outer = outer->outer)
        if (outer->document == document)
            return nb_refuse(loader, preset, "a preset cannot include itself: %s%s",
                             describe_cycle(loader, writer, document), document->path);
    if (count > NB_MAX_NESTING)
        return nb_refuse(loader, preset, "over the limit of %d presets that include each other in a row",
                         NB_MAX_NESTING);
    const cJSON *root = nb_apply_set(loader, document->root, includer->json, top_level);
    nb_scope *scope = nb_scope_open(loader, document, root, includer->scope);
    if (!scope)
        return false;
    if (includer->json == includer->scope->root)
        includer->scope->inherited = scope;
    layers[count] = (nb_layer){root, scope, scope->params};
    pass_params(layers, count);
    nb_params_resolve(loader, scope->params, scope);
    return true;
}

static bool mentions(const cJSON *json, const char *name) {
    bool found = cJSON_IsString(json) && *json->valuestring == '$' && nb_names_equal(json->valuestring + 1, name);
    for (const cJSON *item = json->child; item && !found; item = item->next)
        found = mentions(item, name);
    return found;
}

/* A value that is given to a param which does not exist would do nothing, so its name is likely a slip. */
static void check_names(nb_loader *loader, const nb_layer *layer, const nb_layer *last) {
    const nb_scope *scope = layer->scope;
    const cJSON *written = nb_json_member(loader, scope->document->parsed, "params");
    for (const nb_param *param = layer->params; param; param = param->next) {
        const char *name = param->entry->string;
        nb_origin *origin = nb_origin_of(loader, param->entry);
        if (param->is_passed || origin->is_checked || origin->refused)
            continue;
        if (layer->json == scope->root && ((layer == last && nb_json_named(written, name)) ||
                                           mentions(scope->root, name) || mentions(scope->document->parsed, name))) {
            origin->is_checked = origin->document == scope->document;
            continue;
        }
        const nb_layer *owner = layer == last ? layer : layer + 1;
        while (owner < last && !owner->params)
            owner++;
        const nb_document *document = owner->scope->document;
        nb_refuse_key(loader, param->entry, "%s has no param \"%s\"%s", document->path,
                      nb_excerpt_of(name, strlen(name)).text,
                      nb_hint_of_name(loader, nb_json_member(loader, document->parsed, "params"), name, "params"));
    }
}

static void check_places(nb_loader *loader, const nb_layer *layer) {
    const cJSON *params = nb_json_member(loader, layer->json, "params"),
                *set = nb_json_member(loader, layer->json, "set");
    bool includes = nb_json_member(loader, layer->json, "preset") != NULL;
    if (params && !includes && layer->json != layer->scope->root)
        nb_refuse_key(loader, params, "this key belongs at the top level of a preset, or beside \"preset\"");
    if (set && !includes)
        nb_refuse_key(loader, set, "this key belongs beside \"preset\"; here, change the keys themselves");
    else if (set && !cJSON_IsNull(set) && !cJSON_IsObject(set))
        nb_refuse(loader, set, "must be an object such as {\"top.octaves\": 2}, not %s", nb_describe(loader, set));
}

bool nb_layers_open(nb_loader *loader, const cJSON *json, nb_scope *scope, nb_layer *layers, int *count) {
    bool top_level = !scope, complete = true;
    if (nb_json_member(loader, json, "set"))
        json = nb_apply_set(loader, json, NULL, top_level);
    scope = top_level ? nb_scope_open(loader, loader->documents, json, NULL) : nb_scope_of(loader, scope, json);
    *count = scope != NULL;
    if (!scope)
        return false;
    bool includes = nb_json_member(loader, json, "preset") != NULL;
    layers[0] = (nb_layer){json, scope, top_level ? scope->params : includes ? nb_params_read(loader, json) : NULL};
    nb_params_resolve(loader, layers[0].params, scope);
    for (; complete; *count += complete) {
        check_places(loader, &layers[*count - 1]);
        const cJSON *preset = nb_json_member(loader, layers[*count - 1].json, "preset");
        if (!preset || (cJSON_IsNull(preset) && nb_is_from_setting(nb_origin_of(loader, preset))))
            break;
        complete = include(loader, preset, top_level, layers, *count);
    }
    for (int layer = 0; complete && layer < *count; layer++)
        check_names(loader, &layers[layer], &layers[*count - 1]);
    return complete;
}

void nb_add_plain_json(const cJSON *value, nb_text *text) {
    double number;
    bool boolean;
    if (nb_json_number(value, &number) && !isfinite(number))
        nb_text_add(text, "null");
    else if (nb_json_number(value, &number))
        nb_text_add(text, nb_decimal_of(number, 15).text);
    else if (nb_json_boolean(value, &boolean))
        nb_text_add(text, boolean ? "true" : "false");
    else if (cJSON_IsString(value))
        nb_text_add_json(text, value->valuestring);
    if (!cJSON_IsArray(value))
        return;
    nb_text_add(text, "[");
    for (const cJSON *item = value->child; item; item = item->next) {
        nb_add_plain_json(item, text);
        nb_text_add(text, item->next ? ", " : "");
    }
    nb_text_add(text, "]");
}

const nb_param_info *nb_layers_list_params(nb_loader *loader, const nb_layer *layers, int count, size_t *param_count) {
    nb_text list = {.host = loader->memory->host}, value = list;
    for (const nb_layer *layer = layers; layer < layers + count; layer++) {
        for (nb_param *param = layer->params; param; param = param->next) {
            if (param->is_replaced || !param->value)
                continue;
            nb_add_plain_json(param->value, &value);
            param->info.name = nb_loader_format(loader, "%s", param->entry->string);
            param->info.value = nb_loader_keep(loader, &value);
            nb_text_append(&list, &param->info, sizeof param->info);
        }
    }
    *param_count = list.length / sizeof(nb_param_info);
    return (void *)nb_loader_keep(loader, &list);
}
