/* One pass over an input's voxels. Its sources are loaded first, each by a pass of its own. */
#ifndef NB_JOB_SWEEP_H
#define NB_JOB_SWEEP_H

#include "job/input.h"

/* The bytes that the sweep needs, with `sink_memory` further ones. */
bool nb_input_memory(nb_job_input *input, uint64_t sink_memory, nb_job_context *context, uint64_t *bytes);

/* Refuses, with the figures, unless the sweep and `sink_memory` further bytes fit in memory. Then starts the progress,
 * and loads the sources. */
bool nb_input_prepare(nb_job_input *input, uint64_t sink_memory, nb_job_context *context);

/* Writes a prepared input into the sinks, finishes them, and releases the sources' voxels. */
bool nb_input_sweep(nb_job_input *input, nb_sink *const *sinks, size_t count, nb_job_context *context);

/* In place of those two: fills `loaded`. */
bool nb_input_load(nb_job_input *input, nb_job_context *context);

/* Settles the axes on which the input's files do not say whether they tile, with a pass over each such file. */
bool nb_input_guess_tiling(nb_job_input *input, nb_job_context *context);

#endif
