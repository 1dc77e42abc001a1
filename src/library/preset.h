/* The inside of an nb_preset, for the rest of the library and for the command line. */
#ifndef NB_LIBRARY_PRESET_H
#define NB_LIBRARY_PRESET_H

#include "library/noisebake_bake.h"
#include "preset/preset.h"

/* As nb_preset_create(), with the caller's own reader and no fallback to the shipped presets. */
nb_preset *nb_preset_from_source(const nb_preset_source *source, nb_allocator allocator);
/* A valid preset with no text, files or outputs. All that `recipe` points to stays the caller's, and must outlive it.
 */
nb_preset *nb_preset_from_recipe(const nb_recipe *recipe, nb_bounds bounds, nb_error *error);

/* Neither is NULL. For a NULL preset, the first is not `valid`. The second takes no NULL. */
const nb_checked_preset *nb_preset_checked(const nb_preset *preset);
const nb_diagnostics *nb_preset_diagnostics(const nb_preset *preset);

/* `line` is the diagnostic as nb_diagnostic_format() writes it. The message points into both. */
nb_message nb_message_of(const nb_diagnostic *diagnostic, const char *line);

/* What a bake's `on_message` is given a pointer to. */
typedef struct {
    nb_message message;
    nb_diagnostic diagnostic;
} nb_bake_message;

#endif
