/* Motion vectors of an animation. docs/method.md says how they are found. */
#ifndef NB_VOLUME_MOTION_H
#define NB_VOLUME_MOTION_H

#include "volume/options.h"
#include "volume/stream.h"

/* {0} holds nothing. */
typedef struct {
    nb_volume_spec frames; /* with `steps` slices for each frame: the frame itself, and those between it and the next */
    uint32_t steps;
    uint8_t *pixels; /* in rgba8 */
    float *planes[2];
    uint32_t scale; /* as in nb_volume_spec */
} nb_motion;

/* How many slices to bake for each frame of a volume. */
uint32_t nb_motion_steps(nb_extent size);
/* The most bytes that the three functions below hold. */
uint64_t nb_motion_memory(nb_extent frames, uint32_t steps, int workers);

/* A sink that fills `motion` with the frames. */
nb_sink *nb_motion_open(nb_motion *motion, const nb_volume_spec *frames, uint32_t steps, const nb_host *host,
                        nb_error *error);
/* Finds the vectors and their scale. */
bool nb_motion_find(nb_motion *motion, nb_green green, const nb_host *host, nb_error *error);
/* Writes them, from -1 to 1, and finishes the sink. */
bool nb_motion_write(const nb_motion *motion, nb_sink *sink, nb_error *error);
void nb_motion_free(nb_motion *motion);

#endif
