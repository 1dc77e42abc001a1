/* The warnings about fields. Each says what to change. */
#ifndef NB_GRAPH_WARNINGS_H
#define NB_GRAPH_WARNINGS_H

#include "graph/op.h"

/* Those that follow from the settings alone. */
void nb_warn_of_settings(const nb_graph *graph, nb_diagnostics *list);

/* The error for a channel that one of the graph's volumes lacks, and the warning for one that shows nothing. */
void nb_check_files(const nb_graph *graph, nb_diagnostics *list);

/* Those that follow from the voxels, once all are baked. Bit 4 * b + a of `differing`, for a < b, is set if these two
 * channels differ. */
void nb_warn_of_voxels(const nb_graph *graph, unsigned differing, nb_diagnostics *list);

#endif
