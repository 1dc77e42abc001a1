/* What one bake leaves for the next, so that the editor computes only what a change has touched.
 *
 * An operation is known by a hash of all that decides its values. The memo keeps what the warnings measured of each,
 * and the voxels of some: those that an edit is likely to leave alone, and those that the last edit did leave alone and
 * that something changed reads. It changes no voxel, except in a draft. */
#ifndef NB_LIBRARY_MEMO_H
#define NB_LIBRARY_MEMO_H

#include "lint/watch.h"

enum { NB_MEMO_RECORDS = 512, NB_MEMO_SPANS = 64 };

typedef struct {
    uint64_t hash, last_used, bytes;
    float *values;
    nb_statistics statistics;
    nb_spread spread;
    nb_border *borders[3];
} nb_memo_record;

/* Start from {.most_bytes}. It serves one bake at a time, on one thread. */
typedef struct {
    nb_watcher watcher;
    uint64_t most_bytes, bytes, bakes;
    nb_memo_record records[NB_MEMO_RECORDS];

    /* A draft of a few slices stretches its fields by the spans that the bake before it found, which may have had
     * another size. `can_draft` says whether that bake needed nothing else of other slices. */
    bool is_draft, can_draft;
    int span_count;
    nb_statistics spans[NB_MEMO_SPANS];

    nb_watch *watch;
    struct nb_memo_op *ops;
} nb_memo;

/* Before planning: marks the operations that are known. The bake must then run with the memo's watcher. */
bool nb_memo_recall(nb_memo *memo, nb_watch *watch, bool is_whole, nb_error *error);
/* After that, also after a failure: keeps what is new, and gives the watch what it has not seen. */
void nb_memo_keep(nb_memo *memo, bool is_complete);

#endif
