#include "preset/hints.h"

#include "preset/words.h"

#include <string.h>

static const char *describe_suggestion(nb_loader *loader, nb_suggestion suggestion) {
    return suggestion.advice ? nb_loader_format(loader, "; for that, %s", suggestion.advice)
           : suggestion.name ? nb_loader_format(loader, "; did you mean \"%s\"?", suggestion.name)
                             : "";
}

const char *nb_hint_of_choice(nb_loader *loader, const nb_key *key, const cJSON *json) {
    bool is_volume_format = key->type == NB_VALUE_FORMAT && key->owners == NB_IN_VOLUME;
    if (is_volume_format && cJSON_IsString(json) && nb_choice_find(nb_output_formats, json->valuestring))
        return nb_loader_format(loader,
                                "; block compression belongs to an output, as in \"outputs\": [{\"path\": "
                                "\"noise.dds\", \"format\": \"%s\"}]",
                                json->valuestring);
    return cJSON_IsString(json) ? describe_suggestion(loader, nb_suggest_choice(json->valuestring, key)) : "";
}

static const char *describe_value(nb_loader *loader, const cJSON *json) {
    return cJSON_IsArray(json) || cJSON_IsObject(json) ? "..." : nb_describe(loader, json);
}

/* The `set` that gives the first key at or under `json` its value. */
static const char *describe_set(nb_loader *loader, const char *path, const cJSON *json) {
    for (; cJSON_IsObject(json) && json->child; json = json->child)
        path = nb_loader_format(loader, "%s.%s", path,
                                nb_excerpt_of(json->child->string, strlen(json->child->string)).text);
    return nb_loader_format(loader, "\"set\": {\"%s\": %s}", path, describe_value(loader, json));
}

const char *nb_hint_of_set(nb_loader *loader, const cJSON *object) {
    const nb_origin *origin = nb_origin_of(loader, object), *member = origin->key ? origin : origin->parent;
    if (object->child && origin->is_setting && origin->has_brackets)
        return nb_loader_format(loader, "; a setting replaces the whole object, so to change a part add .%s to its key",
                                nb_excerpt_of(object->child->string, strlen(object->child->string)).text);
    if (!object->child || !member || !member->is_beside_preset || nb_is_from_setting(member))
        return "";
    const char *path = origin->key ? origin->name : nb_loader_format(loader, "%s.%d", member->name, origin->index);
    return nb_loader_format(loader, "; beside \"preset\" it replaces the whole \"%s\", so to change a part write %s",
                            member->name, describe_set(loader, path, object));
}

/* A key such as "top.octaves", which only a setting can have. */
static bool refuse_path(nb_loader *loader, const cJSON *json) {
    size_t length = strcspn(json->string, ".[");
    if (!json->string[length] || !nb_key_find(nb_excerpt_of(json->string, length).text))
        return false;
    const char *path = nb_loader_format(loader, "%s", nb_excerpt_of(json->string, strlen(json->string)).text);
    if (nb_origin_of(loader, json)->is_beside_preset)
        nb_refuse_key(loader, json, "a key with dots belongs in \"set\"; write %s",
                      cJSON_IsObject(json) ? "\"set\": {...} around it" : describe_set(loader, path, json));
    else
        nb_refuse_key(
            loader, json,
            "a key with dots is for --set, or for \"set\" beside \"preset\"; here, put one object inside the other");
    return true;
}

void nb_refuse_unknown(nb_loader *loader, const cJSON *json, unsigned owners) {
    nb_suggestion suggestion = nb_suggest_key(json->string, owners);
    nb_origin_of(loader, json)->meant = suggestion.name;
    if (refuse_path(loader, json))
        return;
    if (suggestion.name || suggestion.advice) {
        nb_refuse_key(loader, json, "unknown key%s", describe_suggestion(loader, suggestion));
        return;
    }
    nb_text names = {.host = loader->memory->host};
    NB_EACH_KEY (key)
        if (nb_key_in(key->name, owners) == key && key->type != NB_VALUE_IGNORED)
            nb_text_printf(&names, "%s%s", names.length ? ", " : "", key->name);
    nb_refuse_key(loader, json, "unknown key; the keys here are %s", nb_loader_keep(loader, &names));
}

