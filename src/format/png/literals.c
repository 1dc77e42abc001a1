/* RFC 1951, sections 3.2.2 and 3.2.7. The header gives each length in four bits. */
#include "format/png/literals.h"

#include "base/checked.h"

#include <stdlib.h>
#include <string.h>

/* Four of the longest codes fit into one word beside the bits that wait there. */
enum { END_SYMBOL = 256, LONGEST_CODE = 14, SYMBOL_BITS = 9, HEADER_BITS = 17 + 19 * 3 + (NB_LITERAL_SYMBOLS + 1) * 4 };

typedef struct {
    uint8_t *next;
    uint64_t waiting;
    unsigned count;
} bit_writer;

static int compare(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Huffman's method with two queues. Each leaf is a count above its symbol. Gives the longest length. */
static unsigned find_lengths(const uint32_t *leaves, int count, uint32_t least, uint8_t *lengths) {
    uint32_t weights[2 * NB_LITERAL_SYMBOLS] = {0};
    int parents[2 * NB_LITERAL_SYMBOLS] = {0}, leaf = 0, inner = count;
    uint8_t depths[2 * NB_LITERAL_SYMBOLS] = {0};
    for (int i = 0; i < count; i++)
        weights[i] = NB_MAX(leaves[i] >> SYMBOL_BITS, least);
    for (int node = count; node < 2 * count - 1; node++) {
        for (int i = 0; i < 2; i++) {
            int child = leaf < count && (inner == node || weights[leaf] <= weights[inner]) ? leaf++ : inner++;
            weights[node] += weights[child];
            parents[child] = node;
        }
    }
    for (int node = 2 * count - 3; node >= 0; node--)
        depths[node] = (uint8_t)(depths[parents[node]] + 1);
    for (int i = 0; i < count; i++)
        lengths[leaves[i] % (1 << SYMBOL_BITS)] = depths[i];
    return depths[0];
}

nb_literal_code nb_find_literal_code(const uint8_t *bytes, size_t count) {
    uint32_t tallies[4][NB_LITERAL_SYMBOLS] = {{[END_SYMBOL] = 1}}, leaves[NB_LITERAL_SYMBOLS];
    size_t at = 0;
    for (; at + 4 <= count; at += 4)
        tallies[0][bytes[at]]++, tallies[1][bytes[at + 1]]++, tallies[2][bytes[at + 2]]++, tallies[3][bytes[at + 3]]++;
    for (; at < count; at++)
        tallies[0][bytes[at]]++;
    int used = 0;
    for (uint32_t symbol = 0; symbol < NB_LITERAL_SYMBOLS; symbol++) {
        uint32_t tally = tallies[0][symbol] + tallies[1][symbol] + tallies[2][symbol] + tallies[3][symbol];
        leaves[used] = tally << SYMBOL_BITS | symbol;
        used += tally > 0;
    }
    qsort(leaves, (size_t)used, sizeof *leaves, compare);
    nb_literal_code code = {.bits = HEADER_BITS};
    for (uint32_t least = 1; find_lengths(leaves, used, least, code.lengths) > LONGEST_CODE;)
        least *= 4;
    for (int i = 0; i < used; i++)
        code.bits += (size_t)(leaves[i] >> SYMBOL_BITS) * code.lengths[leaves[i] % (1 << SYMBOL_BITS)];
    return code;
}

static inline void add(bit_writer *self, uint64_t bits, unsigned count) {
    self->waiting |= bits << self->count;
    self->count += count;
    memcpy(self->next, &self->waiting, sizeof self->waiting);
    self->next += self->count / 8;
    self->waiting >>= self->count & ~7u;
    self->count %= 8;
}

static uint16_t reversed(unsigned bits, unsigned count) {
    unsigned result = 0;
    for (; count > 0; count--, bits >>= 1)
        result = result << 1 | (bits & 1);
    return (uint16_t)result;
}

void nb_write_literals(const nb_literal_code *code, const uint8_t *bytes, size_t count, uint8_t *block) {
    const uint8_t *lengths = code->lengths;
    uint16_t codes[NB_LITERAL_SYMBOLS] = {0};
    for (unsigned length = 1, next = 0; length <= LONGEST_CODE; length++, next *= 2)
        for (int symbol = 0; symbol < NB_LITERAL_SYMBOLS; symbol++)
            if (lengths[symbol] == length)
                codes[symbol] = reversed(next++, length);

    bit_writer out = {.next = block};
    add(&out, 2 << 1 | 15 << 13, 17); /* a dynamic block of 257 symbols, 1 distance and 19 lengths of lengths */
    for (int i = 0; i < 19; i++)
        add(&out, i < 3 ? 0 : 4, 3);
    for (int symbol = 0; symbol <= NB_LITERAL_SYMBOLS; symbol++)
        add(&out, symbol < NB_LITERAL_SYMBOLS ? reversed(lengths[symbol], 4) : 0, 4);
    size_t at = 0;
    for (; at + 4 <= count; at += 4) {
        uint8_t a = bytes[at], b = bytes[at + 1], c = bytes[at + 2], d = bytes[at + 3];
        uint64_t first = codes[a] | (uint64_t)codes[b] << lengths[a],
                 second = codes[c] | (uint64_t)codes[d] << lengths[c];
        unsigned half = (unsigned)lengths[a] + lengths[b];
        add(&out, first | second << half, half + lengths[c] + lengths[d]);
    }
    for (; at < count; at++)
        add(&out, codes[bytes[at]], lengths[bytes[at]]);
    add(&out, codes[END_SYMBOL], lengths[END_SYMBOL]);
}
