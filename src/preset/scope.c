#include "preset/scope.h"

#include "base/path.h"
#include "preset/formula.h"
#include "preset/hints.h"
#include "preset/parser.h"
#include "preset/values.h"

#include <math.h>
#include <string.h>

/* The members of `params` or `fields`, if their names are in order. */
static const cJSON *read_names(nb_loader *loader, const cJSON *object, const char *key, int most, const char *example) {
    const cJSON *names = nb_json_member(loader, object, key);
    if (!names || cJSON_IsNull(names))
        return NULL;
    nb_origin *origin = nb_origin_of(loader, names);
    if (!cJSON_IsObject(names))
        nb_refuse(loader, names, "must be an object such as %s, not %s", example, nb_describe(loader, names));
    else if (cJSON_GetArraySize(names) > most)
        nb_refuse(loader, names, "%d %s are over the limit of %d", cJSON_GetArraySize(names), key, most);
    if (origin->refused)
        return NULL;
    for (const cJSON *entry = names->child; entry && !origin->is_checked; entry = entry->next) {
        if (nb_names_equal(entry->string, "") || strpbrk(entry->string, ".[]=$"))
            nb_refuse_key(loader, entry, "a name needs a letter or a digit, and cannot hold . [ ] = or $");
        else if (nb_json_named(names, entry->string) != entry)
            nb_refuse_key(loader, entry, "this name is given twice; letter case, spaces, _ and - do not count");
    }
    origin->is_checked = true;
    return names->child;
}

/* The long form: {"value": 4, "min": 1, "max": 16, "comment": "..."}. */
static void read_long_form(nb_loader *loader, nb_param *param) {
    const cJSON *entry = param->entry;
    bool misspelt = false;
    for (const cJSON *json = entry->child; json && !loader->stopped; json = json->next) {
        const char *name = nb_origin_of(loader, json)->name;
        const nb_key *key = name ? nb_key_in(name, NB_IN_PARAM) : NULL;
        misspelt |= !key;
        if (!key)
            (name ? nb_refuse_misplaced : nb_refuse_unknown)(loader, json, NB_IN_PARAM);
        else if (nb_json_member(loader, entry, name) != json)
            nb_refuse_key(loader, json, "this key is given twice");
        else if (key->type == NB_VALUE_IGNORED && cJSON_IsString(json))
            param->info.comment = nb_loader_format(loader, "%s", json->valuestring);
        else
            nb_read_value(loader, key, json, &param->info);
    }
    param->value = nb_json_member(loader, entry, "value");
    if (!param->value && !misspelt)
        nb_complain(loader, entry, "a param needs \"value\"");
    if (param->info.min > param->info.max)
        nb_refuse(loader, nb_json_member(loader, entry, "max"), "must not be below \"min\"");
}

nb_param *nb_params_read(nb_loader *loader, const cJSON *object) {
    nb_param *params = NULL, **link = &params;
    const cJSON *entry = read_names(loader, object, "params", NB_MAX_PARAMS, "{\"speed\": 2}");
    for (; entry && nb_loader_count_copy(loader, entry); entry = entry->next, link = &(*link)->next) {
        if ((*link = nb_loader_allocate(loader, 1, sizeof **link)) == NULL)
            break;
        **link =
            (nb_param){entry, entry, .info = {.min = NAN, .max = NAN, .comment = nb_origin_of(loader, entry)->comment}};
        if (cJSON_IsObject(entry))
            read_long_form(loader, *link);
    }
    return params;
}

nb_param *nb_params_find(nb_param *params, const char *name) {
    while (params && !nb_names_equal(params->entry->string, name))
        params = params->next;
    return params;
}

static bool check_param_value(nb_loader *loader, const cJSON *value) {
    static const nb_key any_number = {0};
    if (cJSON_IsObject(value) || cJSON_IsNull(value))
        return nb_refuse(loader, value, "must be a number, true, false, a colour, a name or a list of numbers, not %s",
                         nb_describe(loader, value));
    double number;
    bool ok = !nb_json_number(value, &number) || nb_read_number(loader, &any_number, value, &number);
    for (const cJSON *item = value->child; item && ok; item = item->next)
        ok = nb_read_number(loader, &any_number, item, &number);
    return ok && !nb_origin_of(loader, value)->refused;
}

