#include "volume/resample.h"

#include "base/checked.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { RUN = 256, TASK_VOXELS = 1 << 13 };

/* Filtering axis by axis needs whole volumes in between, so it must save this factor of the work. */
enum { PASSES_MUST_SAVE = 32 };

/* The source voxels behind one output voxel, along one axis: `count` from `first` on, wrapping. A box wider than the
 * source covers each of its voxels many times; that is folded into the weights, so `count` is at most side + 1. */
typedef struct {
    uint32_t first, count;
    uint32_t heavy;               /* those up to this one weigh `lap` more */
    double head, body, lap, tail; /* the weights of the first, of the others, and of the last */
} footprint;

struct nb_resampler {
    const nb_loaded_volume *volume;
    nb_loaded_volume passed; /* what `volume` points to, if earlier passes made it */
    int channel;
    nb_isa isa;
    nb_extent size;
    bool unfiltered;
    double work; /* for each voxel */
    footprint *footprints[3];
    footprint storage[];
};

static double whole_part(double v) {
    double whole = (double)(int64_t)v;
    return whole > v ? whole - 1 : whole;
}

static uint32_t wrapped(double index, uint32_t side) {
    return (uint32_t)(((int64_t)index % side + side) % side);
}

static footprint stretched(double position, uint32_t side) {
    double below = whole_part(position), fraction = position - below;
    return (footprint){
        .first = wrapped(below, side), .count = fraction > 0 ? 2 : 1, .head = 1 - fraction, .tail = fraction};
}

static footprint shrunk(double from, double to, uint32_t side) {
    double first = whole_part(from), last = -whole_part(-to) - 1, share = 1 / (to - from);
    footprint result = {.first = wrapped(first, side), .head = (first + 1 - from) * share};
    uint64_t between = (uint64_t)NB_MAX(last - first - 1, 0), laps = between / side;
    if (laps == 0) {
        result.count = (uint32_t)(last - first) + 1;
        result.body = share;
        result.tail = (to - last) * share;
        return result;
    }
    result.count = side + 1;
    result.heavy = (uint32_t)(between % side);
    result.body = (double)laps * share;
    result.lap = share;
    result.tail = (to - last) * share;
    return result;
}

static double weight_of(const footprint *f, uint32_t i) {
    if (i == 0)
        return f->head;
    if (f->lap == 0)
        return i + 1 == f->count ? f->tail : f->body;
    return f->body + (i <= f->heavy ? f->lap : i == f->heavy + 1 ? f->tail : 0);
}

static void lay_footprints(footprint *footprints, uint32_t count, uint32_t side, double factor, bool fit, bool tiles) {
    /* Past this a voxel is the mean of the whole axis, to more places than a float has. */
    factor = NB_MAX(factor, 0x1p-36);
    double above = fit ? side : 1, below = fit ? count : factor;
    /* The last voxel of the last repeat that shows. */
    double last = (whole_part((count - 0.5) * above / below / side) + 1) * side - 1;
    for (uint32_t i = 0; i < count; i++) {
        double position = (i + 0.5) * above / below - 0.5;
        footprints[i] = above <= below ? stretched(tiles ? position : NB_MIN(NB_MAX(position, 0), last), side)
                                       : shrunk(i * above / below, (i + 1) * above / below, side);
    }
}

/* About how many source voxels lie behind an output voxel on one axis. */
static uint64_t reach(nb_extent source, nb_scale scale, nb_extent size, int axis) {
    double side = source.side[axis], step = scale.fit ? side / size.side[axis] : 1 / scale.factor[axis];
    return (uint64_t)NB_MAX(NB_MIN(step, side), 1);
}

static double work_of(nb_extent source, nb_scale scale, nb_extent size) {
    return 2 * (double)(reach(source, scale, size, 0) * reach(source, scale, size, 1) * reach(source, scale, size, 2));
}

static uint64_t pass_bytes(nb_extent size) {
    return sizeof(nb_resampler) + 2 * NB_BLOCK_OVERHEAD +
           ((uint64_t)size.side[0] + size.side[1] + size.side[2]) * sizeof(footprint);
}

static nb_resampler *create_pass(const nb_loaded_volume *volume, int channel, nb_scale scale, nb_extent size,
                                 const bool tile[3], const nb_host *host, nb_error *error) {
    nb_resampler *resampler = nb_host_allocate(host, pass_bytes(size), 1, error);
    if (!resampler)
        return NULL;
    *resampler =
        (nb_resampler){.volume = volume, .channel = channel, .isa = host->isa, .size = size, .unfiltered = true};
    resampler->work = work_of(volume->info.size, scale, size);
    footprint *next = resampler->storage;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t side = volume->info.size.side[axis];
        resampler->footprints[axis] = next;
        lay_footprints(next, size.side[axis], side, scale.factor[axis], scale.fit, tile[axis]);
        resampler->unfiltered &= scale.fit ? side == size.side[axis] : scale.factor[axis] == 1;
        next += size.side[axis];
    }
    return resampler;
}

