/* A looping GIF with one frame for each slice. Several subjects stand side by side and play in step. */
#ifndef NB_PREVIEW_ANIMATION_H
#define NB_PREVIEW_ANIMATION_H

#include "base/staging.h"
#include "preview/subject.h"

/* What an animation can hold of each of `count` volumes. */
nb_miniature_def nb_animation_limits(size_t count);

/* Every subject has voxels. */
bool nb_animation_write(const nb_subject *subjects, size_t count, const char *path, nb_staging *staging,
                        nb_error *error);

#endif
