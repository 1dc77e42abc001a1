/* Writing PNG. The rows gather in a batch of pieces, which are compressed side by side and become one IDAT chunk each.
 * Where the pieces end depends on the image alone. The Up filter on every row and the fastest compression give smaller
 * files of smooth noise than the usual search for each row's best filter. */
#include "format/png/chunks.h"
#include "format/png/deflate.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* Many readers count an image's bytes in 31 bits. */
#define MOST_IMAGE_BYTES 2000000000
enum { FILTER_UP = 2, PIECE_BYTES = 1 << 18, BATCH_BYTES = 8 << 20, MOST_PIECES = 32, PIECES_PER_WORKER = 6 };

typedef struct {
    uint32_t piece_lines;
    size_t most_pieces, count; /* in a batch, and those that are full */
    nb_png_piece pieces[MOST_PIECES];
    uint8_t *buffers;     /* holds the pieces' bytes and the two rows */
    uint8_t *row, *above; /* unfiltered */
    uint32_t checksum, images_written;
    nb_byte_writer *file; /* of the image that is being written */
} png_writer;

/* PNG has no colour of two channels, so RG becomes RGB. */
static size_t pixel_bytes(nb_voxel_format format) {
    return nb_sample_bytes(format.type) * (size_t)(format.channels == 2 ? 3 : format.channels);
}

/* A scanline starts with the number of its filter. */
static uint64_t line_bytes(const nb_texture *image) {
    return 1 + (uint64_t)image->size.side[0] * pixel_bytes(image->format.voxel);
}

static uint64_t image_bytes(const nb_plan *plan) {
    return line_bytes(&plan->texture) * plan->texture.size.side[1];
}

static bool check(const nb_plan *plan, nb_error *error) {
    return image_bytes(plan) <= MOST_IMAGE_BYTES ||
           nb_fail(error, NB_INVALID,
                   "the image would take %" PRIu64 " MiB, over the limit of %" PRIu64
                   " for one PNG; write .ktx2, or the layout \"slices\"",
                   image_bytes(plan) / NB_MIB, MOST_IMAGE_BYTES / NB_MIB);
}

static uint32_t piece_lines(const nb_plan *plan) {
    return (uint32_t)NB_MIN(nb_divide_up(PIECE_BYTES, line_bytes(&plan->texture)), plan->texture.size.side[1]);
}

static size_t piece_bytes(const nb_plan *plan) {
    return (size_t)(piece_lines(plan) * line_bytes(&plan->texture));
}

static size_t pieces_in_batch(const nb_plan *plan, int workers) {
    const uint32_t *side = plan->texture.size.side;
    uint64_t all = nb_divide_up(side[1], piece_lines(plan)) * side[2];
    uint64_t wanted = NB_MIN((uint64_t)workers * PIECES_PER_WORKER, MOST_PIECES);
    return (size_t)NB_MIN(NB_MIN(all, wanted), nb_divide_up(BATCH_BYTES, piece_bytes(plan)));
}

static uint64_t buffer_bytes(const nb_plan *plan, int workers) {
    return (uint64_t)pieces_in_batch(plan, workers) * (piece_bytes(plan) + nb_png_packed_room(piece_bytes(plan))) +
           2 * line_bytes(&plan->texture);
}

/* A compressor takes about a quarter of a MiB. */
static uint64_t memory(const nb_plan *plan, int workers) {
    return buffer_bytes(plan, workers) + NB_MIN(pieces_in_batch(plan, workers), (size_t)workers) * NB_MIB / 4;
}

