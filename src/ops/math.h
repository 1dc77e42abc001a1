/* Arithmetic on whole fields, from which formulas and the moves of space are built. */
#ifndef NB_OPS_MATH_H
#define NB_OPS_MATH_H

#include "graph/lower.h"

/* Those that formulas can name are as in GLSL. The sine and the cosine take turns. HASH mixes its two numbers into one
 * from 0 to 1. What would not be a finite number is 0. */
// clang-format off
#define NB_FUNCTIONS(X) \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(ABS) X(SIGN) X(FLOOR) X(FRACT) X(MOD) X(MIN) X(MAX) X(CLAMP) X(MIX) \
    X(STEP) X(SMOOTHSTEP) X(SQRT) X(SINE) X(COSINE) X(ATAN) X(LENGTH) X(HASH)
#define NB_AS_FUNCTION(name) NB_##name,
typedef enum { NB_FUNCTIONS(NB_AS_FUNCTION) NB_POW, NB_EXP, NB_LOG } nb_function;
// clang-format on

#define NB_TURN 6.283185307179586

/* An operation, or without one a number. */
typedef struct {
    nb_op *op;
    double number;
} nb_term;

#define NB_OP(value) ((nb_term){.op = (value)})
#define NB_NUMBER(value) ((nb_term){.number = (value)})

/* Of numbers alone it gives a number, and then needs no site. */
nb_term nb_math(const nb_site *site, nb_function function, const nb_term arguments[3]);
#define NB_MATH(site, function, ...) nb_math(site, NB_##function, (const nb_term[3]){__VA_ARGS__})

nb_op *nb_op_of(const nb_site *site, nb_term term);
/* An operand of the site's node, or `otherwise` if it has none there. */
nb_term nb_operand_term(const nb_site *site, int index, double otherwise);

/* Where the domain's voxels lie along an axis, in widths, or the time of their slices. */
enum { NB_TIME = 3 };
nb_op *nb_grid_coordinate(const nb_site *site, int axis);

/* To within rounding. */
bool nb_is_whole(double number);

/* Whether an operation is `slope` * z + `start`, for the z of the volume's own grid. */
bool nb_is_linear_in_z(const nb_op *op, double *slope, double *start);

/* A NULL input stands for its constant. */
typedef void nb_math_function(nb_function function, const float *const inputs[3], const float constants[3],
                              size_t count, float *to);
nb_math_function NB_EACH_KERNEL(nb_math_kernel);

static inline nb_math_function *nb_math_kernel_for(nb_isa isa) {
    static nb_math_function *const kernels[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_math_kernel)};
    return kernels[isa];
}

#endif
