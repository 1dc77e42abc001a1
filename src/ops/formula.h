/* A formula as the preset reader hands it over: its terms in postfix order. */
#ifndef NB_OPS_FORMULA_H
#define NB_OPS_FORMULA_H

#include "ops/math.h"

/* Each level of brackets may hold back two arguments of a function, a sum and a product. */
enum { NB_MAX_FORMULA_BYTES = 1024, NB_MAX_FORMULA_DEPTH = 32, NB_FORMULA_STACK = 4 * NB_MAX_FORMULA_DEPTH + 4 };

typedef struct {
    enum { NB_PUSH_NUMBER, NB_PUSH_COORDINATE, NB_PUSH_FIELD, NB_PUSH_SO_FAR, NB_CALL } kind;
    int which, arguments; /* the axis or NB_TIME, or the function */
    double number;
    const nb_field *field;
} nb_formula_term;

/* The settings of nb_op_formula. */
typedef struct {
    const nb_formula_term *terms;
    size_t count;
} nb_formula;

/* One of numbers alone needs no site. */
nb_term nb_formula_value(const nb_site *site, const nb_formula *formula);

#endif
