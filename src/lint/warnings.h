/* The warnings about fields. Each says what to change. Those that one type of operation can judge alone are its own. */
#ifndef NB_LINT_WARNINGS_H
#define NB_LINT_WARNINGS_H

#include "lint/watch.h"

/* What follows from the settings alone, and from the volumes that the graph reads. Both can find errors too. */
void nb_check_settings(const nb_graph *graph, nb_diagnostics *list);
void nb_check_volumes(const nb_graph *graph, nb_diagnostics *list);

/* Those that follow from the voxels, once all are baked. Bit 4 * b + a of `differing`, for a < b, is set if these two
 * channels differ. */
void nb_warn_of_voxels(const nb_watch *watch, unsigned differing, nb_diagnostics *list);

#endif
