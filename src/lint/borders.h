/* The warnings about a volume's borders: a seam where it should wrap, and streaks where a warp reaches past one.
 *
 * The form of a preset says which fields could cause either, and only those are probed. So a preset that tiles by its
 * form costs nothing, and is never accused because a steep place happens to lie on a border. The voxels then decide. */
#ifndef NB_LINT_BORDERS_H
#define NB_LINT_BORDERS_H

#include "lint/watch.h"

/* Call the first before the graph is planned, and the second once all its slices are baked. */
bool nb_probe_suspects(const nb_watch *watch, nb_error *error);
void nb_warn_of_borders(const nb_watch *watch, nb_diagnostics *list);

#endif
