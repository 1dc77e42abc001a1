/* The rank of each value among all of a volume's, for `equalize`, from integer histograms of a fixed size.
 *
 * Values are counted in 65536 even bins. If a bin holds over a thousandth of them, a second count splits it by the
 * floats' bits, which separates a tie from its neighbours and copes with a crowd near 0. Values in one bin share its
 * middle rank. */
#ifndef NB_FIELD_RANKING_H
#define NB_FIELD_RANKING_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct nb_ranking nb_ranking;

nb_ranking *nb_ranking_create(float low, float high, int threads, nb_error *error);
void nb_ranking_destroy(nb_ranking *ranking);

/* The bytes held from then on, and those held besides while counting. */
uint64_t nb_ranking_memory(void);
uint64_t nb_ranking_counting_memory(int threads);

/* Count all values, on any threads, then call nb_ranking_settle(). While that is false, do both again. */
void nb_ranking_count(nb_ranking *ranking, int worker, const float *values, size_t count);
bool nb_ranking_settle(nb_ranking *ranking);

/* Gives for each value the share of values below it, and half the share of those equal to it. */
void nb_ranking_apply(const nb_ranking *ranking, const float *values, size_t count, float *ranks);

#endif