/* For the key of a field, in an object that holds other fields. */
static const char *hint_of_part(nb_loader *loader, const cJSON *json, unsigned owners) {
    const nb_origin *origin = nb_origin_of(loader, json);
    if (owners & NB_IN_ANY_STEP && nb_key_in(origin->name, NB_IN_CHANNELS | NB_IN_VOLUME))
        return "; put it beside \"steps\"";
    if (owners & NB_IN_ANY_STEP)
        return "; a layer is {\"blend\": \"normal\", \"top\": {...}}, with the field in \"top\"";
    const char *part = owners & NB_IN_BLEND      ? "top"
                       : owners & NB_IN_WARP     ? "by"
                       : owners & NB_IN_CHANNELS ? "channels.0"
                                                 : NULL;
    if (!part)
        return owners & NB_IN_USE ? "; put it in the named field" : "";
    const char *path = nb_loader_format(loader, "%s.%s", part, origin->name);
    if (nb_is_from_setting(origin))
        return nb_loader_format(loader, "; name the field too, as in %s", path);
    if (origin->is_beside_preset)
        return nb_loader_format(loader, "; name the field too, as in %s", describe_set(loader, path, json));
    return owners & NB_IN_BLEND  ? "; put it in \"base\" or \"top\""
           : owners & NB_IN_WARP ? "; put it in \"by\""
                                 : "; put it in a channel's field";
}

void nb_refuse_misplaced(nb_loader *loader, const cJSON *json, unsigned owners) {
    unsigned homes = 0;
    NB_EACH_KEY (key)
        homes |= strcmp(key->name, nb_origin_of(loader, json)->name) == 0 ? key->owners : 0;
    bool is_volumes = homes & NB_IN_VOLUME && !(owners & NB_IN_ANY_STEP && homes & NB_IN_FIELD);
    homes &= is_volumes ? NB_IN_VOLUME : homes & NB_IN_FIELD ? NB_IN_FIELD : NB_IN_ANY;
    const char *here = nb_owners_phrase(owners & ~(unsigned)NB_IN_VOLUME);
    nb_suggestion suggestion = nb_suggest_key(json->string, owners);
    const char *meant = nb_origin_of(loader, json)->meant = suggestion.name;
    const char *ours = suggestion.is_exact ? describe_suggestion(loader, suggestion) : "";
    if (homes == NB_IN_VOLUME && (owners & NB_IN_FIELD || !*ours))
        nb_refuse_key(loader, json, "this key belongs at the top level of a preset%s", ours);
    else if (owners & NB_IN_CHANNELS && homes & NB_IN_FIELD && !(owners & NB_IN_FIELD))
        nb_refuse_key(loader, json, "cannot stand beside \"channels\"%s", hint_of_part(loader, json, owners));
    else if (*ours || (meant && nb_key_in(meant, owners)->required))
        nb_refuse_key(loader, json, "%s does not have this key%s", here, describe_suggestion(loader, suggestion));
    else
        nb_refuse_key(loader, json, "%s does not have this key; it belongs to %s%s", here, nb_owners_phrase(homes),
                      homes & NB_IN_FIELD ? hint_of_part(loader, json, owners) : "");
}

void nb_refuse_param_as_key(nb_loader *loader, const cJSON *json, const char *param) {
    if (nb_is_from_setting(nb_origin_of(loader, json)))
        nb_refuse_key(loader, json, "this is a param, so write params.%s", param);
    else
        nb_refuse_key(loader, json, "this is a param, so write \"params\": {\"%s\": %s}", param,
                      describe_value(loader, json));
}

const char *nb_hint_of_name(nb_loader *loader, const cJSON *object, const char *name, const char *what) {
    enum { MOST_LISTED = 12 };
    if (!cJSON_IsObject(object) || !object->child)
        return nb_loader_format(loader, "; define it in \"%s\" at the top level", what);
    nb_nearest nearest = {.typed = name};
    nb_text names = {.host = loader->memory->host};
    int count = 0;
    for (const cJSON *entry = object->child; entry; entry = entry->next, count++) {
        nb_nearest_offer(&nearest, entry->string);
        if (count <= MOST_LISTED)
            nb_text_printf(&names, "%s%s", count > 0 ? ", " : "",
                           count < MOST_LISTED ? nb_excerpt_of(entry->string, strlen(entry->string)).text : "...");
    }
    const char *all = nb_loader_keep(loader, &names);
    return nearest.best ? nb_loader_format(loader, "; did you mean \"%s\"?", nearest.best)
                        : nb_loader_format(loader, "; its %s are %s", what, all);
}
