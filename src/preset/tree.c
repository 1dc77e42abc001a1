#include "preset/tree.h"

#include "preset/object.h"

#include <string.h>

/* More than anyone can look through. It also ends a preset that doubles with each inclusion. */
enum { MOST_OBJECTS = 2000 };

typedef struct {
    nb_loader *loader;
    nb_text *json;
    int objects;
} writer;

static void add_path(nb_text *json, const nb_origin *origin) {
    if (origin->parent)
        add_path(json, origin->parent);
    nb_text_add(json, origin->parent ? "," : "[");
    if (origin->parent && !origin->key)
        nb_text_printf(json, "%d", origin->index);
    else
        nb_text_add_json(json, origin->parent ? origin->key : origin->document->path);
}

static void add_place(nb_text *json, const char *start, const nb_origin *origin) {
    nb_text_add(json, start);
    add_path(json, origin);
    nb_text_add(json, "]");
}

static void add_object(writer *self, const nb_object *object);

static void add_value(writer *self, const nb_key *key, const cJSON *json, nb_scope *scope) {
    const nb_origin *origin = nb_origin_of(self->loader, json);
    const nb_choice *choice =
        key->choices && json->valuestring ? nb_choice_find(key->choices, json->valuestring) : NULL;
    bool takes_field = key->type == NB_VALUE_FIELD || key->type == NB_VALUE_FIELD_LIST || key->type == NB_VALUE_FIELDS;
    add_place(self->json, "{\"at\":", origin);
    if (origin->source)
        add_place(self->json, ",\"from\":", origin->source);
    if (origin->formula && !origin->source) {
        nb_text_add(self->json, ",\"formula\":");
        nb_text_add_json(self->json, origin->formula);
    }
    if (cJSON_IsArray(json)) {
        nb_text_add(self->json, ",\"items\":[");
        for (const cJSON *item = json->child; item; item = item->next) {
            add_value(self, key, item, scope);
            nb_text_add(self->json, item->next ? "," : "");
        }
        nb_text_add(self->json, "]");
    } else if (cJSON_IsObject(json) && (key->inner || takes_field) && ++self->objects <= MOST_OBJECTS) {
        nb_object object;
        if (key->inner)
            nb_object_open(self->loader, json, scope, key, &object);
        else
            nb_object_open_field(self->loader, json, scope, &object);
        add_object(self, &object);
    } else if (choice) {
        nb_text_printf(self->json, ",\"data\":\"%s\"", nb_choice_name(key->choices, choice->value));
    } else if (!cJSON_IsObject(json) && !cJSON_IsNull(json)) {
        nb_text_add(self->json, ",\"data\":");
        if (json->valuestring && key->type == NB_VALUE_TEXT)
            nb_text_add_json(self->json, json->valuestring);
        else
            nb_add_plain_json(json, self->json);
    }
    nb_text_add(self->json, "}");
}

/* Whether the object may take this row, as its other keys stand. */
static bool is_offered(const nb_object *object, const nb_key *key) {
    for (const nb_conflict *conflict = nb_conflicts; conflict->name; conflict++) {
        const nb_member *first =
            strcmp(conflict->other, key->name) == 0 ? nb_object_member(object, conflict->name) : NULL;
        if (first && !conflict->mutual && (!conflict->if_list || cJSON_IsArray(first->json)))
            return false;
    }
    bool is_other_kind = object->owners & NB_IN_FIELD && !object->kind && !(key->owners & NB_IN_VOLUME);
    return nb_key_in(key->name, object->owners) == key && nb_object_meets(object, key) && !is_other_kind;
}

static void add_names(writer *self, const nb_layer *layer, bool has_own_scope) {
    nb_text *json = self->json;
    nb_text_add(json, "{\"file\":");
    nb_text_add_json(json, layer->scope->document->path);
    nb_text_add(json, ",\"params\":[");
    for (const nb_param *param = layer->params; param; param = param->next) {
        if (param->is_replaced || !param->value)
            continue;
        nb_text_add(json, json->length && json->bytes[json->length - 1] == '[' ? "{\"name\":" : ",{\"name\":");
        nb_text_add_json(json, param->entry->string);
        for (int end = 0; end < 2; end++)
            if (isfinite(end ? param->info.max : param->info.min))
                nb_text_printf(json, ",\"%s\":%s", end ? "max" : "min",
                               nb_decimal_of(end ? param->info.max : param->info.min, 15).text);
        nb_text_add(json, ",\"comment\":");
        nb_text_add_json(json, param->info.comment ? param->info.comment : "");
        nb_text_add(json, ",\"value\":");
        add_value(self, nb_param_keys, param->value, layer->scope);
        nb_text_add(json, "}");
    }
    nb_text_add(json, "],\"fields\":[");
    for (const nb_named_field *named = has_own_scope ? layer->scope->fields : NULL; named; named = named->next) {
        add_value(self, nb_key_find("fields"), nb_resolve(self->loader, named->entry, NB_VALUE_FIELDS, layer->scope),
                  layer->scope);
        nb_text_add(json, named->next ? "," : "");
    }
    nb_text_add(json, "]}");
}

static void add_object(writer *self, const nb_object *object) {
    int number = 0, count = 0;
    nb_text_add(self->json, ",\"keys\":[");
    NB_EACH_KEY (key) {
        const nb_member *member = nb_object_member(object, key->name);
        bool has_value = member && member->key == key && key->type < NB_VALUE_VERSION;
        if (has_value || (!member && key->type < NB_VALUE_VERSION && is_offered(object, key))) {
            nb_text_printf(self->json, "%s[%d%s", count++ ? "," : "", number, has_value ? "," : "");
            if (has_value)
                add_value(self, key, member->json, member->scope);
            nb_text_add(self->json, "]");
        }
        number++;
    }
    nb_text_add(self->json, "],\"files\":[");
    for (int layer = 0; layer < object->layer_count; layer++) {
        nb_text_add(self->json, layer ? "," : "");
        add_names(self, &object->layers[layer], layer > 0 || object->owners & NB_IN_VOLUME);
    }
    nb_text_add(self->json, "]");
}

void nb_describe_tree(nb_loader *loader, nb_text *json) {
    nb_object object;
    nb_object_open_field(loader, loader->documents->root, NULL, &object);
    add_place(json, "{\"at\":", nb_origin_of(loader, loader->documents->root));
    add_object(&(writer){loader, json, 0}, &object);
    nb_text_add(json, "}");
}
