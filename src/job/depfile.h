/* A dependency file that GNU Make and Ninja both read. */
#ifndef NB_JOB_DEPFILE_H
#define NB_JOB_DEPFILE_H

#include "base/strings.h"
#include "base/text.h"

/* One rule, since one call makes all its targets. Files in `made` (canonical paths, sorted) are left out of the
 * prerequisites: a rule that needs its own target is a cycle. */
bool nb_depfile_format(const nb_strings *targets, const nb_strings *files_read, const nb_strings *made, nb_text *text,
                       nb_error *error);

#endif
