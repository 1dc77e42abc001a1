/* Each channel has four sums: of its values, and of the steps along each axis. One task adds a slab to one of them, row
 * by row, so no sum depends on who did it. Deviations are merged by Chan's rule, which stays exact for a small spread
 * around a large mean. */
#include "volume/stats.h"

#include "base/checked.h"
#include "base/memory.h"

#include <assert.h>
#include <math.h>
#include <string.h>

typedef struct {
    double count, mean, squares; /* `squares` sums the squared distances from the mean */
    double min, max;
    uint64_t nans, infinities;
} moments;

/* The differences between two neighbouring planes. On each axis, step i leads to plane i, so step 0 is the seam. */
typedef struct {
    double squares, count;
} step;

typedef struct {
    moments values;
    step *steps[3];
    float *first_slice, *last_slice;
    float *rounded; /* the slices that are being measured, after rounding to the format */
} channel_sums;

typedef struct {
    nb_sink sink;
    nb_arena memory; /* holds this struct too */
    nb_volume_stats *stats;
    int channel_count;
    channel_sums channels[NB_MAX_CHANNELS];
    nb_encoding encoding;
    void *encoded; /* NULL if the floats are measured as they come */
    nb_slab slab;
} stats_sink;

static const moments no_values = {.min = INFINITY, .max = -INFINITY};

static void merge_moments(moments *into, moments more) {
    into->nans += more.nans;
    into->infinities += more.infinities;
    if (more.count == 0)
        return;
    double count = into->count + more.count, shift = more.mean - into->mean, share = more.count / count;
    into->squares += more.squares + shift * shift * into->count * share;
    into->mean += shift * share;
    into->count = count;
    into->min = NB_MIN(into->min, more.min);
    into->max = NB_MAX(into->max, more.max);
}

/* Sums run in two pairs of lanes, whatever the CPU, so that no addition waits for the one before it. */
typedef double pair __attribute__((vector_size(2 * sizeof(double))));

static pair load_pair(const float *values) {
    return (pair){values[0], values[1]};
}

static double add_lanes(pair low, pair high) {
    return (low[0] + low[1]) + (high[0] + high[1]);
}

static float lesser(float a, float b) {
    return NB_MIN(a, b);
}

static float greater(float a, float b) {
    return NB_MAX(a, b);
}

/* The squared distances from `b`, or from `shift` if `b` is NULL. Not finite if any value is not. */
static inline double sum_squares(const float *a, const float *b, double shift, size_t count) {
    pair low = {0}, high = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        pair first = load_pair(a + i) - (b ? load_pair(b + i) : (pair){shift, shift});
        pair second = load_pair(a + i + 2) - (b ? load_pair(b + i + 2) : (pair){shift, shift});
        low += first * first;
        high += second * second;
    }
    for (; i < count; i++)
        low[0] += (a[i] - (b ? b[i] : shift)) * (a[i] - (b ? b[i] : shift));
    return add_lanes(low, high);
}

static void add_values(moments *into, const float *values, size_t count) {
    pair low = {0}, high = {0};
    float min = values[0], max = values[0];
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const float *four = values + i;
        low += load_pair(four);
        high += load_pair(four + 2);
        min = lesser(min, lesser(lesser(four[0], four[1]), lesser(four[2], four[3])));
        max = greater(max, greater(greater(four[0], four[1]), greater(four[2], four[3])));
    }
    for (; i < count; i++) {
        low[0] += values[i];
        min = lesser(min, values[i]);
        max = greater(max, values[i]);
    }
    double mean = add_lanes(low, high) / (double)count;
    if (isfinite(mean))
        merge_moments(into, (moments){(double)count, mean, sum_squares(values, NULL, mean, count), min, max, 0, 0});
    for (i = 0; !isfinite(mean) && i < count; i++)
        merge_moments(into, (moments){isfinite(values[i]), values[i], 0, values[i], values[i],
                                      isnan(values[i]) ? 1u : 0u, isinf(values[i]) ? 1u : 0u});
}

static void add_difference(step *into, double a, double b) {
    if (isfinite(a - b))
        *into = (step){into->squares + (a - b) * (a - b), into->count + 1};
}

static void add_step(step *into, const float *from, const float *to, size_t count) {
    double squares = sum_squares(to, from, 0, count);
    if (isfinite(squares))
        *into = (step){into->squares + squares, into->count + (double)count};
    for (size_t i = 0; !isfinite(squares) && i < count; i++)
        add_difference(into, from[i], to[i]);
}

static void add_steps_along_z(channel_sums *sums, const nb_slab *slab, const float *plane) {
    size_t voxels = nb_slice_voxels(slab->size);
    if (slab->z == 0)
        memcpy(sums->first_slice, plane, voxels * sizeof *plane);
    for (size_t i = slab->z == 0; i < slab->depth; i++)
        add_step(&sums->steps[2][slab->z + i], i ? plane + (i - 1) * voxels : sums->last_slice, plane + i * voxels,
                 voxels);
    memcpy(sums->last_slice, plane + (slab->depth - 1) * voxels, voxels * sizeof *plane);
}

enum { SUM_X, SUM_Y, SUM_Z, SUM_VALUES, SUM_COUNT };

static void add_slab_to_sum(void *context, size_t index, int worker) {
    (void)worker;
    stats_sink *self = context;
    channel_sums *sums = &self->channels[index / SUM_COUNT];
    const float *row = self->slab.planes[index / SUM_COUNT];
    size_t width = self->slab.size.side[0], height = self->slab.size.side[1], sum = index % SUM_COUNT;
    if (sum == SUM_Z)
        add_steps_along_z(sums, &self->slab, row);
    for (size_t i = 0; sum != SUM_Z && i < height * self->slab.depth; i++, row += width) {
        size_t y = i % height;
        if (sum == SUM_VALUES)
            add_values(&sums->values, row, width);
        else if (sum == SUM_Y)
            add_step(&sums->steps[1][y], y ? row - width : row + (height - 1) * width, row, width);
        else
            for (size_t x = 0, before = width - 1; x < width; before = x++)
                add_difference(&sums->steps[0][x], row[before], row[x]);
    }
}

