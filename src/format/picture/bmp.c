/* BMP has six headers, and stb_image misreads some of them and knows no run lengths. So each file is rewritten in
 * memory with the header of version 4, a full palette and plain rows. */
#include "format/picture/picture.h"

#include <string.h>

enum { AT_FILE_SIZE = 2, AT_DATA_OFFSET = 10, AT_HEADER = 14, AT_MASKS = 54 };
enum { OS2_BYTES = 12, V1_BYTES = 40, V2_BYTES = 52, V3_BYTES = 56, V4_BYTES = 108, V5_BYTES = 124 };
enum { PLAIN, RUNS_OF_8, RUNS_OF_4, MASKED, MASKED_WITH_ALPHA = 6 };
enum { PALETTE_ENTRIES = 256, ENTRY_BYTES = 4, LONGEST_RUN = 255 };

/* How the header of every version from 1 on starts. */
typedef struct {
    uint32_t size, width;
    int32_t height; /* negative if the top row comes first */
    uint16_t planes, bits;
    uint32_t compression, data_bytes, resolution[2], colours, important_colours, masks[4];
} bmp_header;

static bool has_runs(const bmp_header *header) {
    return header->compression == RUNS_OF_8 || header->compression == RUNS_OF_4;
}

static uint64_t row_bytes(const bmp_header *header) {
    return nb_divide_up((uint64_t)header->width * header->bits, 32) * 4;
}

static bool is_supported(const bmp_header *header) {
    unsigned bits = header->bits;
    switch (header->compression) {
    case PLAIN:
        return bits == 1 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    case RUNS_OF_8:
        return bits == 8;
    case RUNS_OF_4:
        return bits == 4;
    case MASKED:
    case MASKED_WITH_ALPHA:
        return bits == 16 || bits == 32;
    default:
        return false;
    }
}

/* Gives `size` with the masks that may follow the header. */
static bool parse_header(const nb_picture *file, bmp_header *header, nb_error *error) {
    uint32_t size = nb_picture_number(file, AT_HEADER, 4);
    if (!nb_picture_holds(file, (uint64_t)AT_HEADER + NB_MAX(NB_MIN(size, V1_BYTES), OS2_BYTES), error))
        return false;
    if (size == OS2_BYTES) {
        *header = (bmp_header){.size = size,
                               .width = nb_picture_number(file, AT_HEADER + 4, 2),
                               .height = (int32_t)nb_picture_number(file, AT_HEADER + 6, 2),
                               .bits = (uint16_t)nb_picture_number(file, AT_HEADER + 10, 2)};
    } else if (size == V1_BYTES || size == V2_BYTES || size == V3_BYTES || size == V4_BYTES || size == V5_BYTES) {
        *header = (bmp_header){0};
        memcpy(header, file->bytes + AT_HEADER, V1_BYTES);
    } else {
        return nb_fail(error, NB_INVALID, "a BMP with a header of %u bytes is not supported", size);
    }
    if (!is_supported(header))
        return nb_fail(error, NB_INVALID, "a BMP with %u bits a pixel and compression %u is not supported",
                       (unsigned)header->bits, header->compression);
    if (header->compression >= MASKED) {
        header->size = NB_MAX(size, (uint32_t)(header->compression == MASKED ? V2_BYTES : V3_BYTES));
        header->compression = MASKED;
        for (uint32_t i = 0; i < 4 && V1_BYTES + 4 * i < header->size; i++)
            header->masks[i] = nb_picture_number(file, AT_MASKS + 4 * i, 4);
    }
    return true;
}

/* Tools get either of the two lengths wrong, and Photoshop adds two bytes to both. A row has at least four. */
static bool check_length(const nb_picture *file, const bmp_header *header, uint32_t start, nb_error *error) {
    uint64_t needed = row_bytes(header) * file->height;
    if (!nb_picture_holds(file, start + needed, error))
        return false;
    return file->size - start - needed < 4 || (header->data_bytes >= needed && header->data_bytes - needed < 4) ||
           nb_fail(error, NB_INVALID, "the header is damaged: %ux%u pixels of %u bits do not take %zu bytes",
                   file->width, file->height, (unsigned)header->bits, file->size - start);
}

