/* Linear interpolation of a field at moved voxels, at any points, or round its centre. */
#ifndef NB_OPS_WARP_KERNELS_H
#define NB_OPS_WARP_KERNELS_H

#include "base/isa.h"
#include "graph/op.h"

typedef struct {
    nb_extent size;
    const bool *tile;
    const float *const *slices; /* of the field that is sampled */
    const float *amount;        /* for each axis, in widths of the domain; NULL if `by` gives the very points */
    const float *const *by;     /* for each axis, the brick of its field; NULL where the amount is 0 */
    bool is_straight;           /* x and y move alike in every slice */
    const nb_op *polar;         /* in place of the last three, the operation of polar.c */
} nb_warp;

static inline bool nb_has_straight_columns(const nb_op *op) {
    return !((op->inputs[1] && op->inputs[1]->axes & NB_ALONG_Z) ||
             (op->inputs[2] && op->inputs[2]->axes & NB_ALONG_Z));
}

typedef void nb_warp_function(const nb_warp *warp, const nb_brick *brick, float *values);

nb_warp_function NB_EACH_KERNEL(nb_warp_kernel);

static inline nb_warp_function *nb_warp_kernel_for(nb_isa isa) {
    static nb_warp_function *const kernels[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_warp_kernel)};
    return kernels[isa];
}

#endif
