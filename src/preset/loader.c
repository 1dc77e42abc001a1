#include "preset/loader.h"

#include "base/checked.h"

#include <stdio.h>
#include <string.h>

void nb_loader_out_of_memory(nb_loader *loader) {
    loader->diagnostics->incomplete = loader->stopped = true;
}

void *nb_loader_allocate(nb_loader *loader, size_t count, size_t size) {
    nb_error error;
    void *block = nb_arena_allocate(loader->memory, count, size, &error);
    if (!block)
        nb_loader_out_of_memory(loader);
    return block;
}

char *nb_loader_keep(nb_loader *loader, nb_text *text) {
    nb_text_append(text, "", 1);
    char *copy = text->failed ? NULL : nb_loader_allocate(loader, text->length, 1);
    if (copy)
        memcpy(copy, text->bytes, text->length);
    else
        nb_loader_out_of_memory(loader);
    nb_text_free(text);
    return copy ? copy : loader->empty;
}

char *nb_loader_format(nb_loader *loader, const char *format, ...) {
    nb_text text = {.host = loader->memory->host};
    va_list arguments;
    va_start(arguments, format);
    nb_text_vprintf(&text, format, arguments);
    va_end(arguments);
    return nb_loader_keep(loader, &text);
}

nb_origin *nb_origin_add(nb_loader *loader, nb_origin origin) {
    nb_origin *added = nb_loader_allocate(loader, 1, sizeof *added);
    nb_text_append(&loader->origins, &added, sizeof(nb_origin *));
    if (added && !loader->origins.failed)
        return memcpy(added, &origin, sizeof origin);
    nb_loader_out_of_memory(loader);
    return NULL;
}

const cJSON *nb_json_member(const nb_loader *loader, const cJSON *object, const char *name) {
    for (const cJSON *json = object->child; json; json = json->next)
        if (nb_origin_of(loader, json)->name && strcmp(nb_origin_of(loader, json)->name, name) == 0)
            return json;
    return NULL;
}

const cJSON *nb_json_named(const cJSON *object, const char *name) {
    const cJSON *json = cJSON_IsObject(object) ? object->child : NULL;
    while (json && !nb_names_equal(json->string, name))
        json = json->next;
    return json;
}

bool nb_loader_count_copy(nb_loader *loader, const cJSON *json) {
    if (++loader->copy_count <= NB_MAX_TOTAL_VALUES)
        return !loader->stopped;
    const nb_origin *origin = nb_origin_of(loader, json);
    if (!loader->stopped)
        nb_loader_report(
            loader, origin, origin->key_at, NB_INVALID,
            nb_loader_format(loader, "over the limit of %d values that params and settings make", NB_MAX_TOTAL_VALUES));
    loader->stopped = true;
    return false;
}

cJSON *nb_json_copy(nb_loader *loader, const cJSON *json) {
    cJSON *copy = json && nb_loader_count_copy(loader, json) ? nb_loader_allocate(loader, 1, sizeof *copy) : NULL;
    return copy ? memcpy(copy, json, sizeof *copy) : NULL;
}

cJSON *nb_json_make(nb_loader *loader, const cJSON *json, nb_origin origin) {
    cJSON made = *json;
    made.valueint = nb_origin_count(loader);
    return nb_origin_add(loader, origin) ? nb_json_copy(loader, &made) : NULL;
}

nb_excerpt nb_excerpt_of(const char *text, size_t length) {
    size_t shown = NB_MIN(length, 60);
    while (shown < length && shown > 0 && (text[shown] & 0xc0) == 0x80)
        shown--;
    nb_excerpt excerpt;
    snprintf(excerpt.text, sizeof excerpt.text, "%.*s%s", (int)shown, text, shown < length ? "..." : "");
    return excerpt;
}

