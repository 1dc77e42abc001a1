/* Linear interpolation of a field at moved voxels, or at any points. */
#ifndef NB_OPS_WARP_KERNELS_H
#define NB_OPS_WARP_KERNELS_H

#include "base/isa.h"
#include "noise/brick.h"
#include "volume/volume.h"

typedef struct {
    nb_extent size;
    const bool *tile;
    const float *const *slices; /* of the field that is sampled */
    const float *amount;        /* for each axis, in widths of the domain; NULL if `by` gives the very points */
    const float *const *by;     /* for each axis, the brick of its field; NULL where the amount is 0 */
} nb_warp;

typedef void nb_warp_function(const nb_warp *warp, const nb_brick *brick, float *values);

nb_warp_function NB_EACH_KERNEL(nb_warp_kernel);

static inline nb_warp_function *nb_warp_kernel_for(nb_isa isa) {
    static nb_warp_function *const kernels[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_warp_kernel)};
    return kernels[isa];
}

#endif
