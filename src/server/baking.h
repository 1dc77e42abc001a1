/* The page's Bake: the job of `noisebake bake`, on a thread of its own. There is one at a time. Call these from one
 * thread. */
#ifndef NB_SERVER_BAKING_H
#define NB_SERVER_BAKING_H

#include "job/run.h"

/* Bakes a preset to its outputs, reading only through `files`. A running bake of the same preset is out of date and is
 * cancelled. One of another preset makes this fail. `def` and `files` must outlast the bake. */
bool nb_baking_start(const nb_run_def *def, const nb_file_system *files, const char *path, nb_error *error);

/* Stops the bake with this number, if it still runs, and waits for it. It then leaves the old outputs as they were. */
void nb_baking_cancel(unsigned number);

/* The latest bake as JSON. BakeState in src/web/editor/files/program.ts describes it. */
void nb_baking_describe(nb_text *json);

#endif