/* Expands runs to one byte a pixel. ImageMagick also encodes the padding of each row. */
static bool expand_runs(const nb_picture *file, uint64_t at, unsigned bits, uint8_t *rows, nb_error *error) {
    enum { END_OF_ROW, END_OF_IMAGE, MOVE };
    uint64_t x = 0, y = 0, stride = nb_round_up(file->width, 4);
    while (nb_picture_holds(file, at + 2, error)) {
        unsigned count = file->bytes[at], code = file->bytes[at + 1];
        bool is_run = count > 0;
        at += 2;
        if (!is_run && code == END_OF_IMAGE)
            return y + (x > 0) >= file->height ||
                   nb_fail(error, NB_INVALID, "the BMP has fewer rows than the %u that its header claims",
                           file->height);
        if (!is_run && code == END_OF_ROW) {
            x = 0;
            y++;
        } else if (!is_run && code == MOVE) {
            x += nb_picture_number(file, at, 1);
            y += nb_picture_number(file, at + 1, 1);
            at += 2;
        } else {
            count = is_run ? count : code;
            if (y >= file->height || x + count > stride)
                return nb_fail(error, NB_INVALID, "the BMP has more than the %ux%u pixels that its header claims",
                               file->width, file->height);
            for (unsigned i = 0; i < count; i++) {
                unsigned byte = is_run ? code : nb_picture_number(file, at + i * bits / 8, 1);
                rows[y * stride + x++] = (uint8_t)(bits == 8 ? byte : i % 2 ? byte & 15 : byte >> 4);
            }
            at += is_run ? 0 : nb_divide_up(count * bits, 16) * 2;
        }
    }
    return false;
}

/* Returns the number of entries. */
static size_t copy_palette(const nb_picture *file, const bmp_header *header, uint32_t start, uint8_t *palette) {
    size_t entry_bytes = header->size == OS2_BYTES ? 3 : ENTRY_BYTES, first = AT_HEADER + header->size;
    size_t count = NB_MIN((start - first) / entry_bytes, (size_t)1 << header->bits);
    count = header->colours ? NB_MIN(count, header->colours) : count;
    for (size_t i = 0; i < count; i++)
        memcpy(palette + i * ENTRY_BYTES, file->bytes + first + i * entry_bytes, 3);
    return count;
}

static bool rewrite(nb_picture *file, const bmp_header *header, uint32_t start, nb_arena *memory, nb_error *error) {
    bool has_palette = header->bits <= 8;
    bmp_header plain = *header;
    plain.size = V4_BYTES;
    plain.planes = 1;
    plain.bits = has_runs(header) ? 8 : header->bits;
    plain.compression = has_runs(header) ? PLAIN : header->compression;
    uint32_t plain_start = AT_HEADER + V4_BYTES + (has_palette ? PALETTE_ENTRIES * ENTRY_BYTES : 0);
    uint64_t size = plain_start + row_bytes(&plain) * file->height;
    if (size > INT32_MAX)
        return nb_fail(error, NB_INVALID, "a BMP must have under 2 GiB of pixels; save it as a PNG");
    uint8_t *bytes = nb_arena_allocate(memory, size, 1, error);
    if (!bytes)
        return false;
    memcpy(bytes, file->bytes, AT_HEADER);
    memcpy(bytes + AT_DATA_OFFSET, &plain_start, sizeof plain_start);
    memcpy(bytes + AT_HEADER, &plain, sizeof plain);

    uint8_t *palette = bytes + AT_HEADER + V4_BYTES;
    size_t colours = has_palette ? copy_palette(file, header, start, palette) : 0;
    if (has_palette && colours == 0)
        return nb_fail(error, NB_INVALID, "the BMP is damaged: it has no palette");
    bool has_alpha = header->compression == MASKED ? header->masks[3] != 0 : header->bits == 32;
    file->channels = has_alpha ? 4 : has_palette && nb_palette_is_grey(palette, colours, ENTRY_BYTES) ? 1 : 3;

    if (!has_runs(header))
        memcpy(bytes + plain_start, file->bytes + start, (size_t)size - plain_start);
    else if (!expand_runs(file, start, header->bits, bytes + plain_start, error))
        return false;
    file->bytes = bytes;
    file->size = (size_t)size;
    return true;
}

/* A transfer as text puts a CR before each LF, so the file grows by just that many bytes. */
static bool has_gained_returns(const nb_picture *file) {
    size_t count = 0;
    for (size_t i = 1; i < file->size; i++) {
        if (file->bytes[i] == '\n' && file->bytes[i - 1] != '\r')
            return false;
        count += file->bytes[i] == '\n';
    }
    return count > 0 && file->size - count == nb_picture_number(file, AT_FILE_SIZE, 4);
}

bool nb_bmp_check(nb_picture *picture, nb_arena *memory, nb_error *error) {
    bmp_header header;
    if (has_gained_returns(picture))
        return nb_fail(error, NB_INVALID, "the BMP is damaged: its line ends were converted, as if it were text");
    if (!parse_header(picture, &header, error))
        return false;
    picture->width = header.width;
    picture->height = header.height < 0 ? 0 - (uint32_t)header.height : (uint32_t)header.height;
    uint32_t start = nb_picture_number(picture, AT_DATA_OFFSET, 4);
    if (!nb_picture_check_size(picture, error) ||
        !nb_picture_holds(picture, NB_MAX(start, nb_picture_number(picture, AT_FILE_SIZE, 4)), error))
        return false;
    if (start < AT_HEADER + header.size)
        return nb_fail(error, NB_INVALID, "the BMP is damaged: its pixels start inside the header");
    return (has_runs(&header) ? nb_picture_check_ratio(picture, LONGEST_RUN, error)
                              : check_length(picture, &header, start, error)) &&
           rewrite(picture, &header, start, memory, error);
}
