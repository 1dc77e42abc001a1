/* The kernel of colors.c. */
#ifndef NB_OPS_COLORS_H
#define NB_OPS_COLORS_H

#include "base/isa.h"
#include "noise/brick.h"

/* A value that has passed n stops is in segment n. There its colour is color + rise * (value - start) * per_value. */
enum {
    NB_RAMP_END,
    NB_RAMP_START,
    NB_RAMP_PER_VALUE,
    NB_RAMP_COLOR,
    NB_RAMP_RISE = NB_RAMP_COLOR + 4,
    NB_RAMP_TABLES = NB_RAMP_RISE + 4
};
enum { NB_RAMP_LEAST_STRIDE = 32 };

typedef struct {
    int32_t segments; /* rounded up to a power of two, with more that no value reaches */
    size_t stride;    /* from one table to the next */
    _Alignas(64) float tables[];
} nb_ramp;

/* Fills a brick for each of the four channels. */
typedef void nb_ramp_function(const nb_ramp *ramp, const float *values, size_t count, float *channels);

nb_ramp_function NB_EACH_KERNEL(nb_ramp_kernel);

#endif
