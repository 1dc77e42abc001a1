#include "ops/histogram.h"

#include "base/checked.h"
#include "base/memory.h"
#include "ops/rows.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

/* A bin is crowded if it holds over 1/MOST_CROWDS of the values, and a part if it holds over 1/MOST_CROWDED_PARTS of
 * them and they are not all equal. A crowded part gets over 2^11 parts of its own, so three more levels tell any two
 * floats apart. */
enum { BINS = 1 << 16, MOST_CROWDS = 1024, PARTS = 1 << 18, MOST_CROWDED_PARTS = 64, MOST_LEVELS = 4 };

/* A crowded bin or part, split evenly in the order of the floats' bits. It gets the share of the next level's parts
 * that it has of the values. */
typedef struct {
    uint32_t first_key, last_key, shift, first_part;
    uint64_t below; /* values lower than its own */
} crowd;

typedef struct {
    uint32_t crowd_count;
    crowd crowds[MOST_CROWDS];
    float ranks[PARTS]; /* here and in the bins, -1 - n stands for crowd n of the next level */
} level;

/* All 0 while it is empty. */
typedef struct {
    _Atomic uint64_t count;
    _Atomic uint32_t last_key, not_first_key;
} part;

typedef struct {
    part parts[PARTS];
    uint64_t bins[][BINS]; /* for each worker */
} counts;

struct nb_histogram {
    const nb_row_kernel_table *rows;
    float low, high;
    double bins_per_value;
    int threads;
    counts *counts; /* NULL once settled */
    uint64_t total;

    float ranks[BINS];
    int settled_levels;
    level levels[MOST_LEVELS];
};

static uint64_t counting_bytes(const nb_host *host) {
    return sizeof(counts) + (uint64_t)host->workers * sizeof(uint64_t[BINS]);
}

uint64_t nb_histogram_memory(const nb_host *host) {
    return sizeof(nb_histogram) + counting_bytes(host) + 2 * NB_BLOCK_OVERHEAD;
}

nb_histogram *nb_histogram_create(float low, float high, const nb_host *host, nb_error *error) {
    nb_histogram *histogram = nb_host_allocate(host, 1, sizeof *histogram, error);
    counts *all = histogram ? nb_host_allocate(host, counting_bytes(host), 1, error) : NULL;
    if (!all) {
        nb_host_free(histogram);
        return NULL;
    }
    histogram->rows = nb_row_kernels_for(host->isa);
    histogram->low = low;
    histogram->high = high;
    histogram->bins_per_value = high > low ? BINS / ((double)high - low) : 0;
    histogram->threads = host->workers;
    histogram->counts = all;
    memset(all->bins, 0, (size_t)host->workers * sizeof all->bins[0]);
    histogram->total = 0;
    histogram->settled_levels = 0;
    for (int i = 0; i < MOST_LEVELS; i++)
        histogram->levels[i].crowd_count = 0;
    return histogram;
}

void nb_histogram_destroy(nb_histogram *histogram) {
    nb_host_free(histogram->counts);
    nb_host_free(histogram);
}

/* Of a row of NB_BRICK_WIDTH values. */
static void find_bins(const nb_histogram *histogram, const float *values, uint32_t *bins) {
    histogram->rows->bin(values, histogram->low, histogram->high, histogram->bins_per_value, BINS, bins);
}

/* Rises with the value. Adding 0 turns -0 into 0. */
static uint32_t key_of(float value) {
    uint32_t bits;
    value += 0.0f;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000u;
}

static uint32_t part_of(const level *split, float crowd_rank, uint32_t key) {
    const crowd *c = &split->crowds[(uint32_t)(-1 - crowd_rank)];
    key = NB_MIN(NB_MAX(key, c->first_key), c->last_key);
    return c->first_part + ((key - c->first_key) >> c->shift);
}

/* Negative for a value in a crowd that is still being counted. */
static inline float rank_of(const nb_histogram *histogram, float value, uint32_t bin) {
    float rank = histogram->ranks[bin];
    for (int i = 0; rank < 0 && i < histogram->settled_levels; i++)
        rank = histogram->levels[i].ranks[part_of(&histogram->levels[i], rank, key_of(value))];
    return rank;
}

static void raise_to(_Atomic uint32_t *highest, uint32_t number) {
    uint32_t seen = atomic_load_explicit(highest, memory_order_relaxed);
    while (seen < number && !atomic_compare_exchange_weak(highest, &seen, number))
        continue;
}

