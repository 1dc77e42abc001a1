#include "preset/settings.h"

#include "preset/document.h"
#include "preset/hints.h"
#include "preset/parser.h"

#include <stdlib.h>
#include <string.h>

/* "channels.1.gain" is three steps. "channels[1].gain" is the same. */
struct nb_setting {
    char **steps;
    int step_count;
    const cJSON *value;
    bool top_level; /* the first step starts at the top level of the preset that is baked */
};

static bool split_path(nb_loader *loader, char *text, nb_setting *setting) {
    setting->steps = nb_loader_allocate(loader, NB_MAX_BRACKETS, sizeof(char *));
    while (setting->steps && setting->step_count < NB_MAX_BRACKETS) {
        size_t length = strcspn(text, ".[]");
        if (length <= strspn(text, " "))
            return false;
        setting->steps[setting->step_count++] = text;
        char *next = text + length + (text[length] == ']'), separator = *next;
        text[length] = 0;
        if (separator != '.' && separator != '[')
            return separator == 0;
        text = next + 1;
    }
    return false;
}

static nb_value_type type_of(const char *step) {
    const nb_key *key = nb_key_find(step);
    return key ? key->type : NB_VALUE_IGNORED;
}

/* Whether some key of this name takes a short list. */
static bool takes_list(const char *step) {
    const nb_key *first = nb_key_find(step);
    NB_EACH_KEY (key)
        if (first && strcmp(key->name, first->name) == 0 &&
            ((key->type >= NB_VALUE_PAIR && key->type <= NB_VALUE_SIZE) || key->type == NB_VALUE_FIELD_LIST))
            return true;
    return false;
}

/* Whether the value is a list that was typed without its brackets, as in scale=1,2,1 and outputs=fog.png. A comma after
 * an opening bracket is a formula's. */
static bool lacks_brackets(const nb_setting *setting, const char *value) {
    char *const *last = &setting->steps[setting->step_count - 1];
    bool is_param = (setting->step_count > 1 && type_of(last[-1]) == NB_VALUE_PARAMS);
    if (*value == '[' || strcmp(value, "null") == 0)
        return false;
    return (!is_param && type_of(*last) == NB_VALUE_OUTPUTS) ||
           (value[strcspn(value, ",(")] == ',' && (is_param ? *value != '{' : takes_list(*last)));
}

/* A plain word stays text, which every key takes in place of a number or a boolean. */
static const cJSON *parse_value(nb_loader *loader, nb_document *document, const nb_setting *setting, char *value) {
    value += strspn(value, " ");
    if (lacks_brackets(setting, value))
        value = nb_loader_format(loader, "[%s]", value);
    if (!(*value && strchr("[{\"'", *value)) && strcmp(value, "null") != 0)
        return nb_json_make(loader, &(cJSON){.type = cJSON_String, .valuestring = value},
                            (nb_origin){.document = document});
    document->text = value;
    return nb_parse(loader, document);
}

/* Puts a copy of `child` in the place of `old`, or last if that is NULL. The children before it become copies. */
static cJSON *replace_child(nb_loader *loader, cJSON *holder, const cJSON *old, const cJSON *child) {
    cJSON **link = &holder->child, *copy = nb_json_copy(loader, child);
    for (; copy && *link != old; link = &(*link)->next)
        if ((*link = nb_json_copy(loader, *link)) == NULL)
            return NULL;
    if (copy) {
        copy->next = old ? old->next : NULL;
        *link = copy;
    }
    return copy;
}

/* Puts in a member that the checks pass over. It may hold a setting for the preset that `holder` includes. */
static void pass_on(nb_loader *loader, cJSON *holder, const cJSON *old, const nb_setting *setting) {
    nb_setting *copy = setting ? nb_loader_allocate(loader, 1, sizeof *copy) : NULL;
    if (copy)
        *copy = *setting;
    nb_origin origin = {nb_origin_of(loader, holder)->document, .passed_on = copy, .refused = true};
    cJSON member = {
        .type = cJSON_NULL, .string = loader->empty, .child = copy ? nb_json_copy(loader, copy->value) : NULL};
    if (member.child)
        member.child->next = NULL;
    replace_child(loader, holder, old, nb_json_make(loader, &member, origin));
}

