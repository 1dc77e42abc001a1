/* One thing that a preview shows: an input, or an input at one seed. */
#ifndef NB_PREVIEW_SUBJECT_H
#define NB_PREVIEW_SUBJECT_H

#include "base/diagnostics.h"
#include "preview/miniature.h"

typedef struct {
    const char *path;
    char *name;        /* the file's, without its folder and extension */
    char *preset_text; /* NULL for a volume file */
    const char *const *settings;
    size_t setting_count;
    bool has_seed; /* one of a range */
    uint32_t seed;

    nb_diagnostics diagnostics;
    nb_miniature miniature; /* of the last bake that worked; without voxels if none did */
} nb_subject;

#endif
