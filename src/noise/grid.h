/* Fractal noise at the voxel centres of a volume, a brick at a time. docs/method.md explains why this is fast. */
#ifndef NB_NOISE_GRID_H
#define NB_NOISE_GRID_H

#include "base/host.h"
#include "noise/brick.h"
#include "runtime/noisebake.h"

typedef struct nb_grid nb_grid;

/* Without a `size`, it serves only points that do not stand in columns. Release it with nb_host_free(). */
nb_grid *nb_grid_create(const nb_noise *noise, const uint32_t size[3], const nb_host *host, nb_error *error);
uint64_t nb_grid_memory(const nb_noise *noise, const uint32_t size[3]);
/* About how many nanoseconds a voxel takes. */
double nb_grid_work(const nb_noise *noise, const uint32_t size[3]);
double nb_points_work(const nb_noise *noise);

/* Writes NB_BRICK_WIDTH floats for each slice of the brick. A voxel's value does not depend on the brick that it is
 * in. Threads may share a grid. */
void nb_grid_fill(const nb_grid *grid, const nb_brick *brick, float *values);

/* The same at the points that three bricks give, in widths. A NULL stands for an axis that the noise lacks, and
 * `values` may be one of them. A grid that has a size takes x and y from their first slice, and z from its own. */
void nb_grid_fill_at(const nb_grid *grid, const nb_brick *brick, const float *const points[3], float *values);

#endif
