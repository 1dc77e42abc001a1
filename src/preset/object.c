#include "preset/object.h"

#include "preset/hints.h"

#include <string.h>

const nb_member *nb_object_member(const nb_object *object, const char *name) {
    for (size_t i = 0; i < object->member_count; i++)
        if (strcmp(object->members[i].origin->name, name) == 0)
            return &object->members[i];
    return NULL;
}

static void drop(nb_object *object, const nb_member *member) {
    size_t index = (size_t)(member - object->members);
    memmove(&object->members[index], member + 1, (--object->member_count - index) * sizeof *member);
}

/* A path is never a param's name, whatever it starts with. Nor is a name, or a comment that a setting brings. */
static bool may_name_params(nb_value_type type) {
    return type != NB_VALUE_INPUT_PATH && type != NB_VALUE_OUTPUT_PATH && type != NB_VALUE_OUTPUTS &&
           type != NB_VALUE_IGNORED && type != NB_VALUE_TEXT && type != NB_VALUE_FORMULA;
}

static int age_of(const nb_origin *origin, int layer) {
    return origin->document->setting ? 0 : 2 * layer + (origin->is_setting ? 1 : 2);
}

/* Whether the key `name` was given a value, or removed with a null, later than `member` was. */
static bool has_newer(const nb_loader *loader, const nb_object *object, const char *name, const nb_member *member) {
    for (int layer = 0; layer < object->layer_count; layer++) {
        const cJSON *json = nb_json_member(loader, object->layers[layer].json, name);
        if (json)
            return age_of(nb_origin_of(loader, json), layer) < member->age;
    }
    return false;
}

static void add_member(nb_loader *loader, nb_object *object, int layer, const cJSON *json) {
    const nb_origin *origin = nb_origin_of(loader, json);
    nb_scope *scope = nb_scope_of(loader, object->layers[layer].scope, json);
    int age = age_of(origin, layer);
    nb_check_bare_name(loader, json, scope);
    const nb_key *key = nb_key_in(origin->name, object->owners ? object->owners : NB_IN_ANY);
    key = key ? key : nb_key_in(origin->name, NB_IN_ANY);
    json = may_name_params(key->type) ? nb_resolve(loader, json, key->type, scope) : json;
    object->members[object->member_count++] = (nb_member){json, nb_origin_of(loader, json), NULL, scope, age};
}

/* Adds the keys that no earlier layer has. */
static void merge_layer(nb_loader *loader, nb_object *object, int layer, bool top_level) {
    const cJSON *holder = object->layers[layer].json;
    bool includes = nb_json_member(loader, holder, "preset") != NULL;
    for (const cJSON *json = holder->child; json && !loader->stopped; json = json->next) {
        nb_origin *origin = nb_origin_of(loader, json);
        origin->is_beside_preset = includes;
        const nb_origin *first =
            origin->name ? nb_origin_of(loader, nb_json_member(loader, holder, origin->name)) : NULL;
        if (first && first != origin && first->document->setting)
            nb_refuse_key(loader, json, "this key is given twice");
        else if (first && first != origin)
            nb_refuse_key(loader, json, "this key is given twice; the first is at line %d, column %d",
                          first->key_at.line, first->key_at.column);
        if (first != origin)
            continue;
        if (cJSON_IsNull(json) && !includes && !nb_is_from_setting(origin))
            nb_refuse(loader, json, "null is no value; give one, or leave the key out");
        if ((layer == 0 || nb_key_is_inherited(origin->name, top_level)) && !nb_object_member(object, origin->name))
            add_member(loader, object, layer, json);
    }
}

static void merge_layers(nb_loader *loader, nb_object *object, bool top_level) {
    const cJSON *name = object->layer_count ? nb_json_member(loader, object->layers[0].json, "name") : NULL;
    if (name && name->valuestring && *name->valuestring)
        nb_origin_of(loader, object->layers[0].json)->label =
            nb_loader_format(loader, "%s", nb_excerpt_of(name->valuestring, strlen(name->valuestring)).text);
    size_t most = 0;
    for (int layer = 0; layer < object->layer_count; layer++)
        most += (size_t)cJSON_GetArraySize(object->layers[layer].json);
    object->members = nb_loader_allocate(loader, most, sizeof *object->members);
    for (int layer = 0; layer < object->layer_count; layer++)
        merge_layer(loader, object, layer, top_level);
    /* A null has hidden what it would have inherited, which was its whole job. */
    for (size_t i = object->member_count; i-- > 0;)
        if (cJSON_IsNull(object->members[i].json) && !object->members[i].origin->refused)
            drop(object, &object->members[i]);
}

