/* The vector loop behind recode.h. */
#ifndef NB_VOLUME_RECODE_KERNELS_H
#define NB_VOLUME_RECODE_KERNELS_H

#include "base/isa.h"

enum { NB_RECODE_RUN = 256 };

/* In the order in which they apply. All but the first change red, green and blue only. */
enum {
    NB_STEP_CLAMP = 1 << 0,
    NB_STEP_TO_LIGHT = 1 << 1,
    NB_STEP_TO_SIGNED = 1 << 2,
    NB_STEP_FIND_Z = 1 << 3,
    NB_STEP_NORMALIZE = 1 << 4,
    NB_STEP_UNWEIGH = 1 << 5,
    NB_STEP_DIVIDE = 1 << 6,
    NB_STEP_MULTIPLY = 1 << 7,
    NB_STEP_WEIGH = 1 << 8,
    NB_STEP_TO_UNSIGNED = 1 << 9,
    NB_STEP_TO_SRGB = 1 << 10,
};

typedef void nb_recode_function(unsigned steps, float channels[4][NB_RECODE_RUN]);

nb_recode_function NB_EACH_KERNEL(nb_recode_kernel);

#endif
