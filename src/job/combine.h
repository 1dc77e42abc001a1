/* Blending two inputs, channel by channel: a recipe of `blend` over `file` fields that no preset wrote. */
#ifndef NB_JOB_COMBINE_H
#define NB_JOB_COMBINE_H

#include "job/feed.h"

typedef struct {
    nb_blend_mode mode;
    double opacity;     /* negative for the mode's own */
    nb_extent size;     /* a width of 0 for the larger scaled input on each axis */
    nb_scale scales[2]; /* of the base and the top */
} nb_combine_def;

nb_combine_def nb_combine_defaults(void);

/* The paths must outlive the feed. */
nb_feed *nb_feed_combine(const char *base, const char *top, const nb_combine_def *def, const nb_job_context *context);

#endif
