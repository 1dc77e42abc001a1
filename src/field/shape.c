#include "field/shape.h"

#include "base/checked.h"

/* What one axis adds: a ramp's height, a box's distance from the centre in radii, or a sphere's squared. An axis of one
 * voxel lies in the middle, so that a flat volume cuts through a shape. */
static float term(const nb_shape_def *shape, nb_extent size, int axis, uint32_t index) {
    if (!shape->axes[axis])
        return 0;
    double position = size.side[axis] > 1 ? (double)index / (size.side[axis] - 1) : 0.5;
    if (shape->kind == NB_SHAPE_RAMP)
        return (float)position;
    double distance = (position - shape->center[axis]) / shape->radius;
    distance = NB_MIN(NB_MAX(distance, -distance), 1);
    return (float)(shape->kind == NB_SHAPE_SPHERE ? distance * distance : distance);
}

void nb_shape_fill(const nb_shape_def *shape, nb_extent size, const nb_row_kernel_table *rows, const nb_brick *brick,
                   float *values) {
    uint32_t xs[NB_BRICK_WIDTH], ys[NB_BRICK_WIDTH];
    nb_brick_lanes(brick, size.side[0], xs, ys);
    float across[NB_BRICK_WIDTH];
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++) {
        float x = term(shape, size, 0, xs[lane]), y = term(shape, size, 1, ys[lane]);
        across[lane] = shape->kind == NB_SHAPE_BOX ? NB_MAX(x, y) : x + y;
    }
    for (uint32_t slice = 0; slice < brick->depth; slice++)
        rows->shape(shape->kind, across, term(shape, size, 2, brick->z + slice), values + slice * NB_BRICK_WIDTH);
}
