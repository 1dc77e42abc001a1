/* A monotone cubic through points, flat beyond the ends. Its slopes are those of Fritsch and Butland, as in PCHIP. */
#include "ops/operations.h"

static const nb_key keys[] = {
    {"curve", NB_ADJUSTS, NB_VALUE_CURVE, 0, "Curve",
     "Reshapes the greys with a smooth curve through points [in, out].",
     .example = "[[0, 0], [0.35, 0.15], [0.65, 0.85], [1, 1]]", .range = NB_FROM_TO(0, 1)},
    {0},
};

typedef struct {
    uint32_t count;
    nb_curve_point points[NB_MAX_CURVE_POINTS];
} settings;

/* At a point between two stretches of these lengths and slopes. It is 0 at a peak, so the curve never overshoots. */
static double inner_slope(const double lengths[2], const double slopes[2]) {
    double first = 2 * lengths[1] + lengths[0], second = lengths[1] + 2 * lengths[0];
    return slopes[0] * slopes[1] > 0 ? (first + second) / (first / slopes[0] + second / slopes[1]) : 0;
}

/* At an end, from the stretch beside it and the next one. */
static double end_slope(double length, double next_length, double slope, double next_slope) {
    double parabola = ((2 * length + next_length) * slope - length * next_slope) / (length + next_length);
    return parabola * slope <= 0 ? 0 : fabs(parabola) > 3 * fabs(slope) ? 3 * slope : parabola;
}

static void find_slopes(const nb_curve *curve, settings *own) {
    own->count = (uint32_t)curve->count;
    size_t last = own->count - 1, second = last > 1;
    double lengths[NB_MAX_CURVE_POINTS] = {0}, slopes[NB_MAX_CURVE_POINTS] = {0};
    for (size_t i = 0; i < last; i++) {
        lengths[i] = NB_MAX(curve->points[i + 1][0] - curve->points[i][0], 1e-30);
        slopes[i] = (curve->points[i + 1][1] - curve->points[i][1]) / lengths[i];
    }
    for (size_t i = 0; i <= last; i++) {
        size_t own_stretch = i > 0 ? last - 1 : 0, next = i > 0 ? own_stretch - second : second;
        double slope = i > 0 && i < last
                           ? inner_slope(lengths + i - 1, slopes + i - 1)
                           : end_slope(lengths[own_stretch], lengths[next], slopes[own_stretch], slopes[next]);
        own->points[i] = (nb_curve_point){(float)curve->points[i][0], (float)curve->points[i][1], (float)slope};
    }
}

/* The points take much of the stack, so this is not a part of the recursion. */
static __attribute__((noinline)) nb_op *add_curve(const nb_site *site, nb_op *input) {
    settings own = {0};
    find_slopes(site->node->settings, &own);
    return NB_ADD_OP(site, &nb_op_curve, own, input);
}

static nb_op *lower(const nb_site *site) {
    return add_curve(site, nb_lower_input(site));
}

static nb_op_cost cost(const nb_op *op) {
    return (nb_op_cost){.work = 0.2 + 0.05 * (double)((const settings *)op->settings)->count};
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    const settings *own = op->settings;
    work->rows->curve(inputs[0], work->count, own->points, own->count, values);
}

const nb_op_type nb_op_curve = {"curve",        NB_POINTWISE, keys,        sizeof(nb_curve),
                                .lower = lower, .cost = cost, .fill = fill};
