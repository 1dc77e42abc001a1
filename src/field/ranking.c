#include "field/ranking.h"

#include "base/checked.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BINS = 1 << 16, MOST_CROWDS = 1024, PARTS = 1 << 18 };

/* A crowded bin, split evenly in the order of the floats' bits. It gets the share of the parts that it has of the
 * values. */
typedef struct {
    uint32_t first_key, last_key, shift, first_part;
    uint64_t below; /* values in lower bins */
} crowd;

typedef struct {
    _Atomic uint64_t parts[PARTS];
    uint64_t bins[][BINS]; /* for each worker */
} counts;

struct nb_ranking {
    double low, high, bins_per_value;
    int threads;
    counts *counts; /* NULL once settled */
    uint64_t total;

    uint32_t crowd_count;
    crowd crowds[MOST_CROWDS];
    float ranks[BINS]; /* -1 - n stands for crowd n */
    float part_ranks[PARTS];
};

uint64_t nb_ranking_memory(void) {
    return sizeof(nb_ranking);
}

uint64_t nb_ranking_counting_memory(int threads) {
    return sizeof(counts) + (uint64_t)threads * sizeof(uint64_t[BINS]);
}

nb_ranking *nb_ranking_create(float low, float high, int threads, nb_error *error) {
    nb_ranking *ranking = nb_allocate(1, sizeof *ranking, error);
    if (!ranking)
        return NULL;
    ranking->low = low;
    ranking->high = high;
    ranking->bins_per_value = high > low ? BINS / ((double)high - low) : 0;
    ranking->threads = threads;
    ranking->counts = nb_allocate(nb_ranking_counting_memory(threads), 1, error);
    if (ranking->counts)
        return ranking;
    free(ranking);
    return NULL;
}

void nb_ranking_destroy(nb_ranking *ranking) {
    if (ranking)
        free(ranking->counts);
    free(ranking);
}

static uint32_t bin_of(const nb_ranking *ranking, float value) {
    double bin = (value - ranking->low) * ranking->bins_per_value;
    return bin > 0 ? (uint32_t)NB_MIN(bin, BINS - 1) : 0;
}

/* Rises with the value. Adding 0 turns -0 into 0. */
static uint32_t key_of(float value) {
    uint32_t bits;
    value += 0.0f;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000u;
}

static uint32_t part_of(const nb_ranking *ranking, float crowd_rank, float value) {
    const crowd *c = &ranking->crowds[(uint32_t)(-1 - crowd_rank)];
    uint32_t key = key_of(value);
    key = NB_MIN(NB_MAX(key, c->first_key), c->last_key);
    return c->first_part + ((key - c->first_key) >> c->shift);
}

void nb_ranking_count(nb_ranking *ranking, int worker, const float *values, size_t count) {
    uint64_t *bins = ranking->counts->bins[worker];
    for (size_t i = 0; ranking->crowd_count == 0 && i < count; i++)
        bins[bin_of(ranking, values[i])]++;

    for (size_t i = 0, run; ranking->crowd_count > 0 && i < count; i += run) {
        for (run = 1; i + run < count && values[i + run] == values[i];)
            run++;
        float rank = ranking->ranks[bin_of(ranking, values[i])];
        if (rank < 0)
            atomic_fetch_add_explicit(&ranking->counts->parts[part_of(ranking, rank, values[i])], run,
                                      memory_order_relaxed);
    }
}

static float middle_rank(const nb_ranking *ranking, uint64_t below, uint64_t equal) {
    return (float)((double)(2 * below + equal) / (double)(2 * ranking->total));
}

static uint32_t key_at_edge(const nb_ranking *ranking, uint32_t bin) {
    double value = ranking->low + (ranking->high - ranking->low) * bin / BINS;
    return key_of((float)NB_MIN(value, ranking->high));
}

static void settle_bins(nb_ranking *ranking) {
    uint64_t *bins = ranking->counts->bins[0];
    for (int worker = 1; worker < ranking->threads; worker++)
        for (uint32_t bin = 0; bin < BINS; bin++)
            bins[bin] += ranking->counts->bins[worker][bin];
    for (uint32_t bin = 0; bin < BINS; bin++)
        ranking->total += bins[bin];

    uint64_t below = 0;
    for (uint32_t bin = 0; bin < BINS; below += bins[bin++]) {
        ranking->ranks[bin] = middle_rank(ranking, below, bins[bin]);
        if (bins[bin] * MOST_CROWDS <= ranking->total || ranking->bins_per_value == 0)
            continue;
        ranking->ranks[bin] = -1 - (float)ranking->crowd_count;
        crowd *c = &ranking->crowds[ranking->crowd_count++];
        *c = (crowd){key_at_edge(ranking, bin), key_at_edge(ranking, bin + 1), 0,
                     (uint32_t)(below * PARTS / ranking->total), below};
        while ((c->last_key - c->first_key) >> c->shift >= bins[bin] * PARTS / ranking->total)
            c->shift++;
    }
}

static void settle_crowds(nb_ranking *ranking) {
    for (const crowd *c = ranking->crowds; c < ranking->crowds + ranking->crowd_count; c++) {
        uint64_t below = c->below;
        for (uint32_t part = c->first_part; part <= c->first_part + ((c->last_key - c->first_key) >> c->shift);
             part++) {
            uint64_t equal = atomic_load_explicit(&ranking->counts->parts[part], memory_order_relaxed);
            ranking->part_ranks[part] = middle_rank(ranking, below, equal);
            below += equal;
        }
    }
}

bool nb_ranking_settle(nb_ranking *ranking) {
    if (ranking->total == 0) {
        settle_bins(ranking);
        if (ranking->crowd_count > 0)
            return false;
    }
    settle_crowds(ranking);
    free(ranking->counts);
    ranking->counts = NULL;
    return true;
}

void nb_ranking_apply(const nb_ranking *ranking, const float *values, size_t count, float *ranks) {
    for (size_t i = 0; i < count; i++) {
        float rank = ranking->ranks[bin_of(ranking, values[i])];
        ranks[i] = rank >= 0 ? rank : ranking->part_ranks[part_of(ranking, rank, values[i])];
    }
}
