/* How voxels travel: a source gives slabs in z order, and one sweep hands them to any number of sinks. */
#ifndef NB_VOLUME_STREAM_H
#define NB_VOLUME_STREAM_H

#include "base/checked.h"
#include "base/host.h"
#include "volume/volume.h"

/* Whole slices z to z + depth of one mip level, as one array of floats for each channel. */
typedef struct {
    int level;
    nb_extent size; /* of the whole level */
    uint32_t z, depth;
    const float *planes[NB_MAX_CHANNELS];
    /* In place of the planes, if every sink would begin by encoding them to one format: the voxels in that format. */
    const void *voxels;
} nb_slab;

/* An implementation has this as its first member. */
typedef struct nb_source nb_source;
struct nb_source {
    nb_volume_spec info;
    /* Fills info.channels planes with slices of level 0. Calls go up in z from 0, without gaps. */
    bool (*read)(nb_source *source, uint32_t z, uint32_t depth, float *const *planes, nb_error *error);
    void (*destroy)(nb_source *source);
};

/* An implementation has this as its first member. Sinks that make files add them to an nb_staging, whose owner commits
 * them once every sink has finished. */
typedef struct nb_sink nb_sink;
struct nb_sink {
    /* Each level's slices come in z order, in slabs of any depth. Levels may take turns. */
    bool (*write)(nb_sink *sink, const nb_slab *slab, nb_error *error);
    /* After the last slab. May be NULL. */
    bool (*finish)(nb_sink *sink, nb_error *error);
    /* With or without `finish` before it. */
    void (*destroy)(nb_sink *sink);
};

/* Both accept NULL. */
void nb_source_destroy(nb_source *source);
void nb_sink_destroy(nb_sink *sink);

/* Each stops at the first sink that fails. A filter passes slabs on to sinks that it neither finishes nor destroys. */
bool nb_sinks_write(nb_sink *const *sinks, size_t count, const nb_slab *slab, nb_error *error);
bool nb_sinks_finish(nb_sink *const *sinks, size_t count, nb_error *error);

/* Counts voxels as they are done, on the thread that called. A NULL pointer to it counts nothing. */
typedef struct nb_progress nb_progress;
struct nb_progress {
    uint64_t done, total;
    void (*changed)(nb_progress *progress);
    double started, shown; /* times, for `changed` to keep */
    bool is_cancelled;     /* `changed` sets this to end the bake of a preset */
};

/* A total of 0 says that the work has ended. */
void nb_progress_start(nb_progress *progress, uint64_t total);
void nb_progress_add(nb_progress *progress, uint64_t voxels);

/* The slices in a slab of at most 64 MiB. Noise shares its hashing along z, so deep slabs are faster, up to a
 * brick's depth. Half of that costs under a tenth more time, which is worth it where it saves over 8 MiB. */
static inline uint32_t nb_slab_depth_for(uint64_t slice_bytes) {
    return (uint32_t)NB_MAX(NB_MIN(64 * NB_MIB / slice_bytes, slice_bytes > NB_MIB / 2 ? 16 : 32), 1);
}

/* The most slices that a sweep puts in a slab, and the bytes that it holds for them. */
uint32_t nb_slab_depth(const nb_volume_spec *info);
uint64_t nb_sweep_memory(const nb_volume_spec *info);

/* Reads all of `source` into each sink. */
bool nb_sweep(const nb_host *host, nb_source *source, nb_sink *const *sinks, size_t count, nb_progress *progress,
              nb_error *error);

/* Rows of a slab on their way to encoded voxels. They are counted through its slices, after any flip. */
typedef struct {
    const nb_slab *slab;
    nb_encoding encoding;
    bool flip_y, negate_y; /* the first reverses the rows within each slice */
    size_t first, count;
} nb_slab_rows;

/* Encodes the rows on this thread, `stride` bytes apart. */
void nb_encode_rows_apart(nb_isa isa, const nb_slab_rows *rows, void *voxels, size_t stride);
/* Encodes them on the host, tightly packed, and returns where they are: in `buffer`, or in the slab already. */
const void *nb_encode_rows(const nb_host *host, const nb_slab_rows *rows, void *buffer);
/* Decodes stored voxels into one plane for each of the format's channels, on the host. */
void nb_decode_voxels(const nb_host *host, nb_voxel_format format, const void *voxels, size_t count,
                      float *const *planes);

/* A sink that fills `volume` with the floats of level 0. The caller releases volume->voxels, also after a failure. */
nb_sink *nb_memory_sink_open(const nb_volume_spec *info, const nb_host *host, nb_loaded_volume *volume,
                             nb_error *error);

#endif
