/* How each pixel of one frame moves, by Lucas and Kanade's method on a pyramid. It uses IEEE arithmetic alone, in a
 * fixed order, so the result is the same everywhere. */
#ifndef NB_VOLUME_OPTICAL_FLOW_H
#define NB_VOLUME_OPTICAL_FLOW_H

#include "volume/volume.h"

enum { NB_MOST_FLOW_PICTURES = 4 };

/* The pictures are in rgba8. Each of the others should show at p what the frame shows at p - time * flow(p). */
typedef struct {
    nb_extent size;
    bool wraps[2], premultiplies;
    const uint8_t *frame, *others[NB_MOST_FLOW_PICTURES];
    float times[NB_MOST_FLOW_PICTURES];
    int count;
} nb_flow_problem;

uint64_t nb_flow_scratch_bytes(nb_extent size);
/* Gives x and y, in widths and heights. `scratch` is aligned to 16 bytes. */
void nb_find_flow(const nb_flow_problem *problem, void *scratch, float *const flow[2]);

#endif
