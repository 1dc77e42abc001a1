/* The types of operation, and what their files share. Each is defined in the file of its name. */
#ifndef NB_OPS_OPERATIONS_H
#define NB_OPS_OPERATIONS_H

#include "graph/lower.h"
#include "ops/rows.h"
#include "runtime/noisebake.h"
#include "volume/resample.h"

/* Those that a preset has keys for. A field has one source, and then its adjustments, in this order. */
/* clang-format off */
#define NB_SOURCES(X) X(noise) X(blend) X(shape) X(file) X(formula) X(use) X(channels)
#define NB_ADJUSTMENTS(X) \
    X(move) X(warp) X(polar) X(at) X(zoom) X(rotate) X(equirect) X(scatter) X(distance) X(blur) \
    X(renormalize) X(clamp) X(equalize) X(invert) X(levels) X(power) X(curve) X(wave) X(range)
/* clang-format on */
/* One of these may turn the preset's field into channels. */
#define NB_PACKERS(X) X(colors) X(vector)

#define NB_DECLARE_OP(name) extern const nb_op_type nb_op_##name;
#define NB_LIST_OP(name) &nb_op_##name,
NB_SOURCES(NB_DECLARE_OP)
NB_ADJUSTMENTS(NB_DECLARE_OP)
NB_PACKERS(NB_DECLARE_OP)
extern const nb_op_type nb_op_constant, nb_op_blue, nb_op_so_far;

/* The picture so far, as an operand. */
extern const nb_field nb_so_far;
extern const nb_choice nb_noise_types[], nb_blend_modes[];

/* The settings of nb_op_file. `input` is SIZE_MAX in a field that the preset does not bake. */
typedef struct {
    size_t input;
    int channel; /* 0 to 3. Baking refuses one that the file lacks. */
    nb_scale scale;
} nb_file_def;

/* A seam is a step across the border that is this much larger than the steps that it is compared with. */
#define NB_SEAM_RATIO 1.3
#define NB_UNTILED "this field does not tile there; add the axis to its \"tile\""

/* Whether a file's operation repeats it a whole number of times along an axis, and the file itself wraps there. */
bool nb_file_wraps(const nb_op *op, int axis);

/* Calls `visit` for each noise field of a recipe, with the lattices that tiling gave it. False if memory ran out. */
typedef void nb_noise_visitor(void *context, const nb_field *field, const nb_noise *noise);
bool nb_recipe_each_noise(const nb_recipe *recipe, nb_noise_visitor *visit, void *context);

/* Whether a field is a number, which is then not clamped. */
bool nb_is_constant(const nb_field *field, double *number);
nb_op *nb_add_constant(const nb_site *site, float value);

/* One layer over another, both clamped. Without `opacity`, all of it shows. */
nb_op *nb_add_blend(const nb_site *site, nb_blend_mode mode, nb_op *base, nb_op *top, nb_op *opacity);

/* The operands of a packer after its field. */
enum { NB_INTENSITY_OPERAND = 1, NB_ALPHA_OPERAND = 3 };

/* NULL if the packer has none. The seam warning takes it for a channel. */
nb_op *nb_lower_alpha(const nb_site *site);

/* The `error_bound` of an operation that moves no two values further apart. */
static inline double nb_error_of_input(const nb_op *op, const nb_blocks *blocks) {
    (void)op;
    return blocks->inputs[0];
}

static inline const char *nb_seam_of_noise(const nb_instance *instance, int axis) {
    return instance->site.domain.tile[axis] ? NULL : NB_UNTILED;
}

static inline nb_op *nb_bounded(nb_op *op, float low, float high) {
    op->bounds[0] = low;
    op->bounds[1] = high;
    return op;
}

/* The `visit` of a reduction that only wants the statistics of input 0, without the brick's filler. */
static inline void nb_measure_input(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)op, (void)values;
    size_t run = work->brick.count == NB_BRICK_WIDTH ? work->count : NB_BRICK_WIDTH;
    for (size_t at = 0; work->statistics && at < work->count; at += run)
        work->rows->measure(inputs[0] + at, run == NB_BRICK_WIDTH ? work->brick.count : run, work->statistics);
}

/* A setting as a float whose sums and differences stay finite. */
static inline float nb_narrow(double setting) {
    return (float)NB_MAX(NB_MIN(setting, FLT_MAX / 8), -FLT_MAX / 8);
}

#endif