/* The kind is the first that the innermost preset names. Further out, only --set and `channels` may name it again. */
static void find_kind(nb_loader *loader, nb_object *object, bool top_level) {
    for (int layer = object->layer_count - 1; layer >= 0; layer--) {
        const cJSON *holder = object->layers[layer].json;
        bool includes = layer < object->layer_count - 1 || object->partial;
        for (const cJSON *json = holder->child; json; json = json->next) {
            const nb_key *kind = !cJSON_IsNull(json) ? nb_kind_named(nb_origin_of(loader, json)->name) : NULL;
            const nb_member *member = kind ? nb_object_member(object, kind->name) : NULL;
            if (!member)
                continue;
            bool is_channels = kind->owners == NB_IN_CHANNELS;
            if (is_channels && !top_level && layer > 0) {
                nb_refuse(loader, nb_json_member(loader, object->layers[0].json, "preset"),
                          "%s has \"channels\", so it is not one field; give the channel a preset of its own, or read "
                          "the baked volume with \"file\" and \"channel\"",
                          object->layers[layer].scope->document->path);
                object->partial = true;
            } else if (is_channels && !top_level) {
                nb_refuse_key(loader, json, "this key belongs at the top level of a preset");
                object->partial = true;
            } else if (includes && !is_channels && !nb_is_from_setting(nb_origin_of(loader, json))) {
                nb_refuse_key(loader, json, "cannot stand beside \"preset\", which decides what kind of field this is");
            } else if (object->kind && object->kind != kind) {
                nb_refuse_key(loader, json, "there is \"%s\" already, and only one of the two can stand here%s",
                              object->kind->name, is_channels ? "" : "; \"blend\" combines two fields");
            } else {
                object->kind = kind;
                continue;
            }
            if (kind != object->kind)
                drop(object, member);
        }
    }
}

static unsigned owners_of_kind(const nb_object *object) {
    const nb_key *kind = object->kind;
    const nb_member *member = nb_object_member(object, kind->name);
    const cJSON *json = member->json;
    if (!kind->variants || !cJSON_IsString(json) || member->origin->refused ||
        !nb_choice_find(kind->choices, json->valuestring))
        return kind->owners & ~(unsigned)NB_IN_ANY_STEP;
    const nb_choice *variant = kind->variants;
    while (variant->name && !nb_names_equal(variant->name, json->valuestring))
        variant++;
    return (unsigned)variant->value;
}

static void refuse_key(nb_loader *loader, const nb_object *object, const cJSON *json, unsigned owners) {
    const nb_origin *origin = nb_origin_of(loader, json);
    /* In a file of its own, a key that shares a param's name is more likely a slip of another kind. */
    bool may_be_param = nb_is_from_setting(origin) || origin->is_beside_preset;
    for (int layer = 0; may_be_param && layer < object->layer_count; layer++) {
        const nb_param *param = nb_params_find(object->layers[layer].params, json->string);
        if (param) {
            nb_refuse_param_as_key(loader, json, param->entry->string);
            return;
        }
    }
    (origin->name ? nb_refuse_misplaced : nb_refuse_unknown)(loader, json, owners);
}

static void match_keys(nb_loader *loader, nb_object *object) {
    for (int layer = 0; layer < object->layer_count; layer++)
        for (const cJSON *json = object->layers[layer].json->child; json && !loader->stopped; json = json->next)
            if (!nb_origin_of(loader, json)->name && !nb_origin_of(loader, json)->refused)
                refuse_key(loader, object, json, object->owners | (layer > 0 ? NB_IN_VOLUME : 0));

    const nb_key *kind = object->kind;
    int kind_age = kind ? nb_object_member(object, kind->name)->age : 0;
    for (size_t i = object->member_count; i-- > 0;) {
        nb_member *member = &object->members[i];
        member->key = nb_key_in(member->origin->name, object->owners);
        /* Without a kind, a name that two kinds have could mean either. */
        bool is_unclear = member->key && !kind && !(member->key->owners & NB_IN_VOLUME) &&
                          nb_key_in(member->key->name, object->owners & ~member->key->owners);
        if (member->key && !is_unclear)
            continue;
        /* After --set noise=perlin, the preset's Worley keys are no mistake. */
        bool left_over = kind && kind_age < member->age && nb_key_in(member->origin->name, kind->owners);
        if (!left_over && !is_unclear && !member->origin->refused)
            refuse_key(loader, object, member->json, object->owners);
        drop(object, member);
    }
}

static void settle_conflicts(nb_loader *loader, nb_object *object) {
    for (const nb_conflict *conflict = nb_conflicts; conflict->name; conflict++) {
        const nb_member *first = nb_object_member(object, conflict->name);
        const nb_member *other = nb_object_member(object, conflict->other);
        if (!first || !other || (conflict->if_list && !cJSON_IsArray(first->json)))
            continue;
        if (conflict->mutual && other->age < first->age) {
            drop(object, first);
            continue;
        }
        bool apart = first->origin->document != other->origin->document && !first->origin->document->setting;
        if (other->age <= first->age)
            nb_complain(loader, other->json, "cannot stand beside \"%s\"%s%s: %s", conflict->name, apart ? " of " : "",
                        apart ? first->origin->document->path : "", conflict->reason);
        drop(object, other);
    }
}

bool nb_object_meets(const nb_object *object, const nb_key *key) {
    for (const char *need = key->needs; need && *need; need += strspn(need, "|")) {
        size_t length = strcspn(need, "|"), name = strcspn(need, "=|");
        const nb_member *member = nb_object_member(object, nb_excerpt_of(need, name).text);
        const char *value = member ? member->json->valuestring : NULL;
        if (member && (name == length || member->origin->refused ||
                       (value && nb_names_equal(value, nb_excerpt_of(need + name + 1, length - name - 1).text))))
            return true;
        need += length;
    }
    return !key->needs;
}

