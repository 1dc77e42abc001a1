/* Statistics of a volume, gathered as it streams past. They do not depend on the threads or on the slabs' depth. */
#ifndef NB_VOLUME_STATS_H
#define NB_VOLUME_STATS_H

#include "volume/stream.h"

/* Of the finite values. If there are none, `min`, `max`, `mean` and `deviation` are NaN. */
typedef struct {
    double min, max, mean, deviation;
    /* For each axis, the RMS step from the last slice to the first over the largest such step inside: about 1 or less
     * when the volume tiles. 0 if nothing changes inside. */
    double seam[3];
    uint64_t nans, infinities;
} nb_channel_stats;

typedef struct {
    int channel_count;
    nb_channel_stats channels[NB_MAX_CHANNELS];
} nb_volume_stats;

/* A sink that fills `stats` when it finishes. It measures what a file in `format` would hold, or the floats
 * as they come if `format` has no channels. */
nb_sink *nb_stats_sink_open(const nb_volume_spec *spec, nb_voxel_format format, const nb_host *host,
                            nb_volume_stats *stats, nb_error *error);
uint64_t nb_stats_memory(const nb_volume_spec *spec, nb_voxel_format format);

/* Settles the axes of `spec` whose tiling is a guess, by the seam figures of its voxels. */
void nb_guess_tiling(nb_volume_spec *spec, const nb_volume_stats *stats);

#endif
