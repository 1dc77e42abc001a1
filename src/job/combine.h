/* The job that blends two volumes, and writes the result to the run's -o paths. */
#ifndef NB_JOB_COMBINE_H
#define NB_JOB_COMBINE_H

#include "job/run.h"
#include "ops/operations.h"

typedef struct {
    nb_blend_mode mode;
    double opacity;     /* negative for the mode's own */
    nb_extent size;     /* a width of 0 for the larger scaled input on each axis */
    nb_scale scales[2]; /* of the base and the top */
} nb_combine_def;

/* Blends channel by channel, as a preset would with `blend` over `file` fields. */
void nb_combine(nb_run *run, const char *base, const char *top, const nb_combine_def *def);

#endif