/* Whether the first step leads into something that `object` can only have from the preset that it includes. */
static bool is_inherited(const nb_loader *loader, const cJSON *object, const nb_key *key, const nb_setting *setting) {
    if (setting->step_count == 1 || !cJSON_IsString(nb_json_member(loader, object, "preset")))
        return false;
    const cJSON *own = nb_json_member(loader, object, key->name);
    if (key->type == NB_VALUE_FIELDS)
        return !nb_json_named(own, setting->steps[1]);
    return !own && nb_key_is_inherited(key->name, setting->top_level);
}

/* The only item of `steps` that has this name. NULL after an error. */
static const cJSON *find_named_step(nb_loader *loader, const cJSON *steps, const char *name, const cJSON *value) {
    const cJSON *found = NULL;
    int count = 0;
    for (const cJSON *item = steps->child; item; item = item->next) {
        const cJSON *own = cJSON_IsObject(item) ? nb_json_member(loader, item, "name") : NULL;
        if (own && own->valuestring && nb_names_equal(own->valuestring, name) && count++ == 0)
            found = item;
    }
    if (count != 1)
        nb_refuse_key(loader, value, "%s is named \"%s\"; give its number, from 0",
                      count ? "more than one step" : "no step", name);
    return count == 1 ? found : NULL;
}

/* The item of a list that a step names. NULL after an error. */
static const cJSON *find_item(nb_loader *loader, const cJSON *holder, const char *step, const cJSON *value) {
    char *end;
    long index = strtol(step, &end, 10);
    int count = cJSON_GetArraySize(holder);
    if (!cJSON_IsArray(holder))
        nb_refuse_key(loader, value, "\"%s\" is %s, which has no \"%s\" in it; set the whole of it", holder->string,
                      nb_describe(loader, holder), step);
    else if (*end != 0 && type_of(holder->string) == NB_VALUE_STEPS)
        return find_named_step(loader, holder, step, value);
    else if (*end != 0 || *step == '-' || index < 0 || index >= count)
        nb_refuse_key(loader, value, "\"%s\" is a list of %d, numbered from 0, so it has no \"%s\"", holder->string,
                      count, step);
    else
        return cJSON_GetArrayItem(holder, (int)index);
    return NULL;
}

/* What a step that the holder lacks leads into: a new object, where the key takes one. */
static const cJSON *new_object(nb_loader *loader, const nb_key *key, const cJSON *value) {
    nb_origin *origin = nb_origin_of(loader, value);
    if (!key || nb_key_takes_object(key))
        return nb_json_make(
            loader, &(cJSON){.type = cJSON_Object},
            (nb_origin){origin->document, origin->key_at, origin->key_at, origin->parent, .key = origin->key});
    nb_refuse_key(loader, value, "the preset has no \"%s\" to reach into; set the whole of it", key->name);
    return NULL;
}

static void store(nb_loader *loader, cJSON *holder, nb_setting setting);

/* In `params` and `fields` the steps are the user's names. A new value for a param leaves its range and comment. */
static void store_by_name(nb_loader *loader, cJSON *holder, nb_setting setting) {
    const cJSON *old = nb_json_named(holder, setting.steps[0]);
    bool is_param = type_of(holder->string) == NB_VALUE_PARAMS, is_last = setting.step_count == 1;
    bool is_value =
        is_param && cJSON_IsObject(old) &&
        (is_last ? !cJSON_IsObject(setting.value) : setting.step_count == 2 && !nb_key_find(setting.steps[1]));
    if (!old && !is_last && !is_param) {
        nb_refuse_key(loader, setting.value, "the preset has no field \"%s\"%s", setting.steps[0],
                      nb_hint_of_name(loader, holder, setting.steps[0], "fields"));
        return;
    }
    cJSON *child = replace_child(loader, holder, old,
                                 is_last && !is_value ? setting.value
                                 : old                ? old
                                                      : new_object(loader, NULL, setting.value));
    if (!child)
        return;
    child->string = old ? old->string : setting.steps[0];
    if (is_value) {
        char *steps[] = {nb_loader_format(loader, "value"), is_last ? NULL : setting.steps[1]};
        store(loader, child, (nb_setting){steps, is_last ? 1 : 2, setting.value, false});
    } else if (!is_last) {
        store(loader, child, (nb_setting){setting.steps + 1, setting.step_count - 1, setting.value, false});
    }
}

