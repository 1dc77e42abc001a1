#include "library/result.h"

#include <stdatomic.h>
#include <string.h>

typedef struct {
    nb_brick_sink sink;
    const nb_graph *graph;
    const nb_volume_info *info;
    const nb_bake_def *def;
    nb_encoding encoding;
    char *slab; /* NULL if the voxels go into the caller's buffer */
    atomic_uint differing;
} result_sink;

/* Float planes count as one format with all the channels. */
static nb_voxel_format voxel_format_of(const nb_volume_info *info) {
    if (info->format == NB_FORMAT_FLOAT_PLANES)
        return (nb_voxel_format){NB_FLOAT32, info->channels};
    return nb_voxel_format_from_choice(nb_voxel_formats[info->format - NB_FORMAT_R8].value);
}

static uint64_t slice_bytes(const nb_volume_info *info) {
    return (uint64_t)info->width * info->height * nb_voxel_bytes(voxel_format_of(info));
}

bool nb_describe_result(const nb_volume_spec *volume, const nb_bake_def *def, nb_volume_info *info, nb_error *error) {
    const uint32_t *side = volume->size.side;
    if ((unsigned)def->format > NB_FORMAT_FLOAT_PLANES)
        return nb_fail(error, NB_USAGE, "%d is not a format", (int)def->format);
    if (def->first_slice >= side[2] || def->slice_count > side[2] - def->first_slice)
        return nb_fail(error, NB_USAGE, "%u slices from number %u on are not all among the %u of this volume",
                       def->slice_count, def->first_slice, side[2]);
    nb_voxel_format own = {volume->format.type, def->field ? 1 : volume->format.channels};
    *info = (nb_volume_info){side[0],
                             side[1],
                             def->slice_count ? def->slice_count : side[2] - def->first_slice,
                             def->field ? 1 : volume->channels,
                             def->format ? def->format : nb_format_of(own),
                             {volume->tile[0], volume->tile[1], volume->tile[2]},
                             nb_is_signed(volume) && !def->field,
                             0};
    info->bytes = (size_t)NB_MIN(slice_bytes(info) * info->depth, SIZE_MAX);
    return voxel_format_of(info).channels >= info->channels ||
           nb_fail(error, NB_USAGE, "%s has too few channels for the %d of this preset",
                   nb_voxel_format_name(voxel_format_of(info)), info->channels);
}

bool nb_check_destination(const nb_volume_info *info, const nb_bake_def *def, nb_error *error) {
    if (!def->voxels == !def->on_slices)
        return nb_fail(error, NB_USAGE, "a bake needs either `voxels` or `on_slices`");
    return !def->voxels || (def->capacity >= info->bytes && info->bytes < SIZE_MAX) ||
           nb_fail(error, NB_USAGE, "the voxels need %zu bytes, and `capacity` is %zu", info->bytes, def->capacity);
}

uint32_t nb_result_slab_depth(const nb_volume_info *info, const nb_bake_def *def) {
    return def->on_slices ? NB_MIN(nb_slab_depth_for(slice_bytes(info)), info->depth) : info->depth;
}

uint64_t nb_result_memory(const nb_volume_info *info, const nb_bake_def *def) {
    return def->on_slices ? slice_bytes(info) * nb_result_slab_depth(info, def) + NB_BLOCK_OVERHEAD : 0;
}

static void compare_channels(result_sink *self, const nb_brick *brick, const float *const channels[]) {
    for (int b = 1; b < self->graph->result_count; b++) {
        for (int a = 0; a < b; a++) {
            unsigned bit = 1u << (4 * b + a);
            for (size_t z = 0; z < brick->depth && !(atomic_load(&self->differing) & bit); z++)
                if (memcmp(channels[a] + z * NB_BRICK_WIDTH, channels[b] + z * NB_BRICK_WIDTH,
                           brick->count * sizeof(float)) != 0)
                    atomic_fetch_or(&self->differing, bit);
        }
    }
}

/* Copies `depth` slices of a brick, whose voxels have `bytes` each, into whole slices. A CPU does not look ahead in
 * so many places at once by itself, so this prefetches those of the next brick. */
