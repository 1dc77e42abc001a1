#include "volume/stream.h"

#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Voxels to a task of encoding or decoding. */
enum { TASK_VOXELS = 1 << 15 };

void nb_source_destroy(nb_source *source) {
    if (source)
        source->destroy(source);
}

void nb_sink_destroy(nb_sink *sink) {
    if (sink)
        sink->destroy(sink);
}

bool nb_sinks_write(nb_sink *const *sinks, size_t count, const nb_slab *slab, nb_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!sinks[i]->write(sinks[i], slab, error))
            return false;
    return true;
}

bool nb_sinks_finish(nb_sink *const *sinks, size_t count, nb_error *error) {
    for (size_t i = 0; i < count; i++)
        if (sinks[i]->finish && !sinks[i]->finish(sinks[i], error))
            return false;
    return true;
}

void nb_progress_start(nb_progress *progress, uint64_t total) {
    if (!progress)
        return;
    progress->done = 0;
    progress->total = total;
    progress->changed(progress);
}

void nb_progress_add(nb_progress *progress, uint64_t voxels) {
    if (!progress)
        return;
    progress->done += voxels;
    progress->changed(progress);
}

static uint64_t slice_bytes(const nb_volume_spec *info) {
    return (uint64_t)nb_slice_voxels(info->size) * (uint64_t)info->channels * sizeof(float);
}

uint32_t nb_slab_depth(const nb_volume_spec *info) {
    return NB_MIN(nb_slab_depth_for(slice_bytes(info)), info->size.side[2]);
}

uint64_t nb_sweep_memory(const nb_volume_spec *info) {
    return slice_bytes(info) * nb_slab_depth(info);
}

bool nb_sweep(const nb_host *host, nb_source *source, nb_sink *const *sinks, size_t count, nb_progress *progress,
              nb_error *error) {
    const nb_volume_spec *info = &source->info;
    float *floats = nb_host_allocate(host, nb_sweep_memory(info), 1, error), *planes[NB_MAX_CHANNELS] = {0};
    if (!floats)
        return false;
    uint32_t most = nb_slab_depth(info);
    nb_slab slab = {.size = info->size};
    for (int channel = 0; channel < info->channels; channel++)
        slab.planes[channel] = planes[channel] = floats + (size_t)channel * most * nb_slice_voxels(info->size);

    bool ok = true;
    for (; ok && slab.z < info->size.side[2]; slab.z += slab.depth) {
        slab.depth = NB_MIN(most, info->size.side[2] - slab.z);
        ok = source->read(source, slab.z, slab.depth, planes, error) && nb_sinks_write(sinks, count, &slab, error);
        nb_progress_add(progress, (uint64_t)slab.depth * nb_slice_voxels(info->size));
    }
    nb_host_free(floats);
    return ok;
}

static size_t row_bytes(const nb_slab_rows *rows) {
    return rows->slab->size.side[0] * nb_voxel_bytes(rows->encoding.format);
}

void nb_encode_rows_apart(nb_isa isa, const nb_slab_rows *rows, void *voxels, size_t stride) {
    const nb_slab *slab = rows->slab;
    size_t width = slab->size.side[0], height = slab->size.side[1], bytes = row_bytes(rows);
    size_t run = rows->flip_y || stride != bytes ? 1 : rows->count;
    for (size_t i = 0; i < rows->count; i += run) {
        size_t row = rows->first + i, from = rows->flip_y ? row - row % height + (height - 1 - row % height) : row;
        char *to = (char *)voxels + i * stride;
        const float *planes[NB_MAX_CHANNELS] = {0};
        for (int channel = 0; !slab->voxels && channel < rows->encoding.channels; channel++)
            planes[channel] = slab->planes[channel] + from * width;
        if (slab->voxels)
            memcpy(to, (const char *)slab->voxels + from * bytes, run * bytes);
        else
            nb_encode_voxels(isa, &rows->encoding, planes, run * width, to);
        if (rows->negate_y)
            nb_negate_y(rows->encoding.format, to, run * width);
    }
}

typedef struct {
    nb_isa isa;
    const nb_slab_rows *rows;
    size_t rows_per_task;
    char *voxels;
} encode_work;

static void encode_task(void *context, size_t index, int worker) {
    (void)worker;
    const encode_work *work = context;
    nb_slab_rows part = *work->rows;
    size_t done = index * work->rows_per_task, bytes = row_bytes(&part);
    part.first += done;
    part.count = NB_MIN(part.count - done, work->rows_per_task);
    nb_encode_rows_apart(work->isa, &part, work->voxels + done * bytes, bytes);
}

const void *nb_encode_rows(const nb_host *host, const nb_slab_rows *rows, void *buffer) {
    if (rows->slab->voxels && !rows->flip_y)
        return (const char *)rows->slab->voxels + rows->first * row_bytes(rows);
    encode_work work = {host->isa, rows, TASK_VOXELS / rows->slab->size.side[0], buffer};
    nb_host_run(host, (size_t)nb_divide_up(rows->count, work.rows_per_task), encode_task, &work);
    return buffer;
}

typedef struct {
    nb_isa isa;
    nb_voxel_format format;
    const char *voxels;
    size_t count;
    float *const *planes;
} decode_work;

static void decode_task(void *context, size_t index, int worker) {
    (void)worker;
    const decode_work *work = context;
    size_t first = index * TASK_VOXELS;
    for (int channel = 0; channel < work->format.channels; channel++)
        nb_decode_channel(work->isa, work->format, channel, work->voxels + first * nb_voxel_bytes(work->format),
                          NB_MIN(work->count - first, TASK_VOXELS), work->planes[channel] + first);
}

void nb_decode_voxels(const nb_host *host, nb_voxel_format format, const void *voxels, size_t count,
                      float *const *planes) {
    decode_work work = {host->isa, format, voxels, count, planes};
    nb_host_run(host, (size_t)nb_divide_up(count, TASK_VOXELS), decode_task, &work);
}

typedef struct {
    nb_sink sink;
    const nb_host *host;
    nb_encoding encoding;
    char *voxels;
} memory_sink;

static bool write_to_memory(nb_sink *sink, const nb_slab *slab, nb_error *error) {
    (void)error;
    memory_sink *self = (memory_sink *)sink;
    size_t offset = slab->z * nb_slice_voxels(slab->size) * nb_voxel_bytes(self->encoding.format);
    nb_slab_rows rows = {slab, self->encoding, .count = (size_t)slab->depth * slab->size.side[1]};
    assert(slab->level == 0 && !slab->voxels);
    nb_encode_rows(self->host, &rows, self->voxels + offset);
    return true;
}

static void destroy_memory_sink(nb_sink *sink) {
    free(sink);
}

nb_sink *nb_memory_sink_open(const nb_volume_spec *info, const nb_host *host, nb_loaded_volume *volume,
                             nb_error *error) {
    nb_voxel_format format = {NB_FLOAT32, info->channels};
    *volume =
        (nb_loaded_volume){*info, nb_host_allocate(host, nb_extent_voxels(info->size), nb_voxel_bytes(format), error)};
    volume->info.format = format;
    memory_sink *self = volume->voxels ? nb_allocate(1, sizeof *self, error) : NULL;
    if (!self)
        return NULL;
    *self =
        (memory_sink){{write_to_memory, NULL, destroy_memory_sink}, host, nb_encoding_of(info, format), volume->voxels};
    return &self->sink;
}
