/* The kernel of move.c. */
#ifndef NB_OPS_MOVE_KERNELS_H
#define NB_OPS_MOVE_KERNELS_H

#include "base/isa.h"

#include <stddef.h>

enum { NB_MOVE_TAPS = 8 };

typedef struct {
    const float *const *rows; /* one for each tap */
    const float *weights, *bounds;
    const float *ahead; /* a row as long as the others, which is prefetched */
} nb_filter;

/* The weighted sum of eight rows of any length, kept within the two bounds. */
typedef void nb_filter_function(const nb_filter *filter, size_t count, float *values);

nb_filter_function NB_EACH_KERNEL(nb_filter_kernel);

#endif
