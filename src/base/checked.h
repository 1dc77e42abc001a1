/* Arithmetic on sizes. Results stick at UINT64_MAX, which fails every limit and every allocation. */
#ifndef NB_BASE_CHECKED_H
#define NB_BASE_CHECKED_H

#include <stdint.h>

#define NB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define NB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define NB_MAX(a, b) ((a) > (b) ? (a) : (b))
#define NB_MIB ((uint64_t)1 << 20)

static inline uint64_t nb_add(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static inline uint64_t nb_multiply(uint64_t a, uint64_t b) {
    return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

static inline uint64_t nb_divide_up(uint64_t a, uint64_t b) {
    return a / b + (a % b != 0);
}

static inline uint64_t nb_round_up(uint64_t a, uint64_t multiple) {
    return nb_multiply(nb_divide_up(a, multiple), multiple);
}

#endif