void nb_resampler_destroy(nb_resampler *resampler) {
    if (resampler)
        nb_host_free(resampler->passed.voxels);
    nb_host_free(resampler);
}

/* `count` voxels of a source row from `x` on, wrapping on every axis. */
static void read_row(const nb_resampler *resampler, size_t x, size_t y, size_t z, size_t count, float *values) {
    const nb_volume_spec *info = &resampler->volume->info;
    size_t width = info->size.side[0], height = info->size.side[1], bytes = nb_voxel_bytes(info->format);
    const char *row =
        (const char *)resampler->volume->voxels + (z % info->size.side[2] * height + y % height) * width * bytes;
    x %= width;
    size_t lap = NB_MIN(count, width), before_edge = NB_MIN(lap, width - x);
    nb_decode_channel(resampler->isa, info->format, resampler->channel, row + x * bytes, before_edge, values);
    nb_decode_channel(resampler->isa, info->format, resampler->channel, row, lap - before_edge, values + before_edge);
    for (size_t i = lap; i < count; i++)
        values[i] = values[i - width];
}

/* The source filtered along y and z, for a stretch of x that moves on as it is needed. */
typedef struct {
    const nb_resampler *resampler;
    const footprint *y, *z;
    uint32_t first, count; /* the stretch that `sums` holds */
    double sums[RUN];
} window;

static void move_window(window *w, uint32_t first, uint32_t count) {
    w->first = first;
    w->count = count;
    memset(w->sums, 0, count * sizeof *w->sums);
    for (uint32_t k = 0; k < w->z->count; k++) {
        for (uint32_t j = 0; j < w->y->count; j++) {
            float row[RUN];
            double weight = weight_of(w->z, k) * weight_of(w->y, j);
            read_row(w->resampler, first, w->y->first + j, w->z->first + k, count, row);
            for (uint32_t i = 0; i < count; i++)
                w->sums[i] += weight * row[i];
        }
    }
}

/* Sums are doubles, so that a constant stays that constant. */
static void filter_row(const nb_resampler *resampler, size_t x, size_t y, uint32_t z, size_t count, float *values) {
    uint32_t side = resampler->volume->info.size.side[0];
    window w;
    w.resampler = resampler;
    w.y = &resampler->footprints[1][y];
    w.z = &resampler->footprints[2][z];
    w.first = w.count = 0;
    for (size_t done = 0; done < count; done++) {
        const footprint *f = &resampler->footprints[0][x + done];
        double sum = 0;
        for (uint32_t i = 0, at = f->first; i < f->count; i++, at = at + 1 == side ? 0 : at + 1) {
            if (at < w.first || at >= w.first + w.count)
                move_window(&w, at, (uint32_t)NB_MIN(NB_MIN(RUN, side - at), (count - done) * f->count));
            sum += weight_of(f, i) * w.sums[at - w.first];
        }
        values[done] = (float)sum;
    }
}

void nb_resample(const nb_resampler *resampler, size_t first, size_t count, uint32_t z, float *values) {
    size_t width = resampler->size.side[0];
    for (size_t done = 0, run; done < count; done += run) {
        size_t x = (first + done) % width, y = (first + done) / width;
        run = NB_MIN(count - done, width - x);
        if (resampler->unfiltered)
            read_row(resampler, x, y, z, run, values + done);
        else
            filter_row(resampler, x, y, z, run, values + done);
    }
}

typedef struct {
    const nb_resampler *resampler;
    uint32_t z;
    size_t tasks_per_slice;
    float *slices;
} slices_work;

static void resample_task(void *context, size_t index, int worker) {
    (void)worker;
    const slices_work *work = context;
    size_t slice = index / work->tasks_per_slice, first = index % work->tasks_per_slice * TASK_VOXELS;
    size_t voxels = nb_slice_voxels(work->resampler->size);
    nb_resample(work->resampler, first, NB_MIN(voxels - first, TASK_VOXELS), work->z + (uint32_t)slice,
                work->slices + slice * voxels + first);
}

static bool resample_slices(const nb_resampler *resampler, const nb_host *host, uint32_t z, uint32_t depth,
                            float *slices, nb_error *error) {
    size_t voxels = nb_slice_voxels(resampler->size);
    slices_work work = {resampler, z, (size_t)nb_divide_up(voxels, TASK_VOXELS), slices};
    double task_work = resampler->work * (double)voxels / (double)work.tasks_per_slice;
    return nb_host_run_cancellable(host, depth * work.tasks_per_slice, task_work, resample_task, &work, error);
}

/* One pass over all axes, or one for each. The last is made as its voxels are asked for. */
typedef struct {
    int count;
    nb_scale scales[3];
    nb_extent sizes[3];
} passes;

