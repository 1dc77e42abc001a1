/* Vector fields for particles: Unity's .vf, which is binary and may also be scalar, and Unreal's .fga, which is text.
 * Both have x running fastest. Their three channels are four in memory, with an alpha of 1. */
#include "format/containers.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char magic[4];
    uint16_t side[3];
} vf_header;

enum { VECTOR_BYTES = 3 * sizeof(float), VOXEL_BYTES = 4 * sizeof(float), MOST_FGA_SIDE = 128, FGA_HEADER_NUMBERS = 9 };

static size_t voxels_in(const nb_texture *texture, nb_rows rows) {
    return (size_t)rows.count * texture->size.side[0];
}

/* In place. */
static void add_alpha(uint8_t *voxels, size_t count) {
    static const float one = 1;
    while (count-- > 0)
        memcpy((uint8_t *)memmove(voxels + count * VOXEL_BYTES, voxels + count * VECTOR_BYTES, VECTOR_BYTES) +
                   VECTOR_BYTES,
               &one, sizeof one);
}

static void describe(nb_decoder *decoder, nb_extent size, bool is_vector) {
    decoder->texture = (nb_texture){.format.voxel = {NB_FLOAT32, is_vector ? 4 : 1}, .size = size, .levels = 1};
    decoder->label.content = is_vector ? NB_HOLDS_VECTOR : NB_HOLDS_DATA;
}

static bool read_vectors(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error) {
    size_t count = voxels_in(&decoder->texture, rows);
    uint64_t offset = sizeof(vf_header) + (uint64_t)rows.first * decoder->texture.size.side[0] * VECTOR_BYTES;
    if (!nb_bytes_read(decoder->file, offset, bytes, count * VECTOR_BYTES, error))
        return false;
    add_alpha(bytes, count);
    return true;
}

bool nb_vf_read(nb_decoder *decoder, nb_error *error) {
    vf_header header;
    if (!nb_bytes_read(decoder->file, 0, &header, sizeof header, error))
        return false;
    bool is_vector = header.magic[3] == 'V';
    if (!is_vector && header.magic[3] != 'F')
        return nb_fail(error, NB_INVALID, "a .vf file starts with VF_F or VF_V");
    describe(decoder, (nb_extent){{header.side[0], header.side[1], header.side[2]}}, is_vector);
    decoder->texture.offsets[0] = sizeof header;
    decoder->read = is_vector ? read_vectors : NULL;
    uint64_t length = nb_extent_voxels(decoder->texture.size) * (is_vector ? VECTOR_BYTES : sizeof(float));
    return nb_extent_check(decoder->texture.size, error) && nb_check_level_in_file(decoder, 0, length, error) &&
           nb_check_file_end(decoder, sizeof header + length, error);
}

static bool write_vectors(nb_encoder *encoder, nb_rows rows, const uint8_t *bytes, nb_error *error) {
    size_t width = encoder->plan.texture.size.side[0];
    bool going = true;
    for (size_t y = 0; going && y < rows.count; y++) {
        nb_copy_rows(encoder->state, VECTOR_BYTES, bytes + y * width * VOXEL_BYTES, VOXEL_BYTES, VECTOR_BYTES, width);
        going = nb_bytes_append(encoder->file, encoder->state, width * VECTOR_BYTES, error);
    }
    return going;
}

static bool start_vf(nb_encoder *encoder, nb_error *error) {
    nb_texture *texture = &encoder->plan.texture;
    const uint32_t *side = texture->size.side;
    bool is_vector = texture->format.voxel.channels > 1;
    vf_header header = {{'V', 'F', '_', is_vector ? 'V' : 'F'},
                        {(uint16_t)side[0], (uint16_t)side[1], (uint16_t)side[2]}};
    nb_place_levels(texture, sizeof header, 0);
    encoder->write = is_vector ? write_vectors : encoder->write;
    encoder->state = nb_arena_allocate(&encoder->memory, side[0], VECTOR_BYTES, error);
    return encoder->state && nb_bytes_append(encoder->file, &header, sizeof header, error);
}

const nb_container nb_vf = {.extension = ".vf", .is_field = true, .start = start_vf};

static bool check_fga_size(nb_extent size, nb_error *error) {
    return NB_MAX(NB_MAX(size.side[0], size.side[1]), size.side[2]) <= MOST_FGA_SIDE ||
           nb_fail(error, NB_INVALID, "Unreal refuses an .fga of over %d on a side, and this is %ux%ux%u",
                   MOST_FGA_SIDE, size.side[0], size.side[1], size.side[2]);
}

