/* A deflate block of literals alone. Rough noise has no repeats worth finding, and this is several times as fast. */
#ifndef NB_FORMAT_PNG_LITERALS_H
#define NB_FORMAT_PNG_LITERALS_H

#include <stddef.h>
#include <stdint.h>

enum { NB_LITERAL_SYMBOLS = 257 };

typedef struct {
    uint8_t lengths[NB_LITERAL_SYMBOLS];
    size_t bits; /* of the whole block */
} nb_literal_code;

/* For 1 to 2^20 bytes. */
nb_literal_code nb_find_literal_code(const uint8_t *bytes, size_t count);
/* Writes a block that is not the last, with zeros to the end of its byte. It may touch 8 bytes more. */
void nb_write_literals(const nb_literal_code *code, const uint8_t *bytes, size_t count, uint8_t *block);

#endif
