/* Each slice is first shrunk in x and y. A level keeps the last three of those, which is all that its next slice
 * needs. A task takes a few rows through a batch of slices. */
#include "volume/mips.h"

#include "base/checked.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_SLICES = 3, VOXELS_PER_TASK = 1 << 14, BATCH_VOXELS = 1 << 18, MOST_BATCH_SLICES = 32 };

typedef struct {
    nb_sink sink;
    nb_sink *next;
    const nb_host *host;
    nb_extent size;
    int channels;
    nb_mip_chain chain;
    float *slices[NB_MAX_LEVELS]; /* for each channel, the kept ones and then a batch of finished ones */
    float *sheet;                 /* where a flipbook's last sliced level gathers, if more levels follow */
} mip_filter;

/* The old voxels that new voxel `index` covers on one axis. Its three `at` are always in range. */
typedef struct {
    uint32_t at[3], index, old_side;
} span;

static inline span span_of(uint32_t index, uint32_t old_side) {
    uint32_t first = 2 * index, last = old_side == 1 ? 0 : first + 1 + old_side % 2;
    return (span){{first, NB_MIN(first + 1, last), last}, index, old_side};
}

/* Whole weights in double precision, so that a constant stays exactly itself. */
static inline float average(span over, float a, float b, float c) {
    if (over.old_side == 1)
        return a;
    if (over.old_side % 2 == 0)
        return 0.5f * a + 0.5f * b;
    uint32_t side = over.old_side / 2;
    return (float)(((side - over.index) * (double)a + side * (double)b + (over.index + 1) * (double)c) / over.old_side);
}

static inline float average_in_row(span across, const float *row) {
    return average(across, row[across.at[0]], row[across.at[1]], row[across.at[2]]);
}

/* Here and below, even sides get a loop of their own, which compilers vectorise. */
static void shrink_row(const float *slice, nb_extent old_size, uint32_t y, uint32_t width, float *restrict row) {
    size_t old_width = old_size.side[0];
    span down = span_of(y, old_size.side[1]);
    const float *a = slice + down.at[0] * old_width, *b = slice + down.at[1] * old_width;
    const float *c = slice + down.at[2] * old_width;
    if (old_width % 2 == 0 && down.old_side % 2 == 0) {
        for (size_t x = 0; x < width; x++)
            row[x] = 0.5f * (0.5f * a[2 * x] + 0.5f * a[2 * x + 1]) + 0.5f * (0.5f * b[2 * x] + 0.5f * b[2 * x + 1]);
        return;
    }
    for (uint32_t x = 0; x < width; x++) {
        span across = span_of(x, old_size.side[0]);
        row[x] = average(down, average_in_row(across, a), average_in_row(across, b), average_in_row(across, c));
    }
}

static void average_slices(span deep, const float *a, const float *b, const float *c, size_t count,
                           float *restrict averages) {
    if (deep.old_side % 2 == 0) {
        for (size_t i = 0; i < count; i++)
            averages[i] = 0.5f * a[i] + 0.5f * b[i];
        return;
    }
    for (size_t i = 0; i < count; i++)
        averages[i] = average(deep, a[i], b[i], c[i]);
}

static nb_extent sheet_extent(nb_extent size, nb_mip_chain chain, int level) {
    return nb_level_extent((nb_extent){{size.side[0] * chain.columns, size.side[2] / chain.columns * size.side[1], 1}},
                           level);
}

nb_extent nb_mip_extent(nb_extent size, nb_mip_chain chain, int level) {
    if (level >= chain.sliced_levels)
        return sheet_extent(size, chain, level);
    nb_extent smaller = nb_level_extent(size, level);
    smaller.side[2] = chain.keeps_depth ? size.side[2] : smaller.side[2];
    return smaller;
}

/* How many slices of a level are finished at a time. */
static uint32_t batch_slices(nb_extent size) {
    uint64_t fitting = nb_divide_up(BATCH_VOXELS, nb_slice_voxels(size));
    return (uint32_t)NB_MIN(NB_MIN(fitting, MOST_BATCH_SLICES), size.side[2]);
}

/* Slices `first` up to `end` of a slab on their way into the level below. */
typedef struct {
    const mip_filter *filter;
    const nb_slab *slab;
    uint32_t first, end, rows_per_task;
    nb_slab below;
} shrinking;

/* The slice below to which slice `z` belongs. The last of its `at` finishes it. */
static span span_in_depth(const shrinking *job, uint32_t z) {
    return job->filter->chain.keeps_depth ? (span){{z, z, z}, z, 1}
                                          : span_of(z == 0 ? 0 : (z - 1) / 2, job->slab->size.side[2]);
}

static float *plane_of(const shrinking *job, uint32_t slot, int channel) {
    size_t slots = KEPT_SLICES + batch_slices(job->below.size);
    return job->filter->slices[job->below.level] + ((size_t)channel * slots + slot) * nb_slice_voxels(job->below.size);
}

