/* Whether a file, as a field places it, wraps. The steps beside a border cannot tell: a file's pattern may be so fine
 * that each step differs from the next. So the step across its border is set against all those inside it. */
#ifndef NB_GRAPH_FILE_TILING_H
#define NB_GRAPH_FILE_TILING_H

#include "graph/op.h"

/* `op` is a file's operation. It wraps if the file repeats a whole number of times, and the step from its last voxel to
 * its first is at most `ratio` times the largest step between two of its slices, each as a root mean square. In
 * `combine`, a file that covers the axis once passes too, since the result is no worse than the file. */
bool nb_file_wraps(const nb_op *op, int axis, double ratio);

#endif
