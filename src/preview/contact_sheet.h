/* A PNG with the middle slice of each subject, labelled with its seed, under the name of its preset. */
#ifndef NB_PREVIEW_CONTACT_SHEET_H
#define NB_PREVIEW_CONTACT_SHEET_H

#include "base/staging.h"
#include "preview/subject.h"

/* What a sheet can hold of each of `count` volumes. */
nb_miniature_def nb_contact_sheet_limits(size_t count);

/* Every subject has voxels. They come preset by preset, `seeds` of each. */
bool nb_contact_sheet_write(const nb_subject *subjects, size_t count, size_t seeds, const char *path, nb_pool *pool,
                            nb_staging *staging, nb_error *error);

#endif
