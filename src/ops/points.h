/* Asking a field for points in place of its grid. A move of space works out where each voxel looks, and lowers the
 * field so far at those points. Noises and shapes compute their values there, and most other operations pass the points
 * on. */
#ifndef NB_OPS_POINTS_H
#define NB_OPS_POINTS_H

#include "ops/math.h"

typedef struct {
    nb_term along[3];
} nb_points;

/* Those that the site is asked for. */
nb_points nb_points_of(const nb_site *site);
/* Takes them back between 0 and 1 along an axis, if the site tiles there. */
nb_term nb_wrapped(const nb_site *site, int axis, nb_term coordinate);
/* Turns two of the axes about their 0, so that a picture which is looked up there turns from the first to the second.
 */
void nb_turn(const nb_site *site, nb_term *first, nb_term *second, nb_term degrees);
nb_op *nb_lower_input_at(const nb_site *site, const nb_points *points);

/* For a node that is asked for points: its voxels on its own grid, interpolated; or what it has measured there, applied
 * to the field so far at the points. */
nb_op *nb_sample_grid(const nb_site *site);
nb_op *nb_apply_measure(const nb_site *site);

/* Whether the points of a move's input repeat, or lie whole periods apart, from one end of the axis to the other. */
bool nb_points_wrap(const nb_instance *move, int axis);

#endif
