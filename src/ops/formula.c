/* A field that is written as arithmetic. preset/formula.c reads its text. */
#include "ops/formula.h"

#include "ops/operations.h"

#include <assert.h>

static const nb_key keys[] = {
    {"formula", NB_IN_FORMULA | NB_IN_STEP, NB_VALUE_FORMULA, 0, "Formula",
     "Arithmetic on x, y, z, the time t, named fields and params. In a step, v is the picture so far.",
     .example = "\"0.5 + 0.5 * sin(2 * pi * (4 * x - t))\"", .is_kind = true},
    {0},
};

/* A named field stands in no step, so it is the same for all that name it. */
static nb_op *lower_name(const nb_site *site, const nb_formula_term *term) {
    nb_site own = *site;
    own.step = term->kind == NB_PUSH_SO_FAR ? site->step : NULL;
    return nb_lower_inner(&own, term->kind == NB_PUSH_SO_FAR ? &nb_so_far : term->field, 0);
}

__attribute__((noinline)) nb_term nb_formula_value(const nb_site *site, const nb_formula *formula) {
    nb_term stack[NB_FORMULA_STACK] = {0}, *top = stack;
    for (const nb_formula_term *term = formula->terms; term < formula->terms + formula->count; term++) {
        nb_term arguments[3] = {0};
        top -= term->arguments;
        assert(top >= stack && top < stack + NB_FORMULA_STACK);
        for (int i = 0; i < term->arguments; i++)
            arguments[i] = top[i];
        *top++ = term->kind == NB_CALL                  ? nb_math(site, (nb_function)term->which, arguments)
                 : term->kind == NB_PUSH_NUMBER         ? NB_NUMBER(term->number)
                 : term->kind != NB_PUSH_COORDINATE     ? NB_OP(lower_name(site, term))
                 : term->which < NB_TIME && site->at[0] ? NB_OP(site->at[term->which])
                                                        : NB_OP(nb_grid_coordinate(site, term->which));
    }
    return stack[0];
}

/* The fields are lowered first, so that the formula's stack is no part of the recursion. */
static nb_op *lower(const nb_site *site) {
    const nb_formula *formula = site->node->settings;
    for (size_t i = 0; i < formula->count; i++)
        if (formula->terms[i].kind == NB_PUSH_FIELD || formula->terms[i].kind == NB_PUSH_SO_FAR)
            lower_name(site, &formula->terms[i]);
    return nb_op_of(site, nb_formula_value(site, formula));
}

/* One that gives a place is judged by the move that uses it. */
static const char *seam_cause(const nb_instance *instance, int axis) {
    if (fabs(instance->op->growth[axis]) < 1e-5 || instance->site.field->is_unclamped)
        return NULL;
    return axis == 2 ? "this formula does not come back to its start"
                     : "this formula does not repeat; fade it out with a mask";
}

const nb_op_type nb_op_formula = {"formula",
                                  NB_POINTWISE,
                                  keys,
                                  sizeof(nb_formula),
                                  .lower = lower,
                                  .clips_on_purpose = true,
                                  .seam_cause = seam_cause};
