/* The names of one file, as it is included at one place: its `params` with the values that they have there, and its
 * `fields`. */
#ifndef NB_PRESET_SCOPE_H
#define NB_PRESET_SCOPE_H

#include "graph/key.h"
#include "preset/loader.h"
#include "preset/param_info.h"

typedef struct nb_param {
    const cJSON *entry; /* its member of `params` */
    const cJSON *value; /* NULL after an error */
    nb_param_info info; /* without the value */
    bool is_resolved, is_resolving;
    bool is_passed;   /* it has replaced the value of an included preset's param */
    bool is_replaced; /* by one that stands beside a `preset` key */
    struct nb_param *next;
} nb_param;

typedef struct nb_named_field {
    const cJSON *entry; /* its member of `fields` */
    nb_field_name name;
    int levels; /* of fields inside each other, through `use` too */
    bool is_built, is_building;
    const struct nb_named_field *user; /* the named field that asked for it first, or NULL */
    struct nb_named_field *next;
} nb_named_field;

struct nb_scope {
    const nb_document *document;
    const cJSON *root; /* with all settings applied */
    nb_scope *outer;   /* of the object that includes it */
    nb_param *params;
    nb_named_field *fields;
    const nb_scope *inherited; /* of the preset that its top level includes */
    nb_scope *next;            /* in the loader's list */
};

/* Reads the names at the top level of `root`. NULL if memory ran out. */
nb_scope *nb_scope_open(nb_loader *loader, const nb_document *document, const cJSON *root, nb_scope *outer);

/* The scope of the file in which `json` was written. That is `scope`, unless a setting has brought it there. */
nb_scope *nb_scope_of(const nb_loader *loader, nb_scope *scope, const cJSON *json);

/* The `params` of an object, with their values as written. */
nb_param *nb_params_read(nb_loader *loader, const cJSON *object);
nb_param *nb_params_find(nb_param *params, const char *name);
/* Replaces each "$name" in their values. */
void nb_params_resolve(nb_loader *loader, nb_param *params, nb_scope *scope);

/* The `context` of a formula's names, or its start. */
typedef struct {
    nb_loader *loader;
    nb_scope *scope;
    const cJSON *json;
} nb_formula_place;

const cJSON *nb_formula_param(void *context, const char *name);

/* `json` with each "$name" replaced, also in lists but not in objects. If its type takes numbers, so is each formula
 * that comes to one. After an error the value is refused. */
const cJSON *nb_resolve(nb_loader *loader, const cJSON *json, nb_value_type type, nb_scope *scope);

/* Such as "masks/logo.png", which is no division. */
bool nb_is_like_path(const char *text);

/* Refuses a member that has the name of a param where "$name" is needed. */
void nb_check_bare_name(nb_loader *loader, const cJSON *member, nb_scope *scope);

/* The field that a `use` names. NULL after an error. */
nb_named_field *nb_scope_find_field(nb_loader *loader, nb_scope *scope, const cJSON *use);

#endif
