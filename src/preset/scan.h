/* The pass before cJSON, which does what cJSON does not: it finds where each value stands, drops comments and trailing
 * commas, and explains syntax errors. It mends the common ones in its output, so that the rest is still checked. */
#ifndef NB_PRESET_SCAN_H
#define NB_PRESET_SCAN_H

#include "preset/loader.h"

typedef struct {
    nb_position key_at, value_at;
    bool refused;
} nb_mark;

typedef struct {
    nb_text json;   /* strict JSON, which cJSON fails to read only for lack of memory */
    nb_mark *marks; /* one for each value, in the order in which they start */
    size_t mark_count;
} nb_scan;

/* Scans document->text. A setting may leave out its quotes, which a shell would eat. False after an error that leaves
 * nothing to check. Free the scan either way. */
bool nb_scan_document(nb_loader *loader, const nb_document *document, nb_scan *scan);
void nb_scan_free(nb_scan *scan);

#endif
