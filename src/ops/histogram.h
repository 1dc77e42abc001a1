/* The rank of each value among all of a volume's, for `equalize`, from integer histograms of a fixed size.
 *
 * Values are counted in 65536 even bins. If a bin holds over a thousandth of them, a second count splits it by the
 * floats' bits, which separates a tie from its neighbours and copes with a crowd near 0. Far outliers can leave a
 * crowd in one of those parts, and further counts then split that. Values in one bin or part share its middle rank. */
#ifndef NB_OPS_HISTOGRAM_H
#define NB_OPS_HISTOGRAM_H

#include "base/host.h"

#include <stddef.h>
#include <stdint.h>

typedef struct nb_histogram nb_histogram;

nb_histogram *nb_histogram_create(float low, float high, const nb_host *host, nb_error *error);
void nb_histogram_destroy(nb_histogram *histogram);

/* The most bytes that it holds. */
uint64_t nb_histogram_memory(const nb_host *host);

/* Count all values, on any threads, then call nb_histogram_settle(). While that is false, do both again. `values` is a
 * row of NB_BRICK_WIDTH, of which the first `count` are counted. */
void nb_histogram_count(nb_histogram *histogram, int worker, const float *values, size_t count);
bool nb_histogram_settle(nb_histogram *histogram);

/* Gives for each value of a row the share of values below it, and half the share of those equal to it. */
void nb_histogram_rank(const nb_histogram *histogram, const float *values, float *ranks);

#endif
