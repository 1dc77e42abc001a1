/* Reading the text of a formula. */
#ifndef NB_PRESET_FORMULA_H
#define NB_PRESET_FORMULA_H

#include "ops/formula.h"
#include "preset/loader.h"

/* What the names in a formula mean. The functions are asked only for names that `root` declares, and give NULL after an
 * error. */
typedef struct {
    const cJSON *root; /* of the file that it stands in */
    const cJSON *(*param)(void *context, const char *name);
    const nb_field *(*field)(void *context, const char *name);
    void *context;
    bool has_so_far;
} nb_formula_names;

/* Reports a mistake at its column, and is then false. Without `field`, the formula must come to a number: at the first
 * name that is no number, it is false and reports nothing. */
bool nb_read_formula(nb_loader *loader, const cJSON *json, const nb_formula_names *names, nb_formula *formula);

/* The names that every formula knows, with the least and the most arguments of the functions among them. */
typedef struct {
    const char *name;
    nb_formula_term term;
    int least_arguments;
} nb_formula_word;

extern const nb_formula_word nb_formula_words[];

#endif