/* In one pass a voxel costs the product of its reaches, which at a small scale is the whole source. Axis by axis it
 * costs their sum. The axis that loses the most voxels goes first, so no volume between is larger than both ends. */
static passes plan_passes(nb_extent source, nb_scale scale, nb_extent size) {
    passes apart = {.count = 3};
    uint64_t work_together = nb_extent_voxels(size), work_apart = 0;
    bool done[3] = {false};
    nb_extent now = source;
    for (int pass = 0; pass < 3; pass++) {
        int axis = !done[0] ? 0 : !done[1] ? 1 : 2;
        for (int other = axis + 1; other < 3; other++)
            if (!done[other] && size.side[other] * source.side[axis] < size.side[axis] * source.side[other])
                axis = other;
        done[axis] = true;
        now.side[axis] = size.side[axis];
        apart.sizes[pass] = now;
        apart.scales[pass] = (nb_scale){{1, 1, 1}, scale.fit};
        apart.scales[pass].factor[axis] = scale.factor[axis];
        work_together = nb_multiply(work_together, reach(source, scale, size, axis));
        work_apart += nb_extent_voxels(now) * reach(source, scale, size, axis);
    }
    return work_together / PASSES_MUST_SAVE > work_apart ? apart : (passes){1, {scale}, {size}};
}

nb_resampler_cost nb_resampler_cost_of(nb_extent source, nb_scale scale, nb_extent size) {
    passes plan = plan_passes(source, scale, size);
    nb_resampler_cost cost = {.memory = pass_bytes(size)};
    for (int pass = 0; pass + 1 < plan.count; source = plan.sizes[pass++]) {
        uint64_t voxels = nb_extent_voxels(plan.sizes[pass]);
        cost.memory += pass_bytes(plan.sizes[pass]) + voxels * sizeof(float);
        cost.setup_work += work_of(source, plan.scales[pass], plan.sizes[pass]) * (double)voxels;
    }
    cost.work = work_of(source, plan.scales[plan.count - 1], size);
    return cost;
}

/* Works `before` out in full, and gives the pass that goes on from there. */
static nb_resampler *create_next_pass(const nb_resampler *before, nb_scale scale, nb_extent size, const bool tile[3],
                                      const nb_host *host, nb_error *error) {
    nb_loaded_volume passed = {{.size = before->size, .channels = 1, .format = {NB_FLOAT32, 1}},
                               nb_host_allocate(host, nb_extent_voxels(before->size), sizeof(float), error)};
    bool filled = passed.voxels && resample_slices(before, host, 0, before->size.side[2], passed.voxels, error);
    nb_resampler *next = filled ? create_pass(&passed, 0, scale, size, tile, host, error) : NULL;
    if (!next) {
        nb_host_free(passed.voxels);
        return NULL;
    }
    next->passed = passed;
    next->volume = &next->passed;
    return next;
}

nb_resampler *nb_resampler_create(const nb_loaded_volume *volume, int channel, nb_scale scale, nb_extent size,
                                  const bool tile[3], const nb_host *host, nb_error *error) {
    passes plan = plan_passes(volume->info.size, scale, size);
    nb_resampler *resampler = create_pass(volume, channel, plan.scales[0], plan.sizes[0], tile, host, error);
    for (int pass = 1; resampler && pass < plan.count; pass++) {
        nb_resampler *next = create_next_pass(resampler, plan.scales[pass], plan.sizes[pass], tile, host, error);
        nb_resampler_destroy(resampler);
        resampler = next;
    }
    return resampler;
}

typedef struct {
    nb_source source;
    const nb_host *host;
    nb_resampler *channels[NB_MAX_CHANNELS];
} resampled_source;

static bool read_resampled(nb_source *source, uint32_t z, uint32_t depth, float *const *planes, nb_error *error) {
    const resampled_source *self = (resampled_source *)source;
    for (int channel = 0; channel < source->info.channels; channel++)
        if (!resample_slices(self->channels[channel], self->host, z, depth, planes[channel], error))
            return false;
    return true;
}

static void destroy_resampled(nb_source *source) {
    resampled_source *self = (resampled_source *)source;
    for (int channel = 0; channel < NB_MAX_CHANNELS; channel++)
        nb_resampler_destroy(self->channels[channel]);
    free(self);
}

nb_source *nb_resampled_source_open(const nb_loaded_volume *volume, nb_scale scale, nb_extent size, const nb_host *host,
                                    nb_error *error) {
    resampled_source *self = nb_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->source = (nb_source){volume->info, read_resampled, destroy_resampled};
    self->source.info.size = size;
    self->host = host;
    for (int channel = 0; channel < volume->info.channels; channel++) {
        self->channels[channel] = nb_resampler_create(volume, channel, scale, size, volume->info.tile, host, error);
        if (!self->channels[channel]) {
            destroy_resampled(&self->source);
            return NULL;
        }
    }
    return &self->source;
}
