/* The file beside an output that tells Unity or Godot how to import it. */
#ifndef NB_FORMAT_SIDECAR_H
#define NB_FORMAT_SIDECAR_H

#include "format/container.h"

/* For a plan that has a sidecar. Release with free(). */
char *nb_sidecar_path(const nb_plan *plan, nb_error *error);

/* Gives what the sidecar should hold: a new one, or the one at `path` with only our keys' lines changed. `is_current`
 * tells whether that is what it holds already. The caller frees `text`, also after a failure. */
bool nb_sidecar_compose(const nb_plan *plan, const char *path, nb_text *text, bool *is_current, nb_error *error);

#endif