static void resolve_param(nb_loader *loader, nb_param *param, nb_scope *scope) {
    if (param->is_resolved || !param->value)
        return;
    param->is_resolving = true;
    const cJSON *value = nb_resolve(loader, param->value, NB_VALUE_PARAM, scope);
    param->value = check_param_value(loader, value) ? value : NULL;
    param->is_resolving = false;
    param->is_resolved = true;
}

void nb_params_resolve(nb_loader *loader, nb_param *params, nb_scope *scope) {
    for (; params; params = params->next)
        resolve_param(loader, params, scope);
}

/* A copy of a param's value that stands at `origin`, so that an error names the key which cannot take it. */
static cJSON *copy_to(nb_loader *loader, const cJSON *value, nb_origin origin) {
    origin.source =
        nb_origin_of(loader, value)->source ? nb_origin_of(loader, value)->source : nb_origin_of(loader, value);
    cJSON *copy = nb_json_make(loader, value, origin);
    if (!copy)
        return NULL;
    nb_origin item = {origin.document, origin.key_at, origin.value_at, .parent = nb_origin_of(loader, copy)};
    for (cJSON **link = &copy->child; *link; link = &(*link)->next, item.index++)
        if ((*link = copy_to(loader, *link, item)) == NULL)
            break;
    return copy;
}

static const cJSON *value_of(nb_loader *loader, nb_param *param, const cJSON *use, nb_scope *scope) {
    if (param->is_resolving)
        nb_refuse(loader, use, "the param \"%s\" cannot take its value from itself", param->entry->string);
    else
        resolve_param(loader, param, scope);
    return param->is_resolving ? NULL : param->value;
}

const cJSON *nb_formula_param(void *context, const char *name) {
    const nb_formula_place *place = context;
    nb_param *param = nb_params_find(place->scope->params, name);
    return param ? value_of(place->loader, param, place->json, place->scope) : NULL;
}

/* A formula that needs more than numbers is left for the reader of fields. */
static const cJSON *work_out(nb_loader *loader, const cJSON *json, nb_scope *scope) {
    nb_origin origin = *nb_origin_of(loader, json);
    cJSON *copy = nb_json_make(loader, json, origin);
    nb_formula formula;
    nb_formula_names names = {scope->root, nb_formula_param, .context = &(nb_formula_place){loader, scope, copy}};
    if (copy && nb_read_formula(loader, copy, &names, &formula)) {
        nb_origin_of(loader, copy)->formula = json->valuestring;
        copy->type = cJSON_Number;
        copy->valuestring = NULL;
        copy->valuedouble = nb_formula_value(NULL, &formula).number;
    }
    return copy ? copy : json;
}

static const cJSON *substitute(nb_loader *loader, const cJSON *json, nb_scope *scope) {
    const char *name = json->valuestring + (*json->valuestring == '$');
    nb_param *param = nb_params_find(scope->params, name);
    const cJSON *field = nb_json_named(nb_json_member(loader, scope->root, "fields"), name);
    if (!param && field)
        nb_refuse(loader, json, "\"$\" is for params; for a named field write {\"use\": \"%s\"}", field->string);
    else if (!param)
        nb_refuse(loader, json, "this file has no param \"%s\"%s", nb_excerpt_of(name, strlen(name)).text,
                  nb_hint_of_name(loader, nb_json_member(loader, scope->root, "params"), name, "params"));
    else
        value_of(loader, param, json, scope);
    nb_origin origin = *nb_origin_of(loader, json);
    origin.refused |= !param || !param->value;
    cJSON *copy = copy_to(loader, origin.refused ? json : param->value, origin);
    if (copy)
        copy->string = json->string;
    return copy ? copy : json;
}

bool nb_is_like_path(const char *text) {
    const char *extension = nb_path_extension(text);
    return *extension && nb_lower_case(extension[1]) >= 'a' && nb_lower_case(extension[1]) <= 'z';
}

/* A param may hold any text, so there only a "$" makes a formula. Elsewhere a number in quotes or a word does not. */
static bool is_formula(const char *text, nb_value_type type, const nb_scope *scope) {
    bool takes_numbers = type <= NB_VALUE_WHOLE || (type >= NB_VALUE_PAIR && type <= NB_VALUE_SIZE) ||
                         type == NB_VALUE_PARAM || (type >= NB_VALUE_CURVE && type <= NB_VALUE_OCTAVES) ||
                         type == NB_VALUE_FIELDS;
    if (!takes_numbers || nb_number_parse(text, strlen(text), &(double){0}))
        return false;
    if (!strchr(text, '$'))
        return type != NB_VALUE_PARAM && !nb_is_like_path(text) &&
               (strpbrk(text, "+*/(") || strstr(text, " - ") || strcmp(text, "pi") == 0);
    bool has_minus = strchr(text, '-') != NULL, is_name = *text == '$' && !strpbrk(text + 1, "+*/($");
    return !(*text == '$' && nb_params_find(scope->params, text + 1) && !strstr(text, " - ")) &&
           (!is_name || has_minus);
}