/* `done` counts the numbers of the file, for the error. */
static bool parse_numbers(const char **text, size_t *done, float *numbers, size_t count, nb_error *error) {
    for (size_t i = 0; i < count; i++, ++*done) {
        char *end;
        numbers[i] = (float)strtod(*text, &end);
        if (end == *text || !isfinite(numbers[i]) || (*end && *end != ',' && !isspace((unsigned char)*end)))
            return nb_fail(error, NB_INVALID, "number %zu is %s", *done + 1,
                           **text ? "not a finite number" : "missing: the file is cut short");
        *text = end + strspn(end, ", \t\r\n");
    }
    return true;
}

static bool read_parsed(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error) {
    (void)error;
    size_t count = voxels_in(&decoder->texture, rows),
           first = voxels_in(&decoder->texture, (nb_rows){.count = rows.first});
    add_alpha(memcpy(bytes, (const uint8_t *)decoder->state + first * VECTOR_BYTES, count * VECTOR_BYTES), count);
    return true;
}

static bool parse_fga(nb_decoder *decoder, const char *text, size_t size, nb_error *error) {
    const char *end = text + size;
    float header[FGA_HEADER_NUMBERS];
    size_t done = 0;
    text += nb_bom_length(text, size);
    if (!parse_numbers(&text, &done, header, NB_COUNT(header), error))
        return false;
    nb_extent sides;
    for (int axis = 0; axis < 3; axis++)
        sides.side[axis] = (uint32_t)NB_MIN(NB_MAX(header[axis], 0), (float)NB_MAX_SIDE);
    describe(decoder, sides, true);
    size_t count = 3 * (size_t)nb_extent_voxels(sides);
    if (!nb_extent_check(sides, error) || !check_fga_size(sides, error) ||
        !(decoder->state = nb_arena_allocate(&decoder->memory, NB_MIN(count, size), sizeof(float), error)))
        return false;
    decoder->read = read_parsed;
    return parse_numbers(&text, &done, decoder->state, NB_MIN(count, size), error) &&
           (text == end ||
            nb_fail(error, NB_INVALID, "the file goes on after the %zu numbers that its header counts", done));
}

bool nb_fga_read(nb_decoder *decoder, nb_error *error) {
    size_t size;
    char *text = nb_file_load_text(decoder->files, decoder->path, 256 * NB_MIB, &size, error);
    bool parsed = text && parse_fga(decoder, text, size, error);
    free(text);
    return parsed;
}

static bool check_fga(const nb_plan *plan, nb_error *error) {
    return (plan->info.channels > 1 ||
            nb_fail(error, NB_INVALID,
                    "an .fga holds vectors, and this volume has one channel; add \"vector\": \"curl\"")) &&
           check_fga_size(plan->info.size, error);
}

static bool append_text(nb_encoder *encoder, nb_text *text, nb_error *error) {
    bool appended = nb_text_check(text, error) && nb_bytes_append(encoder->file, text->bytes, text->length, error);
    nb_text_free(text);
    return appended;
}

/* Nine digits tell any two floats apart. */
static bool print_vectors(nb_encoder *encoder, nb_rows rows, const uint8_t *bytes, nb_error *error) {
    nb_text text = {0};
    for (size_t i = 0; i < voxels_in(&encoder->plan.texture, rows); i++) {
        float vector[3];
        memcpy(vector, bytes + i * VOXEL_BYTES, sizeof vector);
        nb_text_printf(&text, "%.9g,%.9g,%.9g,\n", (double)vector[0], (double)vector[1], (double)vector[2]);
    }
    return append_text(encoder, &text, error);
}

/* The bounds are a cube of one metre about the origin. */
static bool start_fga(nb_encoder *encoder, nb_error *error) {
    const uint32_t *side = encoder->plan.texture.size.side;
    nb_text text = {0};
    nb_text_printf(&text, "%u,%u,%u,\n-50,-50,-50,\n50,50,50,\n", side[0], side[1], side[2]);
    encoder->write = print_vectors;
    return append_text(encoder, &text, error);
}

const nb_container nb_fga = {.extension = ".fga", .is_field = true, .check = check_fga, .start = start_fga};
