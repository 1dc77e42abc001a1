/* Checking single values. Each function reports what is wrong, and then returns false or NULL. */
#ifndef NB_PRESET_VALUES_H
#define NB_PRESET_VALUES_H

#include "preset/keys.h"
#include "preset/loader.h"

/* Stores a value in its owner's struct. Does nothing for a type that the owner's own code reads. */
bool nb_read_value(nb_loader *loader, const nb_key *key, const cJSON *json, void *owner);
void nb_read_fallback(nb_loader *loader, const nb_key *key, void *owner);

/* A number, or text that is meant as one. Reports nothing. */
bool nb_is_numeric(const cJSON *json);
/* The value of a number or a boolean, also of one in quotes. False for anything else. They report nothing. */
bool nb_json_number(const cJSON *json, double *number);
bool nb_json_boolean(const cJSON *json, bool *value);
/* One number within the key's range. Whole, if the key's type counts something. */
bool nb_read_number(nb_loader *loader, const nb_key *key, const cJSON *json, double *number);

bool nb_is_list_of(const cJSON *json, int count);
/* The length of a list of `least` to `most` items, or -1. */
int nb_check_list(nb_loader *loader, const cJSON *json, int least, int most, const char *items);

/* These last as long as the preset, and have forward slashes. The first is as the reader can open it; the second stays
 * inside any folder that it is put under. */
const char *nb_read_input_path(nb_loader *loader, const cJSON *json);
const char *nb_read_output_path(nb_loader *loader, const cJSON *json);

#endif
