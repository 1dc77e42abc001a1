/* Filters that need whole lines of voxels, such as running sums. Such an operation only copies its input into its
 * window, and its `filter` then changes the window in place, one axis after the other. A second operation reads it from
 * there. Along x and y a few slices at a time will do, and only z needs the whole volume. */
#ifndef NB_OPS_LINES_H
#define NB_OPS_LINES_H

#include "graph/lower.h"

/* So many lines go together. */
enum { NB_STRIP = 16 };
typedef float nb_strip_row[NB_STRIP];

typedef struct {
    const nb_op *op;
    int axis;
    size_t length;
    nb_strip_row *values;      /* one for each voxel along the lines */
    const nb_strip_row *input; /* the same of a sampled input */
    void *scratch;
} nb_strip;

/* The settings of such an operation start with this. */
typedef struct {
    void (*filter)(const nb_strip *strip);
    uint32_t axes;
    uint32_t scratch_bytes; /* for each voxel along the longest side */
    uint32_t work;          /* nanoseconds for each voxel and axis */
} nb_line_filter;

/* Adds both operations for the site's node. The first samples the field so far if `keeps_input`. */
nb_op *nb_add_line_filter(const nb_site *site, const nb_line_filter *settings, size_t size, bool keeps_input);

/* Blurs a strip in place with three boxes that each have a third of the variance. */
typedef void nb_blur_function(const nb_strip *strip, double sigma, bool wraps);
nb_blur_function NB_EACH_KERNEL(nb_blur_kernel);

#endif
