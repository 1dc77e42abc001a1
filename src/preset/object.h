/* An object's keys as they finally count: its own over those of the presets that it includes, each checked against the
 * table for being known, single and in the right sort of object. */
#ifndef NB_PRESET_OBJECT_H
#define NB_PRESET_OBJECT_H

#include "preset/layers.h"
#include "preset/values.h"

typedef struct {
    const cJSON *json; /* with each "$name" replaced */
    nb_origin *origin;
    const nb_key *key;
    nb_scope *scope;
    int age; /* 0 from --set, 1 from `set`, 2 in the object itself, and two more for each `preset` in between */
} nb_member;

typedef struct {
    const nb_key *kind; /* of a field; NULL after an error */
    unsigned owners;
    nb_member *members;
    size_t member_count;

    nb_layer layers[NB_MAX_NESTING + 1];
    int layer_count;
    bool partial; /* an included preset could not be read, so nothing is known to be missing */
} nb_object;

/* For a field, or without a scope for the whole preset. `json` is an object. */
void nb_object_open_field(nb_loader *loader, const cJSON *json, nb_scope *scope, nb_object *object);
/* For the sorts of object that cannot include a preset, which are the `inner` of `key`. Any other value is refused. */
bool nb_object_open(nb_loader *loader, const cJSON *json, nb_scope *scope, const nb_key *key, nb_object *object);

/* NULL if it is absent. */
const nb_member *nb_object_member(const nb_object *object, const char *name);
/* Whether the object has what this key `needs` beside it. */
bool nb_object_meets(const nb_object *object, const nb_key *key);

/* Stores the values, or else the defaults, of those keys of a table that the object can have. False if one is wrong. */
bool nb_object_read(nb_loader *loader, const nb_object *object, const nb_key *table, void *target);

#endif
