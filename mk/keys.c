/* Prints the keys of the preset language as JSON. language.py makes the schema and the manual's tables from that, and
 * the editor and the tests read it as it is. */
#include "preset/keys.h"
#include "base/names.h"
#include "preset/formula.h"

#include <cJSON.h>
#include <stdio.h>

#define AS_NAME(name) #name,

static cJSON *append(cJSON *list) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list, item);
    return item;
}

static void add_text(cJSON *object, const char *name, const char *text) {
    if (text)
        cJSON_AddStringToObject(object, name, text);
}

static void add_number(cJSON *object, const char *name, double number, bool is_given) {
    if (is_given && isfinite(number))
        cJSON_AddNumberToObject(object, name, number);
}

static void add_flag(cJSON *object, const char *name, bool is_set) {
    if (is_set)
        cJSON_AddTrueToObject(object, name);
}

static bool is_one_sort(int owners) {
    return (owners & (owners - 1)) == 0;
}

static void add_owners(cJSON *object, const char *name, unsigned owners) {
    cJSON *list = owners ? cJSON_AddArrayToObject(object, name) : NULL;
    for (const nb_choice *sort = nb_owners; list && sort->name; sort++)
        if (is_one_sort(sort->value) && (unsigned)sort->value & owners)
            cJSON_AddItemToArray(list, cJSON_CreateString(sort->name));
}

static void add_choices(cJSON *row, const nb_key *key) {
    cJSON *list = key->choices ? cJSON_AddArrayToObject(row, "choices") : NULL;
    for (const nb_choice *choice = key->choices; list && choice->name; choice++) {
        cJSON *item = append(list);
        add_text(item, "name", choice->name);
        add_text(item, "help", nb_choice_find(key->choices, nb_choice_name(key->choices, choice->value))->description);
        add_flag(item, "isAlias", !choice->description);
        const nb_choice *variant = key->variants;
        while (variant && variant->name && !nb_names_equal(variant->name, choice->name))
            variant++;
        add_text(item, "owner", variant ? nb_choice_name(nb_owners, variant->value) : NULL);
    }
}

static void add_key(cJSON *row, const nb_key *key) {
    static const char *const types[] = {NB_VALUE_TYPES(AS_NAME)};
    const char *group = nb_choice_name(nb_owners, (int)key->owners);
    bool is_bounded = key->range.least != key->range.most, has_slider = key->slider.least != key->slider.most;
    add_text(row, "name", key->name);
    add_text(row, "group", group ? group : "any");
    add_owners(row, "owners", key->owners);
    add_text(row, "type", types[key->type]);
    add_text(row, "label", key->label);
    add_text(row, "help", key->help);
    add_text(row, "fallback", key->fallback);
    add_text(row, "example", key->example);
    add_number(row, key->range.above ? "above" : "least", key->range.least, is_bounded);
    add_number(row, "most", key->range.most, is_bounded);
    cJSON *slider = has_slider ? cJSON_AddObjectToObject(row, "slider") : NULL;
    add_number(slider, "least", key->slider.least, has_slider);
    add_number(slider, "most", key->slider.most, has_slider);
    add_flag(slider, "isLogarithmic", key->slider.is_logarithmic);
    add_flag(slider, "isWhole", key->slider.is_whole);
    add_choices(row, key);
    add_text(row, "items", key->items);
    add_number(row, "leastItems", key->least_items, key->most_items > 0);
    add_number(row, "mostItems", key->most_items, key->most_items > 0);
    add_flag(row, "takesOne", key->takes_one);
    add_owners(row, "inner", key->inner);
    add_text(row, "needs", key->needs);
    add_flag(row, "required", key->required);
    add_flag(row, "isKind", key->is_kind);
}

int main(void) {
    cJSON *json = cJSON_CreateObject(), *keys = cJSON_AddArrayToObject(json, "keys");
    NB_EACH_KEY (key)
        add_key(append(keys), key);
    cJSON *conflicts = cJSON_AddArrayToObject(json, "conflicts"), *limits = cJSON_AddObjectToObject(json, "limits");
    for (const nb_conflict *conflict = nb_conflicts; conflict->name; conflict++)
        cJSON_AddItemToArray(
            conflicts, cJSON_CreateStringArray((const char *[]){conflict->name, conflict->other, conflict->reason}, 3));
    const nb_choice most[] = {{"CURVE", NB_MAX_CURVE_POINTS, NULL}, {"COLORS", NB_MAX_STOPS, NULL},
                              {"STEPS", NB_MAX_STEPS, NULL},        {"OUTPUTS", NB_MAX_OUTPUTS, NULL},
                              {"PARAMS", NB_MAX_PARAMS, NULL},      {"FIELDS", NB_MAX_NAMED_FIELDS, NULL},
                              {"VERSION", NB_PRESET_VERSION, NULL}, {0}};
    for (const nb_choice *limit = most; limit->name; limit++)
        add_number(limits, limit->name, limit->value, true);
    cJSON *words = cJSON_AddObjectToObject(json, "formulaWords");
    for (const nb_formula_word *word = nb_formula_words; word->name; word++)
        add_number(words, word->name, word->least_arguments, true);
    char *text = cJSON_PrintUnformatted(json);
    bool ok = text && puts(text) != EOF && fflush(stdout) == 0;
    cJSON_free(text);
    cJSON_Delete(json);
    return !ok;
}