static void place(const result_sink *self, const nb_brick *brick, const void *from, size_t depth, size_t bytes,
                  char *slices) {
    enum { CACHE_LINE = 64 };
    size_t slice = (size_t)self->info->width * self->info->height * bytes, row = NB_BRICK_WIDTH * bytes;
    bool has_next = brick->first * bytes + 2 * row <= slice;
    for (size_t z = 0; z < depth; z++) {
        char *to = slices + z * slice + brick->first * bytes;
        memcpy(to, (const char *)from + z * row, brick->count * bytes);
        for (size_t at = row; has_next && at < 2 * row; at += CACHE_LINE)
            __builtin_prefetch(to + at, 0, 2);
    }
}

static void take(nb_brick_sink *sink, const nb_brick *brick, const float *const channels[]) {
    enum { SLICES_AT_ONCE = 8 };
    result_sink *self = (result_sink *)sink;
    const nb_volume_info *info = self->info;
    size_t voxels = (size_t)info->width * info->height, bytes = nb_voxel_bytes(self->encoding.format);
    size_t z = brick->z - (self->slab ? sink->z : self->def->first_slice),
           depth = self->slab ? sink->depth : info->depth;
    char *to = self->slab ? self->slab : self->def->voxels;
    compare_channels(self, brick, channels);
    if (info->format == NB_FORMAT_FLOAT_PLANES || info->format == NB_FORMAT_R32F) {
        for (size_t i = 0; i < (size_t)info->channels; i++)
            place(self, brick, channels[i], brick->depth, sizeof(float), to + (i * depth + z) * voxels * sizeof(float));
        return;
    }
    for (size_t done = 0; done < brick->depth; done += SLICES_AT_ONCE) {
        size_t count = NB_MIN(brick->depth - done, SLICES_AT_ONCE);
        float encoded[SLICES_AT_ONCE * NB_BRICK_WIDTH * NB_MAX_CHANNELS];
        const float *planes[NB_MAX_CHANNELS] = {0};
        for (int i = 0; i < info->channels; i++)
            planes[i] = channels[i] + done * NB_BRICK_WIDTH;
        nb_encode_voxels(self->graph->host->isa, &self->encoding, planes, count * NB_BRICK_WIDTH, encoded);
        place(self, brick, encoded, count, bytes, to + (z + done) * voxels * bytes);
    }
}

static bool end_slab(nb_brick_sink *sink, nb_error *error) {
    const result_sink *self = (result_sink *)sink;
    nb_slices slices = {sink->z, sink->depth, self->slab, (size_t)slice_bytes(self->info) * sink->depth};
    return !self->slab || self->def->on_slices(self->def->context, &slices) ||
           nb_fail(error, NB_CANCELLED, "cancelled");
}

bool nb_execute_into_result(const nb_graph *graph, const nb_bake_plan *plan, nb_watcher *watcher,
                            const nb_volume_info *info, const nb_bake_def *def, unsigned *differing, nb_error *error) {
    result_sink self = {{.take = take, .end_slab = end_slab},
                        graph,
                        info,
                        def,
                        .encoding = {voxel_format_of(info), info->channels, info->is_vector}};
    self.slab = def->on_slices ? nb_host_allocate(graph->host, slice_bytes(info), plan->slab_depth, error) : NULL;
    bool done = (self.slab || !def->on_slices) && nb_execute(graph, plan, watcher, &self.sink, error);
    nb_host_free(self.slab);
    *differing = atomic_load(&self.differing);
    return done;
}

nb_slab nb_slab_of(const nb_slices *slices, const nb_volume_spec *volume, bool is_encoded) {
    nb_slab slab = {.size = volume->size, .z = slices->first, .depth = slices->count};
    slab.voxels = is_encoded ? slices->voxels : NULL;
    for (int channel = 0; !is_encoded && channel < volume->channels; channel++)
        slab.planes[channel] =
            (const float *)slices->voxels + (size_t)channel * slab.depth * nb_slice_voxels(slab.size);
    return slab;
}
