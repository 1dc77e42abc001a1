/* How far a noise can change over a short way, whatever its seed. */
#ifndef NB_NOISE_ERROR_BOUND_H
#define NB_NOISE_ERROR_BOUND_H

#include "runtime/noisebake.h"

/* Drops the octaves that say nothing about points as far off as `reach`, in widths of the volume along each axis. Gives
 * the most by which the noise at such a point can differ from what is left, which may be infinite. */
double nb_coarsen_noise(nb_noise *noise, const double reach[3]);

#endif
