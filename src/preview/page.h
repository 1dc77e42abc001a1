/* The preview page: the files of page/, with the subjects as JSON among them. page/voxels.js describes that JSON. */
#ifndef NB_PREVIEW_PAGE_H
#define NB_PREVIEW_PAGE_H

#include "base/staging.h"
#include "preview/subject.h"

/* What a page can hold of each of `count` volumes. */
nb_miniature_def nb_page_limits(size_t count);

/* The two scripts through which an open page learns of a new bake. They lie beside it. */
typedef struct {
    const char *revision_path, *data_path;
} nb_page_feed;

/* With a feed, this stages its files too, and the page polls them. With NULL the page stands alone. */
bool nb_page_write(const nb_subject *subjects, size_t count, const char *path, const nb_page_feed *feed,
                   nb_staging *staging, nb_error *error);

#endif
