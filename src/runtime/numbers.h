/* What the files here share: guards against bad numbers, and a little arithmetic. Not part of the public interface.
 * State is kept in doubles, since a float stalls short of a goal that is far from the origin. */
#ifndef NOISEBAKE_NUMBERS_H
#define NOISEBAKE_NUMBERS_H

#include "noisebake.h"

#include <math.h>
#include <string.h>

#define NB_TAU 6.283185307179586
#define NB_TWO_TO_32 4294967296.0

/* By the bits, because games build with -ffast-math, which makes isfinite() always true. */
static inline bool nb_is_finite(float v) {
    uint32_t bits;
    memcpy(&bits, &v, sizeof bits);
    return (bits & 0x7f800000u) != 0x7f800000u;
}

static inline bool nb_is_amount(float v) {
    return nb_is_finite(v) && v >= 0;
}

static inline float nb_finite_or(float v, float fallback) {
    return nb_is_finite(v) ? v : fallback;
}

/* 0 for anything that is not a time, a length or a rate. */
static inline float nb_amount(float v) {
    return nb_is_amount(v) ? v : 0;
}

static inline double nb_between(double v, double low, double high) {
    return v < low ? low : v > high ? high : v;
}

/* `part` over `whole`, from 0 to 1. Of a whole of 0, anything is all. */
static inline double nb_share(double part, double whole) {
    return part <= 0 ? 0 : part < whole ? part / whole : 1;
}

static inline float nb_weigh(float first, float second, float weight) {
    return first + (second - first) * weight;
}

static inline nb_vec3 nb_vec3_of(double x, double y, double z) {
    nb_vec3 v = {(float)x, (float)y, (float)z};
    return v;
}

/* Ends a decay before it reaches the denormal numbers, which are slow. */
static inline double nb_flush(double v) {
    return fabs(v) < 1e-30 ? 0 : v;
}

/* An exponential step toward a goal that rests. */
static inline double nb_ease(double value, double goal, float rate, float dt) {
    return goal + nb_flush((value - goal) * exp(-(double)nb_amount(rate) * dt));
}

/* A texture coordinate in which 2^32 spans the volume, so that overflow repeats it. */
typedef struct {
    uint32_t along[3];
} nb_fixed_point;

/* nb_volume_sample() at up to NB_MOST_POINTS points, for a channel that the volume has. */
enum { NB_MOST_POINTS = 6 };
void nb_volume_gather(const nb_volume *volume, int channel, const nb_fixed_point *points, int count, float *values);

#endif
