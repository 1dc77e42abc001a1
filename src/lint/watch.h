/* What the warnings measure while a graph is baked.
 *
 * Every operation that should vary has its standard deviation measured, so that a warning can name the one that loses
 * the pattern. A worker stops once its own bricks hold more variation than a flat volume has in all, which for most
 * fields is after the first brick. So the measure is exact where it matters, and nearly free. The borders of some
 * operations are probed too, for seams and streaks. */
#ifndef NB_LINT_WATCH_H
#define NB_LINT_WATCH_H

#include "bake/stage.h"
#include "ops/rows.h"

enum { NB_PROBES_PER_SIDE = 32, NB_PROBE_LINES = NB_PROBES_PER_SIDE * NB_PROBES_PER_SIDE };

/* A grid of lines runs along an axis, and these are the first two and the last two voxels of each. */
typedef struct {
    float lines[NB_PROBE_LINES][4];
} nb_border;

typedef struct {
    nb_border *borders[3];
    unsigned shows_at; /* bit 3 * channel + axis: its borders on that axis reach the channel's */
    bool is_marked;    /* scratch, for a walk from a field to what reads it */
} nb_watched;

/* All of it is in the graph's memory. */
typedef struct {
    nb_watcher watcher;
    nb_graph *graph;
    nb_watched *ops;
    nb_spread *spreads; /* for each worker, those of all operations */
} nb_watch;

bool nb_watch_open(nb_watch *watch, nb_graph *graph, nb_error *error);

/* Has an operation's borders on this axis recorded when it is baked. Its side there is at least 4. */
bool nb_probe_border(const nb_watch *watch, const nb_op *op, int axis, nb_error *error);
int nb_border_line_count(const nb_op *op, int axis);

/* Whether it came out nearly constant, and if so, its standard deviation. `op` may be NULL. */
bool nb_is_flat(const nb_watch *watch, const nb_op *op, double *deviation);

#endif
