/* The frames that are left over when a sequence has become shorter, or its numbers have another length. */
#ifndef NB_JOB_STALE_FRAMES_H
#define NB_JOB_STALE_FRAMES_H

#include "job/outputs.h"

/* Lists in plan->stale those whose label shows that noisebake wrote them for this sequence, and warns of any others.
 * `spared` has the sorted canonical paths of files that must stay. */
bool nb_find_stale_frames(nb_output_plan *plan, nb_extent size, const nb_strings *spared, nb_job_context *context);

#endif