/* Applies the object's own `set`, and takes that key out. */
static void expand(nb_loader *loader, cJSON *object, bool top_level) {
    const cJSON *set = nb_json_member(loader, object, "set");
    if (!cJSON_IsObject(set) || !nb_json_member(loader, object, "preset"))
        return;
    pass_on(loader, object, set, NULL);
    for (const cJSON *entry = set->child; entry && !loader->stopped; entry = entry->next) {
        nb_setting setting = {.value = entry, .top_level = top_level};
        if (!split_path(loader, nb_loader_format(loader, "%s", entry->string), &setting) ||
            type_of(setting.steps[0]) == NB_VALUE_SET)
            nb_refuse_key(loader, entry, "write the path to a key, such as \"seed\" or \"base.frequency\"");
        else
            store(loader, object, setting);
    }
}

/* `holder` is a copy, and so is each child on the way to the value. */
static void store(nb_loader *loader, cJSON *holder, nb_setting setting) {
    const nb_key *key = cJSON_IsObject(holder) ? nb_key_find(setting.steps[0]) : NULL;
    if (key && key->type != NB_VALUE_SET)
        expand(loader, holder, setting.top_level);
    if (key && is_inherited(loader, holder, key, &setting)) {
        pass_on(loader, holder, NULL, &setting);
        return;
    }
    const cJSON *old = key ? nb_json_member(loader, holder, key->name) : NULL;
    if (loader->stopped ||
        (!cJSON_IsObject(holder) && !(old = find_item(loader, holder, setting.steps[0], setting.value))))
        return;
    bool is_last = setting.step_count == 1, is_new = is_last || !old || cJSON_IsNull(old);
    cJSON *child = replace_child(loader, holder, old,
                                 is_last  ? setting.value
                                 : is_new ? new_object(loader, key, setting.value)
                                          : old);
    if (!child)
        return;
    child->string = setting.steps[0];
    nb_origin_of(loader, child)->name = key ? key->name : NULL;
    nb_origin_of(loader, child)->is_setting |= is_new;
    bool holds_names = key && (key->type == NB_VALUE_PARAMS || key->type == NB_VALUE_FIELDS) && cJSON_IsObject(child);
    if (!is_last)
        (holds_names ? store_by_name : store)(
            loader, child, (nb_setting){setting.steps + 1, setting.step_count - 1, setting.value, false});
}

const cJSON *nb_apply_set(nb_loader *loader, const cJSON *object, const cJSON *includer, bool top_level) {
    cJSON *copy = nb_json_copy(loader, object);
    if (copy)
        expand(loader, copy, top_level);
    for (const cJSON *member = includer ? includer->child : NULL; copy && member; member = member->next)
        if (nb_origin_of(loader, member)->passed_on)
            store(loader, copy, *nb_origin_of(loader, member)->passed_on);
    return copy ? copy : object;
}

void nb_apply_setting(nb_loader *loader, const char *typed) {
    nb_document *preset = loader->documents, *document = nb_document_add(loader, preset->path);
    if (!document)
        return;
    document->setting = typed;
    char *text = nb_loader_format(loader, "%s", typed), *equals = strchr(text, '=');
    if (equals)
        *equals = 0;
    nb_setting setting = {.top_level = true};
    if (!equals || !split_path(loader, text, &setting)) {
        nb_loader_report(loader, &(nb_origin){.document = document}, (nb_position){0}, NB_USAGE,
                         "write KEY=VALUE, as in --set seed=3 or --set base.frequency=8");
        return;
    }
    setting.value = parse_value(loader, document, &setting, equals + 1);
    cJSON *root = nb_json_copy(loader, preset->root);
    preset->root = root;
    if (setting.value && root)
        store(loader, root, setting);
}
