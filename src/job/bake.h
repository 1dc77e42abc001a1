/* The program's calls of the library: a preset's voxels, into sinks. */
#ifndef NB_JOB_BAKE_H
#define NB_JOB_BAKE_H

#include "job/input.h"

/* The least memory with which the preset bakes, apart from its sources. */
bool nb_bake_input_memory(const nb_job_input *input, nb_job_context *context, uint64_t *bytes);

/* The sources are loaded, and `budget` is at least that memory. */
bool nb_bake_input(const nb_job_input *input, uint64_t budget, nb_sink *const *sinks, size_t count,
                   nb_job_context *context);

#endif
