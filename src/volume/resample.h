/* A stored volume at another scale, repeating for ever.
 *
 * Stretching is linear between voxel centres, shrinking averages the covered voxels by their shares, and scale 1 does
 * not filter. Nothing is clamped. At the two ends of an axis that does not tile, stretching repeats the border. */
#ifndef NB_VOLUME_RESAMPLE_H
#define NB_VOLUME_RESAMPLE_H

#include "volume/stream.h"

/* Output voxels per source voxel on each axis. With `fit`, whatever makes the source cover the output once. */
typedef struct {
    double factor[3];
    bool fit;
} nb_scale;

typedef struct nb_resampler nb_resampler;

/* `volume` must outlive it. At a very small scale, much of the work is done here. */
nb_resampler *nb_resampler_create(const nb_loaded_volume *volume, int channel, nb_scale scale, nb_extent size,
                                  const bool tile[3], const nb_host *host, nb_error *error);
void nb_resampler_destroy(nb_resampler *resampler);

/* Its bytes, and about how many nanoseconds it takes to create and then for each voxel. */
typedef struct {
    uint64_t memory;
    double setup_work, work;
} nb_resampler_cost;

nb_resampler_cost nb_resampler_cost_of(nb_extent source, nb_scale scale, nb_extent size);

/* Gives `count` voxels of slice `z`, from voxel number `first` of that slice. Threads may share a resampler. */
void nb_resample(const nb_resampler *resampler, size_t first, size_t count, uint32_t z, float *values);

/* All channels of `volume`, which must outlive it and says where it tiles. */
nb_source *nb_resampled_source_open(const nb_loaded_volume *volume, nb_scale scale, nb_extent size, const nb_host *host,
                                    nb_error *error);

#endif