/* After a newer `vector` or `colors`, beside `preset` or from --set, the keys of the older one are no mistake. */
static void check_needs(nb_loader *loader, nb_object *object) {
    for (size_t i = object->member_count; i-- > 0;) {
        const nb_member *member = &object->members[i];
        if (nb_object_meets(object, member->key))
            continue;
        nb_text needs = {.host = loader->memory->host};
        for (const char *at = member->key->needs; *at; at++)
            nb_text_add(&needs, *at == '=' ? "\": \"" : *at == '|' ? "\" or \"" : (char[]){*at, 0});
        const char *wanted = nb_loader_keep(loader, &needs);
        if (!object->partial && !has_newer(loader, object, "vector", member) &&
            !has_newer(loader, object, "colors", member))
            nb_refuse_key(loader, member->json, "this key needs \"%s\" beside it", wanted);
        drop(object, member);
    }
}

/* A key that was misspelt has had its error. */
static bool was_meant(const nb_loader *loader, const nb_object *object, const char *name) {
    for (int layer = 0; layer < object->layer_count; layer++) {
        for (const cJSON *json = object->layers[layer].json->child; json; json = json->next) {
            const char *meant = nb_origin_of(loader, json)->meant;
            if (meant && (name ? strcmp(meant, name) == 0 : nb_kind_named(meant) || strcmp(meant, "preset") == 0))
                return true;
        }
    }
    return false;
}

/* The object that removed a key with a null, or else the innermost, which should have had it. */
static const cJSON *lacking(const nb_loader *loader, const nb_object *object, const char *name) {
    int layer = 0;
    while (layer < object->layer_count - 1 && !nb_json_member(loader, object->layers[layer].json, name))
        layer++;
    return object->layers[layer].json;
}

static void check_required(nb_loader *loader, const nb_object *object) {
    NB_EACH_KEY (key)
        if (key->required && key->owners & object->owners && !nb_object_member(object, key->name) &&
            !was_meant(loader, object, key->name))
            nb_complain(loader, lacking(loader, object, key->name), "%s needs \"%s\"%s",
                        nb_owners_phrase(key->owners & object->owners), key->name,
                        object->layer_count == 1 ? nb_hint_of_set(loader, object->layers[0].json) : "");
}

void nb_object_open_field(nb_loader *loader, const cJSON *json, nb_scope *scope, nb_object *object) {
    bool top_level = !scope;
    *object = (nb_object){.layers = {{.json = json}}};
    object->partial = !nb_layers_open(loader, json, scope, object->layers, &object->layer_count);
    merge_layers(loader, object, top_level);
    find_kind(loader, object, top_level);
    object->owners = object->kind ? owners_of_kind(object) : NB_IN_FIELD | (top_level ? NB_IN_CHANNELS : 0);
    object->owners |= top_level ? NB_IN_VOLUME : 0;
    match_keys(loader, object);
    settle_conflicts(loader, object);
    check_needs(loader, object);
    if (object->partial)
        return;
    if (object->kind)
        check_required(loader, object);
    else if (!was_meant(loader, object, NULL))
        nb_complain(loader, object->layers[object->layer_count - 1].json,
                    "%s needs one of \"noise\", \"blend\", \"shape\", \"file\", \"formula\", \"use\"%s%s",
                    top_level ? "a preset" : "a field", top_level ? ", \"preset\" or \"channels\"" : " or \"preset\"",
                    object->layer_count == 1 ? nb_hint_of_set(loader, json) : "");
}

bool nb_object_open(nb_loader *loader, const cJSON *json, nb_scope *scope, const nb_key *key, nb_object *object) {
    const char *example = key->type == NB_VALUE_OBJECT  ? key->example
                          : key->type == NB_VALUE_STEPS ? "{\"invert\": true}"
                                                        : "{\"frequency\": 4, \"amplitude\": 1}";
    if (!cJSON_IsObject(json))
        return nb_refuse(loader, json, "must be an object such as %s, not %s", example, nb_describe(loader, json));
    *object = (nb_object){.owners = key->inner, .layers = {{.json = json, .scope = scope}}, .layer_count = 1};
    merge_layers(loader, object, true);
    if (key->type == NB_VALUE_STEPS)
        object->owners =
            nb_object_member(object, "blend") || nb_object_member(object, "top") ? NB_IN_LAYER : NB_IN_STEP;
    match_keys(loader, object);
    check_required(loader, object);
    return true;
}

bool nb_object_read(nb_loader *loader, const nb_object *object, const nb_key *table, void *target) {
    bool ok = true;
    for (const nb_key *key = table; key->name; key++) {
        const nb_member *member = nb_object_member(object, key->name);
        if (key->owners & object->owners)
            nb_read_fallback(loader, key, target);
        if (member && member->key == key)
            ok &= nb_read_value(loader, key, member->json, target);
    }
    return ok;
}