static bool needs_resolving(const cJSON *json, nb_value_type type, const nb_scope *scope) {
    bool found = cJSON_IsString(json) && (strchr(json->valuestring, '$') || is_formula(json->valuestring, type, scope));
    for (const cJSON *item = cJSON_IsArray(json) ? json->child : NULL; item && !found; item = item->next)
        found = needs_resolving(item, type, scope);
    return found;
}

const cJSON *nb_resolve(nb_loader *loader, const cJSON *json, nb_value_type type, nb_scope *scope) {
    scope = nb_scope_of(loader, scope, json);
    if (!needs_resolving(json, type, scope))
        return json;
    if (cJSON_IsString(json))
        return is_formula(json->valuestring, type, scope) ? work_out(loader, json, scope)
                                                          : substitute(loader, json, scope);
    cJSON *list = nb_json_copy(loader, json), **link = list ? &list->child : NULL;
    for (const cJSON *item = json->child; list && item; item = item->next, link = &(*link)->next) {
        if ((*link = nb_json_copy(loader, nb_resolve(loader, item, type, scope))) == NULL)
            break;
        (*link)->next = NULL;
    }
    return list ? list : json;
}

void nb_check_bare_name(nb_loader *loader, const cJSON *member, nb_scope *scope) {
    nb_value_type type = nb_key_in(nb_origin_of(loader, member)->name, NB_IN_ANY)->type;
    if (!cJSON_IsString(member) || nb_is_numeric(member) ||
        (type != NB_VALUE_NUMBER && type != NB_VALUE_WHOLE && type != NB_VALUE_OCTAVES && type != NB_VALUE_FIELD))
        return;
    const cJSON *field = nb_json_named(nb_json_member(loader, scope->root, "fields"), member->valuestring);
    if (!field && nb_params_find(scope->params, member->valuestring))
        nb_refuse(loader, member, "for the value of a param write \"$%s\"", member->valuestring);
}

nb_scope *nb_scope_of(const nb_loader *loader, nb_scope *scope, const cJSON *json) {
    while (scope->outer && scope->document != nb_origin_of(loader, json)->document)
        scope = scope->outer;
    return scope;
}

nb_scope *nb_scope_open(nb_loader *loader, const nb_document *document, const cJSON *root, nb_scope *outer) {
    nb_scope *scope = nb_loader_allocate(loader, 1, sizeof *scope);
    if (!scope)
        return NULL;
    *scope = (nb_scope){document, root, outer, nb_params_read(loader, root), .next = loader->scopes};
    nb_named_field **link = &scope->fields;
    const cJSON *entry =
        read_names(loader, root, "fields", NB_MAX_NAMED_FIELDS, "{\"wisps\": {\"noise\": \"simplex\"}}");
    for (; entry && nb_loader_count_copy(loader, entry); entry = entry->next, link = &(*link)->next) {
        if ((*link = nb_loader_allocate(loader, 1, sizeof **link)) == NULL)
            break;
        (*link)->entry = entry;
        (*link)->name.key = nb_loader_format(loader, "fields.%s", entry->string);
    }
    return loader->scopes = scope;
}

nb_named_field *nb_scope_find_field(nb_loader *loader, nb_scope *scope, const cJSON *use) {
    if (!cJSON_IsString(use) || nb_origin_of(loader, use)->refused) {
        nb_refuse(loader, use, "must be a name from \"fields\", not %s", nb_describe(loader, use));
        return NULL;
    }
    for (nb_named_field *named = scope->fields; named; named = named->next)
        if (nb_names_equal(named->entry->string, use->valuestring))
            return named;
    const cJSON *fields = nb_json_member(loader, scope->root, "fields");
    if (nb_path_has_extension(use->valuestring, ".json"))
        nb_refuse(loader, use, "\"use\" takes a name from \"fields\"; \"preset\" includes another preset");
    else if (!fields || !nb_origin_of(loader, fields)->refused)
        nb_refuse(loader, use, "this file has no field %s%s", nb_describe(loader, use),
                  nb_hint_of_name(loader, fields, use->valuestring, "fields"));
    return NULL;
}
