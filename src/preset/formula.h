/* Reading the text of a formula. */
#ifndef NB_PRESET_FORMULA_H
#define NB_PRESET_FORMULA_H

#include "ops/formula.h"
#include "preset/scope.h"

/* Where a formula stands as a field. */
typedef struct {
    bool has_so_far;
    const nb_field *(*use)(void *context, nb_named_field *named, const cJSON *json); /* NULL after an error */
    void *context;
} nb_formula_fields;

/* Reports a mistake at its column, and is then false. Without `fields`, the formula must come to a number: at the first
 * name that is no number, it is false and reports nothing. */
bool nb_read_formula(nb_loader *loader, const cJSON *json, nb_scope *scope, const nb_formula_fields *fields,
                     nb_formula *formula);

/* The names that every formula knows, with the least and the most arguments of the functions among them. */
typedef struct {
    const char *name;
    nb_formula_term term;
    int least_arguments;
} nb_formula_word;

extern const nb_formula_word nb_formula_words[];

#endif
