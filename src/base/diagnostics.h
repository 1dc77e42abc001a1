/* A list of errors and warnings, each with its place, for work that goes on after the first one. */
#ifndef NB_BASE_DIAGNOSTICS_H
#define NB_BASE_DIAGNOSTICS_H

#include "base/memory.h"
#include "base/names.h"

#include <stddef.h>

/* Any part may be missing: NULL, or line 0. Lines and columns count from 1, columns in characters. */
typedef struct {
    const char *file;
    int line, column;
    const char *key;  /* such as "base.octaves" or "channels.1.gain" */
    const char *name; /* of the field or step that it is in */
} nb_place;

typedef enum {
    NB_NO_WARNING, /* an error */
    NB_WARN_CLIPPING,
    NB_WARN_ALIASING,
    NB_WARN_SEAM,
    NB_WARN_SNAPPED,
    NB_WARN_SMEAR,
    NB_WARN_FLAT,
    NB_WARN_SAME_CHANNELS,
    NB_WARN_LARGE_IMAGE,
    NB_WARN_SHEET,
    NB_WARN_PLACEHOLDER,
    NB_WARN_FEW_MIPS,
    NB_WARN_PRECISION,
    NB_WARN_LOST_VALUES,
    NB_WARN_UNUSED_FLAG,
    NB_WARN_BLOCK_SIZE,
    NB_WARN_STALE_FRAMES,
} nb_warning;

extern const nb_choice nb_warnings[];

/* One command line may serve many presets, so a flag that some of them have no use for passes even when `strict`. */
static inline bool nb_counts_as_error(nb_warning warning, bool strict) {
    return warning == NB_NO_WARNING || (strict && warning != NB_WARN_UNUSED_FLAG);
}

typedef struct {
    nb_place place;
    nb_warning warning;
    const char *message;
} nb_diagnostic;

/* {0} is the empty list. */
typedef struct {
    nb_arena memory; /* holds the items and their strings */
    nb_diagnostic *items;
    size_t count;
    nb_status status;  /* the worst so far */
    unsigned silenced; /* bit 1 << warning: such warnings are dropped */
    bool strict;       /* a warning makes the status NB_INVALID */
    bool incomplete;   /* memory ran out, so an entry is missing; the status is NB_SYSTEM */
} nb_diagnostics;

/* An error or a warning that is in the list already is not added again. */
void nb_report(nb_diagnostics *list, nb_place place, nb_status status, const char *format, ...) NB_PRINTF(4, 5);
void nb_report_error(nb_diagnostics *list, nb_place place, const nb_error *error);
void nb_warn(nb_diagnostics *list, nb_place place, nb_warning warning, const char *format, ...) NB_PRINTF(4, 5);

/* Adds each entry as if it were reported to `to`, whose `silenced` and `strict` apply. */
void nb_diagnostics_copy(const nb_diagnostics *from, nb_diagnostics *to);

/* Appends `file:7:5: error: base.octavs: message`, without a line end and with users' text as it is. */
void nb_diagnostic_format(const nb_diagnostic *diagnostic, bool strict, nb_text *text);

/* Empties the list, and keeps `silenced` and `strict`. */
void nb_diagnostics_clear(nb_diagnostics *list);

#endif
