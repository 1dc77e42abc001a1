/* A Gaussian blur. It wraps on the axes that tile, and repeats the border on the others. */
#include "ops/lines.h"
#include "ops/operations.h"
#include "ops/points.h"

#include <string.h>

static const nb_key keys[] = {
    {"blur", NB_ADJUSTS, NB_VALUE_TRIPLE, 0, "Blur",
     "Softens the picture by this many widths. Two numbers leave time alone.", .fallback = "0",
     .example = "[0.02, 0.02]", .range = NB_FROM_TO(0, 1), .slider = NB_LINEAR(0, 0.2)},
    {0},
};

typedef struct {
    nb_line_filter lines;
    double sigmas[3]; /* in voxels */
} settings;

static void filter(const nb_strip *strip) {
    static nb_blur_function *const kernels[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_blur_kernel)};
    const nb_op *op = strip->op;
    kernels[op->graph->host->isa](strip, ((const settings *)op->settings)->sigmas[strip->axis], op->tile[strip->axis]);
}

/* The three boxes reach 3 sigmas and 3 voxels past each end. */
static nb_op *lower(const nb_site *site) {
    const double *widths = site->node->settings;
    if (site->at[0])
        return nb_sample_grid(site);
    settings own;
    memset(&own, 0, sizeof own);
    own.lines.filter = filter;
    own.lines.work = 1;
    double widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        own.sigmas[axis] = widths[axis] * nb_volume_sides(site->graph)[axis];
        own.lines.axes |= (uint32_t)(widths[axis] > 0 && site->domain.size.side[axis] > 1) << axis;
        widest = NB_MAX(widest, widths[axis]);
    }
    own.lines.scratch_bytes = (uint32_t)(4 + 6 * widest) * (uint32_t)sizeof(double[NB_STRIP]);
    if (!own.lines.axes)
        return nb_lower_input(site);
    return nb_bounded(nb_add_line_filter(site, &own.lines, sizeof own, false), -FLT_MAX, FLT_MAX);
}

const nb_op_type nb_op_blur = {"blur", NB_NEIGHBOURS, keys, sizeof(double[3]), .lower = lower};