void nb_histogram_count(nb_histogram *histogram, int worker, const float *values, size_t count) {
    uint32_t bins[NB_BRICK_WIDTH];
    find_bins(histogram, values, bins);
    if (histogram->total == 0) {
        for (size_t i = 0; i < count; i++)
            histogram->counts->bins[worker][bins[i]]++;
        return;
    }
    for (size_t i = 0, run; i < count; i += run) {
        for (run = 1; i + run < count && values[i + run] == values[i];)
            run++;
        float rank = rank_of(histogram, values[i], bins[i]);
        if (rank >= 0)
            continue;
        uint32_t key = key_of(values[i]);
        part *own = &histogram->counts->parts[part_of(&histogram->levels[histogram->settled_levels], rank, key)];
        atomic_fetch_add_explicit(&own->count, run, memory_order_relaxed);
        raise_to(&own->last_key, key);
        raise_to(&own->not_first_key, ~key);
    }
}

static float middle_rank(const nb_histogram *histogram, uint64_t below, uint64_t equal) {
    return (float)((double)(2 * below + equal) / (double)(2 * histogram->total));
}

static uint32_t key_at_edge(const nb_histogram *histogram, uint32_t bin) {
    double value = histogram->low + ((double)histogram->high - histogram->low) * bin / BINS;
    return key_of((float)NB_MIN(value, histogram->high));
}

/* Gives the rank that stands for the new crowd. */
static float add_crowd(const nb_histogram *histogram, level *split, uint32_t first_key, uint32_t last_key,
                       uint64_t below, uint64_t count) {
    crowd *c = &split->crowds[split->crowd_count++];
    *c = (crowd){first_key, last_key, 0, (uint32_t)(below * PARTS / histogram->total), below};
    while ((last_key - first_key) >> c->shift >= count * PARTS / histogram->total)
        c->shift++;
    return -(float)split->crowd_count;
}

static void settle_bins(nb_histogram *histogram) {
    uint64_t *bins = histogram->counts->bins[0];
    for (int worker = 1; worker < histogram->threads; worker++)
        for (uint32_t bin = 0; bin < BINS; bin++)
            bins[bin] += histogram->counts->bins[worker][bin];
    for (uint32_t bin = 0; bin < BINS; bin++)
        histogram->total += bins[bin];

    uint64_t below = 0;
    for (uint32_t bin = 0; bin < BINS; below += bins[bin++])
        histogram->ranks[bin] = bins[bin] * MOST_CROWDS <= histogram->total || histogram->bins_per_value == 0
                                    ? middle_rank(histogram, below, bins[bin])
                                    : add_crowd(histogram, histogram->levels, key_at_edge(histogram, bin),
                                                key_at_edge(histogram, bin + 1), below, bins[bin]);
}

static uint32_t part_count(const crowd *c) {
    return ((c->last_key - c->first_key) >> c->shift) + 1;
}

static void settle_level(nb_histogram *histogram) {
    level *split = &histogram->levels[histogram->settled_levels++];
    for (const crowd *c = split->crowds; c < split->crowds + split->crowd_count; c++) {
        uint64_t below = c->below;
        for (uint32_t i = c->first_part; i < c->first_part + part_count(c); i++) {
            const part *own = &histogram->counts->parts[i];
            uint64_t count = own->count;
            uint32_t first_key = ~own->not_first_key, last_key = own->last_key;
            bool is_crowded = count * MOST_CROWDED_PARTS > histogram->total && first_key != last_key;
            assert(!is_crowded || histogram->settled_levels < MOST_LEVELS);
            split->ranks[i] = is_crowded ? add_crowd(histogram, split + 1, first_key, last_key, below, count)
                                         : middle_rank(histogram, below, count);
            below += count;
        }
    }
}

bool nb_histogram_settle(nb_histogram *histogram) {
    if (histogram->total == 0)
        settle_bins(histogram);
    else
        settle_level(histogram);
    const level *next = histogram->levels + histogram->settled_levels;
    if (histogram->settled_levels == MOST_LEVELS || next->crowd_count == 0) {
        nb_host_free(histogram->counts);
        histogram->counts = NULL;
        return true;
    }
    for (const crowd *c = next->crowds; c < next->crowds + next->crowd_count; c++)
        memset(&histogram->counts->parts[c->first_part], 0, part_count(c) * sizeof(part));
    return false;
}

void nb_histogram_rank(const nb_histogram *histogram, const float *values, float *ranks) {
    uint32_t bins[NB_BRICK_WIDTH];
    find_bins(histogram, values, bins);
    for (size_t i = 0; i < NB_BRICK_WIDTH; i++)
        ranks[i] = rank_of(histogram, values[i], bins[i]);
}