const char *nb_describe(nb_loader *loader, const cJSON *json) {
    const nb_origin *origin = nb_origin_of(loader, json);
    const char *quote = origin->document->setting && !origin->parent ? "" : "\"", *text = json->valuestring;
    if (cJSON_IsNumber(json))
        return nb_loader_format(loader, "%s", nb_decimal_of(json->valuedouble, 15).text);
    if (cJSON_IsArray(json))
        return nb_loader_format(loader, "a list of %d", cJSON_GetArraySize(json));
    if (text)
        return *text ? nb_loader_format(loader, "%s%s%s", quote, nb_excerpt_of(text, strlen(text)).text, quote)
                     : "empty";
    return cJSON_IsObject(json) ? "an object" : cJSON_IsNull(json) ? "null" : cJSON_IsTrue(json) ? "true" : "false";
}

/* A setting stands where a file has the start of its key path. */
static void add_key_path(const nb_origin *origin, nb_text *path) {
    const char *setting = origin->document->setting;
    if (!origin->parent && setting)
        nb_text_printf(path, "--set %s", nb_excerpt_of(setting, strlen(setting)).text);
    if (!origin->parent)
        return;
    add_key_path(origin->parent, path);
    nb_text_add(path, origin->parent->parent ? "." : setting ? ": " : "");
    if (origin->key)
        nb_text_add(path, nb_excerpt_of(origin->key, strlen(origin->key)).text);
    else
        nb_text_printf(path, "%d", origin->index);
}

static nb_place place_of(nb_loader *loader, const nb_origin *origin, nb_position at) {
    nb_text path = {.host = loader->memory->host};
    add_key_path(origin, &path);
    at = origin->document->setting ? (nb_position){0} : at;
    const nb_origin *named = origin;
    while (named->parent && !named->label)
        named = named->parent;
    return (nb_place){origin->document->path, at.line, at.column, nb_loader_keep(loader, &path),
                      named->parent ? named->label : NULL};
}

nb_place nb_json_place(nb_loader *loader, const cJSON *json) {
    return place_of(loader, nb_origin_of(loader, json), nb_origin_of(loader, json)->key_at);
}

void nb_loader_report(nb_loader *loader, const nb_origin *origin, nb_position at, nb_status status,
                      const char *message) {
    if (!loader->stopped)
        nb_report(loader->diagnostics, place_of(loader, origin, at), status, "%s", message);
    loader->stopped |= loader->diagnostics->incomplete || loader->diagnostics->count >= NB_MAX_ERRORS;
}

bool nb_blame(nb_loader *loader, const cJSON *json, nb_blamed part, nb_status status, const char *message) {
    nb_origin *origin = nb_origin_of(loader, json);
    if (origin->source && part == NB_BLAME_VALUE) {
        nb_place source = place_of(loader, origin->source, origin->source->value_at);
        message = source.line ? nb_loader_format(loader, "%s (the value is from %s at %s:%d:%d)", message, source.key,
                                                 source.file, source.line, source.column)
                              : nb_loader_format(loader, "%s (the value is from %s)", message, source.key);
    }
    if (!origin->refused)
        nb_loader_report(loader, origin, part == NB_BLAME_VALUE ? origin->value_at : origin->key_at, status, message);
    origin->refused |= part != NB_BLAME_CONTEXT;
    return false;
}

static bool comes_before(const nb_loader *loader, const nb_place *a, const nb_place *b) {
    if (strcmp(a->file, b->file) == 0)
        return a->line != b->line ? a->line < b->line : a->column < b->column;
    const nb_document *first = loader->documents;
    while (first->next && strcmp(first->path, a->file) != 0 && strcmp(first->path, b->file) != 0)
        first = first->next;
    return strcmp(first->path, a->file) == 0;
}

void nb_loader_finish(nb_loader *loader) {
    nb_diagnostic *items = loader->diagnostics->items;
    for (size_t i = 1; i < loader->diagnostics->count; i++) {
        nb_diagnostic item = items[i];
        size_t j = i;
        for (; j > 0 && comes_before(loader, &item.place, &items[j - 1].place); j--)
            items[j] = items[j - 1];
        items[j] = item;
    }
    if (loader->diagnostics->count >= NB_MAX_ERRORS)
        nb_report(loader->diagnostics, (nb_place){.file = loader->documents->path}, NB_INVALID,
                  "stopped at the limit of %d errors", NB_MAX_ERRORS);
}
