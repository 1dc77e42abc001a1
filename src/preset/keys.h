/* Every key of the preset language: those of the operations, and those that the reader takes itself. */
#ifndef NB_PRESET_KEYS_H
#define NB_PRESET_KEYS_H

#include "graph/key.h"

/* Their values go into an nb_volume_spec, an nb_field, an nb_input_hint, an nb_param_info and an nb_output_options. */
extern const nb_key nb_volume_keys[], nb_field_keys[], nb_input_keys[], nb_param_keys[], nb_output_keys[];

/* All tables by their numbers, and then NULL. */
const nb_key *nb_key_table(size_t number);
#define NB_EACH_KEY(key)                                    \
    for (size_t table_ = 0; nb_key_table(table_); table_++) \
        for (const nb_key *key = nb_key_table(table_); key->name; key++) /* NOLINT(bugprone-macro-parentheses) */

/* The first row of a key in any spelling, or NULL. */
const nb_key *nb_key_find(const char *typed);
/* The first row of this exact name that one of `owners` has, or NULL. */
const nb_key *nb_key_in(const char *name, unsigned owners);
/* The key of this exact name, which may be NULL, if it says what a field is. `preset` stands for another preset's. */
const nb_key *nb_kind_named(const char *name);

/* Whether its value may be an object. */
bool nb_key_takes_object(const nb_key *key);
/* Whether an object takes this key from the preset that it includes. */
bool nb_key_is_inherited(const char *name, bool top_level);

/* Two keys that cannot stand together. */
typedef struct {
    const char *name, *other;
    bool if_list; /* only if `name` holds a list */
    bool mutual;  /* a newer `other` displaces `name`, too */
    const char *reason;
} nb_conflict;

/* A newer `name`, beside `preset` or from --set, displaces `other`. Otherwise `other` is an error. */
extern const nb_conflict nb_conflicts[];

/* Sorts of object, and some unions of them: a name, the owners, and a phrase such as "a blend". */
extern const nb_choice nb_owners[];
const char *nb_owners_phrase(unsigned owners);

#endif
