/* A looping GIF with one frame for each slice. Several subjects stand side by side and play in step. */
#ifndef NB_PREVIEW_ANIMATION_H
#define NB_PREVIEW_ANIMATION_H

#include "preview/subject.h"

/* What an animation can hold of each of `count` volumes. */
nb_miniature_def nb_animation_limits(size_t count);

/* Every subject has voxels. The caller releases `bytes`. */
bool nb_animation_encode(const nb_subject *subjects, size_t count, nb_text *bytes, nb_error *error);

#endif
