/* An object and the presets that it includes, each with its settings applied and its params given their values. */
#ifndef NB_PRESET_LAYERS_H
#define NB_PRESET_LAYERS_H

#include "preset/scope.h"

typedef struct {
    const cJSON *json;
    nb_scope *scope;
    nb_param *params;
} nb_layer;

/* Fills `layers`, which has room for NB_MAX_NESTING + 1, with the object itself, and then each preset that it includes
 * in turn. `scope` is NULL for the top level of the preset that is baked. False if a preset could not be included;
 * `count` is 0 only if memory ran out. */
bool nb_layers_open(nb_loader *loader, const cJSON *json, nb_scope *scope, nb_layer *layers, int *count);

/* A value that holds no object, with a number or a boolean that was typed as text in its plain form. */
void nb_add_plain_json(const cJSON *value, nb_text *text);

/* The params that --set can reach, with the values that they have. */
const nb_param_info *nb_layers_list_params(nb_loader *loader, const nb_layer *layers, int count, size_t *param_count);

#endif
