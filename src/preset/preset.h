/* Reading a preset: JSON to a checked recipe and its outputs. It opens no file and knows no container. */
#ifndef NB_PRESET_PRESET_H
#define NB_PRESET_PRESET_H

#include "graph/recipe.h"
#include "preset/param_info.h"
#include "preset/reader.h"
#include "volume/bounds.h"

typedef struct {
    const char *const *settings; /* "KEY=VALUE", as --set gives them. One of the wrong form is NB_USAGE. */
    size_t setting_count;
    /* From --format. It replaces the preset's `format` before that is checked against the channels. */
    nb_voxel_format format;
} nb_preset_options;

typedef struct {
    const char *path;
    const char *text; /* NULL to ask the reader */
    nb_preset_options options;
    nb_preset_reader reader;
    nb_text *tree; /* if not NULL, takes the JSON of tree.h, and no recipe is made */
} nb_preset_source;

typedef struct {
    const char *path;
    const char *name;    /* the file's, without .json */
    const char *text;    /* the file, with its comments, in which there may be bytes that are not UTF-8 */
    const char *comment; /* of the top level, or "" */

    /* Every preset file that was read or tried, this one first. Filled in after an error too. */
    const char *const *files;
    size_t file_count;

    bool valid;
    nb_recipe recipe; /* only if `valid` */
    nb_bounds bounds; /* that its values cannot pass; the library finds them */
    /* The defaults if the preset names none; after an error, those that could be read. Each `name` is known to stay
     * inside any folder, and `path` is the same string. The caller places them, adds the flags' options and then checks
     * them against their containers. */
    const nb_output *outputs;
    size_t output_count;

    /* Its own, and those of the presets that its top level includes. */
    const nb_param_info *params;
    size_t param_count;
} nb_checked_preset;

/* Reports every error to `diagnostics`, which starts empty. All that `preset` points to is in `memory`. False only if
 * memory ran out. */
bool nb_preset_read(const nb_preset_source *source, nb_arena *memory, nb_diagnostics *diagnostics,
                    nb_checked_preset *preset);

#endif
