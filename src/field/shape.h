/* Spheres, boxes and ramps. */
#ifndef NB_FIELD_SHAPE_H
#define NB_FIELD_SHAPE_H

#include "field/rows.h"

void nb_shape_fill(const nb_shape_def *shape, nb_extent size, const nb_row_kernel_table *rows, const nb_brick *brick,
                   float *values);

#endif
