/* Carrying out a plan: each operation is prepared in turn, and the last pass hands over the result. */
#ifndef NB_BAKE_EXECUTE_H
#define NB_BAKE_EXECUTE_H

#include "bake/stage.h"

/* Frees all that it has allocated before it returns, and leaves the operations' statistics. */
bool nb_execute(const nb_graph *graph, const nb_bake_plan *plan, nb_watcher *watcher, nb_brick_sink *sink,
                nb_error *error);

/* The bytes that it holds beyond those that the plan counts. */
uint64_t nb_executor_memory(const nb_graph *graph);

#endif
