/* A walk over a PNG's chunks before libpng sees it. So a cut file is refused before any allocation, and our label is
 * found even where an editor has moved it behind the pixels. */
#include "format/png/chunks.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <string.h>

enum { MOST_PALETTE_BYTES = 3 * 256 };

typedef struct {
    uint64_t offset;
    uint32_t size;
    char type[5];
} chunk;

/* `data` has room for MOST_PALETTE_BYTES, which is the most that any chunk of interest has, and a 0. */
static bool read_chunk(nb_byte_reader *file, const chunk *at, uint8_t *data, nb_error *error) {
    uint8_t crc[4];
    if (!nb_bytes_read(file, at->offset + NB_CHUNK_HEAD_BYTES, data, at->size, error) ||
        !nb_bytes_read(file, at->offset + NB_CHUNK_HEAD_BYTES + at->size, crc, sizeof crc, error))
        return false;
    data[at->size] = 0;
    return libdeflate_crc32(libdeflate_crc32(0, at->type, 4), data, at->size) == nb_get32_big(crc) ||
           nb_fail(error, NB_INVALID, "the PNG is damaged: %s: CRC error", at->type);
}

/* A picture can be read without its label, so a damaged one counts as none. */
static nb_label parse_label(const char *text) {
    nb_label label;
    nb_error error;
    bool is_whole = nb_label_parse(text, &label, &error) && nb_extent_check(label.size, &error) && label.layout &&
                    label.format.channels && !nb_sample_is_float(label.format.type);
    return is_whole ? label : (nb_label){0};
}

static void note_chunk(const chunk *at, const uint8_t *data, nb_png_info *info) {
    if (strcmp(at->type, "IHDR") == 0 && at->size == NB_PNG_HEADER_BYTES && at->offset == NB_PNG_MAGIC_BYTES) {
        info->width = nb_get32_big(data);
        info->height = nb_get32_big(data + 4);
        info->bits = data[8];
        info->color_type = data[9];
        info->is_interlaced = data[12] != 0;
    } else if (strcmp(at->type, "PLTE") == 0) {
        info->has_grey_palette = true;
        for (size_t i = 0; i + 2 < at->size; i += 3)
            info->has_grey_palette &= data[i] == data[i + 1] && data[i] == data[i + 2];
    } else if (strcmp(at->type, "tEXt") == 0 && at->size > sizeof NB_LABEL_KEY &&
               strcmp((const char *)data, NB_LABEL_KEY) == 0) {
        info->label = parse_label((const char *)data + sizeof NB_LABEL_KEY);
    }
}

static bool visit_chunk(nb_byte_reader *file, const chunk *at, nb_png_info *info, nb_error *error) {
    info->data_bytes += strcmp(at->type, "IDAT") == 0 ? at->size : 0;
    info->is_srgb |= strcmp(at->type, "sRGB") == 0;
    info->has_transparency |= strcmp(at->type, "tRNS") == 0;
    bool is_wanted = strcmp(at->type, "IHDR") == 0 || strcmp(at->type, "PLTE") == 0 || strcmp(at->type, "tEXt") == 0;
    if (!is_wanted || at->size > MOST_PALETTE_BYTES)
        return true;
    uint8_t data[MOST_PALETTE_BYTES + 1];
    if (!read_chunk(file, at, data, error))
        return false;
    note_chunk(at, data, info);
    return true;
}

static bool check_size(const nb_png_info *info, nb_error *error) {
    static const uint8_t samples[] = {
        [NB_PNG_GREY] = 1, [NB_PNG_RGB] = 3, [NB_PNG_PALETTE] = 1, [NB_PNG_GREY_ALPHA] = 2, [NB_PNG_RGBA] = 4};
    uint64_t bits = info->color_type <= NB_PNG_RGBA ? (uint64_t)info->bits * samples[info->color_type] : 0;
    if (info->width == 0 || info->height == 0 || bits == 0)
        return nb_fail(error, NB_INVALID, "the PNG is damaged: it does not start with a valid IHDR chunk");
    uint64_t bytes = nb_multiply(info->width * bits, info->height) / 8;
    return bytes <= nb_multiply(info->data_bytes, NB_MOST_DEFLATE_RATIO) ||
           nb_fail(error, NB_INVALID, "the header claims %ux%u pixels, more than %" PRIu64 " bytes can unpack to",
                   info->width, info->height, info->data_bytes);
}

bool nb_png_scan(nb_byte_reader *file, nb_png_info *info, nb_error *error) {
    *info = (nb_png_info){0};
    for (chunk at = {.offset = NB_PNG_MAGIC_BYTES}; strcmp(at.type, "IEND") != 0;) {
        uint8_t head[NB_CHUNK_HEAD_BYTES];
        if (!nb_bytes_read(file, at.offset, head, sizeof head, error))
            return false;
        at.size = nb_get32_big(head);
        memcpy(at.type, head + 4, 4);
        uint64_t end = at.offset + NB_CHUNK_FRAME_BYTES + at.size;
        if (end > file->size)
            return nb_fail(error, NB_INVALID,
                           "the file is cut short: a chunk should end at byte %" PRIu64 ", but there are only %" PRIu64,
                           end, file->size);
        if (strspn(at.type, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") != 4)
            return nb_fail(error, NB_INVALID, "the PNG is damaged: there is no chunk at byte %" PRIu64, at.offset);
        if (!visit_chunk(file, &at, info, error))
            return false;
        at.offset = end;
    }
    return check_size(info, error);
}