static void shrink_rows(void *context, size_t task, int worker) {
    (void)worker;
    const shrinking *job = context;
    const nb_slab *slab = job->slab;
    uint32_t width = job->below.size.side[0], first = (uint32_t)task * job->rows_per_task;
    uint32_t count = NB_MIN(job->rows_per_task, job->below.size.side[1] - first);
    size_t voxels = nb_slice_voxels(job->below.size);
    for (int channel = 0; channel < job->filter->channels; channel++) {
        float *rows = plane_of(job, 0, channel) + (size_t)first * width;
        for (uint32_t z = job->first; z < job->end; z++) {
            const float *slice = slab->planes[channel] + (z - slab->z) * nb_slice_voxels(slab->size);
            float *kept = rows + z % KEPT_SLICES * voxels;
            for (uint32_t y = 0; y < count; y++)
                shrink_row(slice, slab->size, first + y, width, kept + (size_t)y * width);
            span deep = span_in_depth(job, z);
            if (deep.at[2] == z)
                average_slices(deep, rows + deep.at[0] % KEPT_SLICES * voxels, rows + deep.at[1] % KEPT_SLICES * voxels,
                               kept, (size_t)count * width, rows + (KEPT_SLICES + deep.index - job->below.z) * voxels);
        }
    }
}

/* Takes the next slices, until they finish a batch below. */
static void choose_batch(shrinking *job) {
    uint32_t most = batch_slices(job->below.size);
    job->below.depth = 0;
    job->first = job->end;
    do {
        span deep = span_in_depth(job, job->end);
        if (deep.at[2] == job->end && job->below.depth++ == 0)
            job->below.z = deep.index;
    } while (++job->end < job->slab->z + job->slab->depth && job->below.depth < most);
    job->rows_per_task =
        (uint32_t)nb_divide_up(VOXELS_PER_TASK, (uint64_t)job->below.size.side[0] * (job->end - job->first));
}

/* Copies frames into the sheet, and returns it as a slab. */
static nb_slab gather_sheet(const mip_filter *filter, const nb_slab *frames) {
    nb_slab sheet = {frames->level, sheet_extent(filter->size, filter->chain, frames->level), .depth = 1};
    size_t width = frames->size.side[0], height = frames->size.side[1], columns = filter->chain.columns;
    for (int channel = 0; channel < filter->channels; channel++) {
        float *plane = filter->sheet + (size_t)channel * nb_slice_voxels(sheet.size);
        sheet.planes[channel] = plane;
        for (size_t row = 0; row < frames->depth * height; row++) {
            size_t z = frames->z + row / height, top = z / columns * height;
            top = filter->chain.rows_go_up ? sheet.size.side[1] - height - top : top;
            memcpy(plane + ((top + row % height) * columns + z % columns) * width,
                   frames->planes[channel] + row * width, width * sizeof(float));
        }
    }
    return sheet;
}

static bool write_slab(nb_sink *sink, const nb_slab *slab, nb_error *error) {
    mip_filter *filter = (mip_filter *)sink;
    int level = slab->level + 1;
    if (level == filter->chain.levels)
        return true;
    nb_slab sheet;
    if (level == filter->chain.sliced_levels) {
        sheet = gather_sheet(filter, slab);
        if (slab->z + slab->depth < slab->size.side[2])
            return true;
        slab = &sheet;
    }

    shrinking job = {filter, slab, .end = slab->z,
                     .below = {level, .size = nb_mip_extent(filter->size, filter->chain, level)}};
    for (int channel = 0; channel < filter->channels; channel++)
        job.below.planes[channel] = plane_of(&job, KEPT_SLICES, channel);
    while (job.end < slab->z + slab->depth) {
        choose_batch(&job);
        nb_host_run(filter->host, (size_t)nb_divide_up(job.below.size.side[1], job.rows_per_task), shrink_rows, &job);
        if (job.below.depth > 0 &&
            !(filter->next->write(filter->next, &job.below, error) && write_slab(sink, &job.below, error)))
            return false;
    }
    return true;
}

static void destroy(nb_sink *sink) {
    mip_filter *filter = (mip_filter *)sink;
    for (int level = 1; level < filter->chain.levels; level++)
        nb_host_free(filter->slices[level]);
    nb_host_free(filter->sheet);
    free(filter);
}

static uint64_t floats_of_level(nb_extent size, nb_mip_chain chain, int level) {
    size = nb_mip_extent(size, chain, level);
    return (uint64_t)(KEPT_SLICES + batch_slices(size)) * nb_slice_voxels(size);
}

static uint64_t floats_of_sheet(nb_extent size, nb_mip_chain chain) {
    if (chain.levels <= chain.sliced_levels)
        return 0;
    return nb_slice_voxels(sheet_extent(size, chain, chain.sliced_levels - 1));
}

uint64_t nb_mips_memory(nb_extent size, int channels, nb_mip_chain chain) {
    uint64_t floats = floats_of_sheet(size, chain);
    for (int level = 1; level < chain.levels; level++)
        floats += floats_of_level(size, chain, level);
    return floats * (uint64_t)channels * sizeof(float);
}

nb_sink *nb_mips_open(nb_extent size, int channels, nb_mip_chain chain, nb_sink *next, const nb_host *host,
                      nb_error *error) {
    mip_filter *filter = nb_allocate(1, sizeof *filter, error);
    if (!filter)
        return NULL;
    *filter = (mip_filter){{write_slab, NULL, destroy}, next, host, size, channels, .chain = chain};
    bool ok = (filter->sheet = nb_host_allocate(host, floats_of_sheet(size, chain), (size_t)channels * sizeof(float),
                                                error)) != NULL;
    for (int level = 1; ok && level < chain.levels; level++)
        ok = (filter->slices[level] =
                  nb_host_allocate(host, floats_of_level(size, chain, level), (size_t)channels * sizeof(float), error));
    if (!ok)
        destroy(&filter->sink);
    return ok ? &filter->sink : NULL;
}