static bool write_chunk(nb_byte_writer *file, const char *type, const void *data, size_t size, nb_error *error) {
    uint8_t head[NB_CHUNK_HEAD_BYTES], crc[4];
    nb_put32_big(head, (uint32_t)size);
    memcpy(head + 4, type, 4);
    nb_put32_big(crc, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    return nb_bytes_append(file, head, sizeof head, error) && nb_bytes_append(file, data, size, error) &&
           nb_bytes_append(file, crc, sizeof crc, error);
}

/* Linear data gets no gAMA chunk: browsers and importers would change the values to honour it. */
static bool write_head(const nb_plan *plan, nb_byte_writer *file, nb_error *error) {
    static const uint8_t color_types[] = {[1] = NB_PNG_GREY, [2] = NB_PNG_RGB, [4] = NB_PNG_RGBA}, perceptual = 0;
    nb_voxel_format format = plan->texture.format.voxel;
    uint8_t header[NB_PNG_HEADER_BYTES] = {[8] = (uint8_t)(8 * nb_sample_bytes(format.type)),
                                           color_types[format.channels]};
    nb_put32_big(header, plan->texture.size.side[0]);
    nb_put32_big(header + 4, plan->texture.size.side[1]);
    char label[sizeof NB_LABEL_KEY + NB_LABEL_BYTES] = NB_LABEL_KEY;
    size_t length = sizeof NB_LABEL_KEY + strlen(nb_label_format(plan->label, label + sizeof NB_LABEL_KEY));
    return nb_bytes_append(file, NB_PNG_MAGIC, NB_PNG_MAGIC_BYTES, error) &&
           write_chunk(file, "IHDR", header, sizeof header, error) &&
           (!nb_is_tagged_srgb(plan) || write_chunk(file, "sRGB", &perceptual, 1, error)) &&
           write_chunk(file, "tEXt", label, length, error);
}

static bool start_image(nb_encoder *encoder, nb_error *error) {
    png_writer *self = encoder->state;
    self->file = encoder->file;
    if (!self->file) {
        char *path = nb_slice_path(encoder->plan.output, encoder->plan.info.size, self->images_written++, error);
        self->file = path ? encoder->destination->create(encoder->destination, path, false, error) : NULL;
        free(path);
    }
    return self->file && write_head(&encoder->plan, self->file, error);
}

static bool write_piece(nb_encoder *encoder, const nb_png_piece *piece, nb_error *error) {
    const png_writer *self = encoder->state;
    return (piece->packed_size > 0 || nb_fail(error, NB_SYSTEM, "out of memory")) &&
           (!piece->is_first || start_image(encoder, error)) &&
           write_chunk(self->file, "IDAT", piece->packed, piece->packed_size, error) &&
           (!piece->is_last || (write_chunk(self->file, "IEND", "", 0, error) && self->file->end(self->file, error)));
}

static void deflate_piece(void *pieces, size_t index, int worker) {
    (void)worker;
    nb_png_deflate((nb_png_piece *)pieces + index);
}

static bool write_batch(nb_encoder *encoder, nb_error *error) {
    png_writer *self = encoder->state;
    nb_host_run(encoder->host, self->count, deflate_piece, self->pieces);
    for (size_t i = 0; i < self->count; i++)
        if (!write_piece(encoder, &self->pieces[i], error))
            return false;
    self->count = 0;
    return true;
}

/* Samples of 16 bits are big-endian in PNG. */
static void copy_row(nb_voxel_format format, const uint8_t *restrict voxels, size_t count, uint8_t *restrict pixels) {
    size_t from = nb_voxel_bytes(format), to = pixel_bytes(format), swap = format.type == NB_UNORM16;
    if (from != to) {
        for (size_t x = 0; x < count; x++)
            for (size_t i = 0; i < to; i++)
                pixels[x * to + i] = i < from ? voxels[x * from + (i ^ swap)] : 0;
    } else if (swap) {
        for (size_t i = 0; i < count * from; i += 2) {
            pixels[i] = voxels[i + 1];
            pixels[i + 1] = voxels[i];
        }
    } else {
        memcpy(pixels, voxels, count * from);
    }
}

/* Leaves `row` in `above`. */
static void filter_row(const uint8_t *restrict row, uint8_t *restrict above, size_t size, uint8_t *restrict line) {
    line[0] = FILTER_UP;
    for (size_t i = 0; i < size; i++) {
        line[i + 1] = (uint8_t)(row[i] - above[i]);
        above[i] = row[i];
    }
}

static void add_row(png_writer *self, const nb_texture *image, uint32_t y, const uint8_t *voxels) {
    size_t line = (size_t)line_bytes(image), index = y % self->piece_lines;
    nb_png_piece *piece = &self->pieces[self->count];
    if (y == 0) {
        memset(self->above, 0, line);
        self->checksum = 1;
    }
    copy_row(image->format.voxel, voxels, image->size.side[0], self->row);
    filter_row(self->row, self->above, line - 1, piece->lines + index * line);
    piece->is_last = y + 1 == image->size.side[1];
    if (index + 1 < self->piece_lines && !piece->is_last)
        return;
    piece->is_first = y == index;
    piece->size = (index + 1) * line;
    piece->checksum = self->checksum = libdeflate_adler32(self->checksum, piece->lines, piece->size);
    self->count++;
}

static bool write_rows(nb_encoder *encoder, nb_rows rows, const uint8_t *bytes, nb_error *error) {
    png_writer *self = encoder->state;
    const nb_texture *image = &encoder->plan.texture;
    for (uint32_t y = rows.first; y < rows.first + rows.count; y++, bytes += nb_row_bytes(image, 0)) {
        add_row(self, image, y % image->size.side[1], bytes);
        if (self->count == self->most_pieces && !write_batch(encoder, error))
            return false;
    }
    return true;
}

static void destroy(void *state) {
    nb_host_free(((png_writer *)state)->buffers);
}

static bool start(nb_encoder *encoder, nb_error *error) {
    const nb_plan *plan = &encoder->plan;
    png_writer *self = encoder->state = nb_arena_allocate(&encoder->memory, 1, sizeof *self, error);
    if (!self)
        return false;
    encoder->write = write_rows;
    encoder->finish = write_batch;
    encoder->destroy = destroy;
    self->piece_lines = piece_lines(plan);
    self->most_pieces = pieces_in_batch(plan, encoder->host->workers);
    uint8_t *next = self->buffers =
        nb_host_allocate(encoder->host, buffer_bytes(plan, encoder->host->workers), 1, error);
    if (!next)
        return false;
    for (nb_png_piece *piece = self->pieces; piece < self->pieces + self->most_pieces; piece++) {
        *piece = (nb_png_piece){.lines = next, .packed = next + piece_bytes(plan)};
        next = piece->packed + nb_png_packed_room(piece_bytes(plan));
    }
    self->row = next;
    self->above = next + line_bytes(&plan->texture);
    return true;
}

const nb_container nb_png = {
    .extension = ".png",
    .options = NB_OPTION_MIPS | NB_OPTION_SRGB | NB_OPTION_SIDECAR,
    .is_image = true,
    .check = check,
    .memory = memory,
    .start = start,
};
