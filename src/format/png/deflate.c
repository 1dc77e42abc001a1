/* libdeflate packs noise faster and smaller than zlib, but it ends the stream after every call. So it is given segments
 * that come out as one block, whose first bit is the flag that ends the stream. That flag is cleared, and an empty
 * stored block pads the segment to a whole byte. A segment whose last bit cannot be found is stored instead. That
 * happens to those that do not compress and to very short ones, so the segments of a piece are made equally long. */
#include "format/png/deflate.h"

#include "base/checked.h"
#include "format/png/block_end.h"
#include "format/png/chunks.h"
#include "format/png/literals.h"

#include <assert.h>
#include <libdeflate.h>
#include <string.h>

enum { LEVEL = 1, SEGMENT_BYTES = 1 << 15, FINAL_FLAG = 1, BLOCK_HEAD_BITS = 3 };

typedef struct {
    struct libdeflate_compressor *compressor;
    uint8_t *next, *end;
    enum { NOTHING_YET, REPEATS, NO_REPEATS } found;
} packer;

static void append(packer *self, const void *bytes, size_t count) {
    memcpy(self->next, bytes, count);
    self->next += count;
}

/* A stored block starts with three zero bits, and goes on with its length at the next byte. Those bits may fit in the
 * zeros that fill the last byte of the block before. */
static void store(packer *self, int spare_bits, const uint8_t *bytes, size_t count) {
    const uint8_t lengths[] = {(uint8_t)count, (uint8_t)(count >> 8), (uint8_t)~count, (uint8_t)(~count >> 8)};
    append(self, "", spare_bits < BLOCK_HEAD_BITS);
    append(self, lengths, sizeof lengths);
    append(self, bytes, count);
}

/* Returns how many of the bytes it has taken. */
static size_t pack_segment(packer *self, const uint8_t *bytes, size_t size, bool ends_stream) {
    uint8_t *block = self->next;
    for (size_t count = (size_t)nb_divide_up(size, nb_divide_up(size, SEGMENT_BYTES));; count /= 2) {
        self->next =
            block + libdeflate_deflate_compress(self->compressor, bytes, count, block, (size_t)(self->end - block));
        assert(self->next > block);
        if (ends_stream && count == size)
            return count;
        if (!(*block & FINAL_FLAG))
            continue;
        *block ^= FINAL_FLAG;
        int spare_bits = nb_deflate_spare_bits(block, (size_t)(self->next - block));
        if (spare_bits < 0)
            self->next = block;
        store(self, spare_bits, bytes, spare_bits < 0 ? count : 0);
        return count;
    }
}

/* Literals alone are taken for as long as they do about as well as libdeflate, from a piece's first segment on. */
static size_t pack(packer *self, const uint8_t *bytes, size_t size, bool ends_stream) {
    if (self->found == REPEATS)
        return pack_segment(self, bytes, size, ends_stream);
    size_t count = (size_t)nb_divide_up(size, nb_divide_up(size, SEGMENT_BYTES));
    nb_literal_code code = nb_find_literal_code(bytes, count);
    size_t length = (size_t)nb_divide_up(code.bits, 8);
    bool is_rough = length > count / 5 && length + sizeof(uint64_t) < count;
    if (self->found == NO_REPEATS && is_rough) {
        nb_write_literals(&code, bytes, count, self->next);
        *self->next |= ends_stream && count == size ? FINAL_FLAG : 0;
        self->next += length;
        if (!ends_stream || count < size)
            store(self, (int)(8 * length - code.bits), bytes, 0);
        return count;
    }
    const uint8_t *start = self->next;
    size_t taken = pack_segment(self, bytes, size, ends_stream);
    self->found = is_rough && length * 100 < (size_t)(self->next - start) * 108 ? NO_REPEATS : REPEATS;
    return taken;
}

void nb_png_deflate(nb_png_piece *piece) {
    static const char zlib_header[] = "\x78\x01";
    packer self = {libdeflate_alloc_compressor(LEVEL), piece->packed, piece->packed + nb_png_packed_room(piece->size),
                   NOTHING_YET};
    piece->packed_size = 0;
    if (self.compressor) {
        append(&self, zlib_header, piece->is_first ? sizeof zlib_header - 1 : 0);
        for (size_t done = 0; done < piece->size;)
            done += pack(&self, piece->lines + done, piece->size - done, piece->is_last);
        nb_put32_big(self.next, piece->checksum);
        piece->packed_size = (size_t)(self.next - piece->packed) + (piece->is_last ? sizeof piece->checksum : 0);
    }
    libdeflate_free_compressor(self.compressor);
}