/* About a MiB of each channel, so that the four tasks find it in the cache. */
static uint32_t slices_at_once(nb_extent size) {
    return (uint32_t)NB_MIN(nb_divide_up(NB_MIB / sizeof(float), nb_slice_voxels(size)), size.side[2]);
}

static bool write_slab(nb_sink *sink, const nb_slab *slab, nb_error *error) {
    (void)error;
    assert(slab->level == 0);
    stats_sink *self = (stats_sink *)sink;
    size_t voxels = nb_slice_voxels(slab->size);
    for (uint32_t done = 0, most = slices_at_once(slab->size); done < slab->depth; done += most) {
        self->slab = (nb_slab){.size = slab->size, .z = slab->z + done, .depth = NB_MIN(most, slab->depth - done)};
        float *rounded[NB_MAX_CHANNELS] = {0};
        for (int i = 0; i < self->channel_count; i++) {
            rounded[i] = self->channels[i].rounded;
            self->slab.planes[i] = self->encoded ? rounded[i] : slab->planes[i] + done * voxels;
        }
        if (self->encoded) {
            size_t height = slab->size.side[1];
            nb_slab_rows rows = {slab, self->encoding, .first = done * height, .count = self->slab.depth * height};
            nb_decode_voxels(self->memory.host, self->encoding.format,
                             nb_encode_rows(self->memory.host, &rows, self->encoded), self->slab.depth * voxels,
                             rounded);
        }
        nb_host_run(self->memory.host, (size_t)self->channel_count * SUM_COUNT, add_slab_to_sum, self);
    }
    return true;
}

static double mean_square(step differences) {
    return differences.count > 0 ? differences.squares / differences.count : 0;
}

static double seam_ratio(const step *steps, size_t count) {
    double inside = 0;
    for (size_t i = 1; i < count; i++)
        inside = NB_MAX(inside, mean_square(steps[i]));
    return inside > 0 ? sqrt(mean_square(steps[0]) / inside) : 0;
}

static bool finish(nb_sink *sink, nb_error *error) {
    (void)error;
    const stats_sink *self = (stats_sink *)sink;
    self->stats->channel_count = self->channel_count;
    for (int i = 0; i < self->channel_count; i++) {
        const channel_sums *sums = &self->channels[i];
        moments all = sums->values.count > 0 ? sums->values : (moments){1, NAN, NAN, NAN, NAN, 0, 0};
        nb_channel_stats *stats = &self->stats->channels[i];
        *stats = (nb_channel_stats){
            all.min, all.max, all.mean, sqrt(all.squares / all.count), {0}, sums->values.nans, sums->values.infinities};
        add_step(&sums->steps[2][0], sums->last_slice, sums->first_slice, nb_slice_voxels(self->slab.size));
        for (int axis = 0; axis < 3; axis++)
            stats->seam[axis] = seam_ratio(sums->steps[axis], self->slab.size.side[axis]);
    }
    return true;
}

static void destroy(nb_sink *sink) {
    nb_arena memory = ((stats_sink *)sink)->memory;
    nb_arena_free(&memory);
}

uint64_t nb_stats_memory(const nb_volume_spec *spec, nb_voxel_format format) {
    uint64_t voxels = nb_slice_voxels(spec->size);
    uint64_t channels = (uint64_t)(format.channels ? format.channels : spec->channels);
    uint64_t rounding = format.channels ? nb_voxel_bytes(format) + channels * sizeof(float) : 0;
    return voxels * (slices_at_once(spec->size) * rounding + channels * 2 * sizeof(float));
}

nb_sink *nb_stats_sink_open(const nb_volume_spec *spec, nb_voxel_format format, const nb_host *host,
                            nb_volume_stats *stats, nb_error *error) {
    nb_arena memory = {.host = host};
    stats_sink *self = nb_arena_allocate(&memory, 1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (stats_sink){{write_slab, finish, destroy},
                         memory,
                         stats,
                         format.channels ? format.channels : spec->channels,
                         .encoding = nb_encoding_of(spec, format)};
    size_t voxels = nb_slice_voxels(spec->size), rounded = format.channels ? slices_at_once(spec->size) * voxels : 0;
    bool ok = !rounded || (self->encoded = nb_arena_allocate(&self->memory, rounded, nb_voxel_bytes(format), error));
    for (channel_sums *sums = self->channels; ok && sums < self->channels + self->channel_count; sums++) {
        float *floats = nb_arena_allocate(&self->memory, 2 * voxels + rounded, sizeof(float), error);
        ok = floats != NULL;
        if (ok)
            *sums = (channel_sums){no_values, {0}, floats, floats + voxels, floats + 2 * voxels};
        for (int axis = 0; ok && axis < 3; axis++)
            ok = (sums->steps[axis] = nb_arena_allocate(&self->memory, spec->size.side[axis], sizeof(step), error));
    }
    if (!ok)
        destroy(&self->sink);
    return ok ? &self->sink : NULL;
}

void nb_guess_tiling(nb_volume_spec *spec, const nb_volume_stats *stats) {
    /* The border of a volume that tiles is now and then its steepest place, so the figure may pass 1 a little. */
    const double most = 1.5;
    for (int axis = 0; axis < 3; axis++)
        for (int channel = 0; spec->tile_is_guessed[axis] && channel < stats->channel_count; channel++)
            spec->tile[axis] &= stats->channels[channel].seam[axis] <= most;
}
