/* Numbers in file headers, whatever the machine's byte order and the address's alignment. */
#ifndef NB_FORMAT_BYTES_H
#define NB_FORMAT_BYTES_H

#include <stddef.h>
#include <stdint.h>

static inline uint32_t nb_get32(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t nb_get64(const uint8_t *at) {
    return nb_get32(at) | (uint64_t)nb_get32(at + 4) << 32;
}

static inline uint32_t nb_get32_big(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static inline void nb_get_words(const uint8_t *at, uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        words[i] = nb_get32(at + 4 * i);
}

/* These return the address after what they wrote. */

static inline uint8_t *nb_put32(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++)
        *at++ = (uint8_t)(value >> 8 * i);
    return at;
}

static inline uint8_t *nb_put64(uint8_t *at, uint64_t value) {
    return nb_put32(nb_put32(at, (uint32_t)value), (uint32_t)(value >> 32));
}

static inline uint8_t *nb_put32_big(uint8_t *at, uint32_t value) {
    for (int i = 3; i >= 0; i--)
        *at++ = (uint8_t)(value >> 8 * i);
    return at;
}

static inline uint8_t *nb_put_words(uint8_t *at, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        at = nb_put32(at, words[i]);
    return at;
}

#endif
