#include "format/decoder.h"

#include "format/packed.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* Over 15 if it is no digit. */
static unsigned hex_value(uint8_t digit) {
    unsigned number = digit - (unsigned)'0', letter = (digit | 0x20u) - 'a';
    return number < 10 ? number : letter < 6 ? letter + 10 : 16;
}

static bool parse_row(const nb_texture *texture, const uint8_t *from, uint8_t *row, size_t size) {
    unsigned seen = 0;
    for (size_t i = 0; texture->is_hex && i < size; i++) {
        unsigned high = hex_value(from[2 * i]), low = hex_value(from[2 * i + 1]);
        row[i] = (uint8_t)(high << 4 | low);
        seen |= high | low;
    }
    if (texture->format.traits & NB_TRAIT_FILLER)
        nb_copy_rows(row, 3, from, 4, 3, size / 3);
    else if (!texture->is_hex)
        memcpy(row, from, size);
    return seen < 16;
}

/* For rows that follow each other in the file. The state is a buffer of rows. */
static bool read_adjacent(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error) {
    const nb_texture *texture = &decoder->texture;
    size_t size = nb_row_bytes(texture, rows.level), file_size = nb_file_row_bytes(texture, rows.level);
    uint64_t offset = nb_rows_offset(texture, rows);
    if (file_size == size)
        return nb_bytes_read(decoder->file, offset, bytes, rows.count * size, error);
    if (!decoder->state)
        decoder->state = nb_arena_allocate(&decoder->memory, NB_MIN(decoder->file->size, NB_LONGEST_ROW), 1, error);
    uint8_t *buffer = decoder->state;
    for (size_t first = 0, count; first < rows.count; first += count) {
        count = NB_MIN(rows.count - first, NB_LONGEST_ROW / file_size);
        if (!buffer || !nb_bytes_read(decoder->file, offset + first * file_size, buffer, count * file_size, error))
            return false;
        for (size_t i = 0; i < count; i++)
            if (!parse_row(texture, buffer + i * file_size, bytes + (first + i) * size, size))
                return nb_fail(error, NB_INVALID, "the voxels after byte %" PRIu64 " are not all hex digits",
                               offset + (first + i) * file_size);
    }
    return true;
}

static bool read_in_place(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error) {
    while (rows.count > 0) {
        uint32_t count = nb_rows_together(&decoder->texture, rows);
        if (!read_adjacent(decoder, (nb_rows){rows.level, rows.first, count}, bytes, error))
            return false;
        bytes += count * nb_row_bytes(&decoder->texture, rows.level);
        rows = (nb_rows){rows.level, rows.first + count, rows.count - count};
    }
    return true;
}

/* From a level's first byte to its last, with any other levels that lie between its layers. */
static uint64_t level_span(const nb_texture *texture, int level) {
    nb_rows last = {level, nb_row_count(texture, level) - 1, 1};
    return nb_rows_offset(texture, last) - texture->offsets[level] + nb_file_row_bytes(texture, level);
}

/* Image editors tag all that they save as sRGB, so in another tool's picture the user's word counts for more. */
static nb_content_type content_of(const nb_decoder *decoder, bool is_texture) {
    nb_texture_format format = decoder->texture.format;
    bool is_tagged = format.traits & NB_TRAIT_SRGB, is_trusted = is_texture || decoder->label.layout;
    nb_content_type content = decoder->label.content                                ? decoder->label.content
                              : is_tagged && (is_trusted || !decoder->hint.content) ? NB_HOLDS_COLOR
                                                                                    : decoder->hint.content;
    return content == NB_HOLDS_COLOR || format.voxel.channels > 1 ? content : NB_HOLDS_DATA;
}

static void describe(nb_decoder *decoder, bool is_texture) {
    const nb_texture *texture = &decoder->texture;
    const nb_label *label = &decoder->label;
    nb_reader_info *about = &decoder->about;
    nb_volume_spec *info = &about->info;
    info->size = about->columns ? info->size : texture->size;
    info->format = nb_unpacked_format(texture->format);
    info->channels = info->format.channels;
    info->content = content_of(decoder, is_texture);
    if (info->content == NB_HOLDS_COLOR)
        info->is_decoded = label->is_linear || (is_texture && info->format.type != NB_UNORM8);
    else
        info->is_decoded = nb_is_direction(info) && nb_sample_is_float(info->format.type);
    info->motion_scale = label->motion_scale;
    info->is_premultiplied = (texture->is_premultiplied || label->is_premultiplied) && info->channels == 4;
    if (!about->is_turned_back && (texture->y_goes_up || label->y_goes_up || label->rows_go_up))
        info->rows = NB_ROWS_UP;
    for (int axis = 0; label->untiled && axis < 3; axis++) {
        info->tile[axis] = info->tile_is_guessed[axis] ? !(label->untiled >> axis & 1) : info->tile[axis];
        info->tile_is_guessed[axis] = false;
    }
    about->has_kind = is_texture && !about->grid[0] && (!about->columns || label->size.side[0]);
    about->kind = about->has_kind ? texture->kind : info->size.side[2] == 1 ? NB_TEXTURE_2D : NB_TEXTURE_3D;
    about->levels = texture->levels;
    about->codec = texture->format.codec ? nb_texture_format_name(texture->format) : NULL;
}

bool nb_decoder_complete(nb_decoder *decoder, bool is_texture, nb_error *error) {
    const nb_texture *texture = &decoder->texture;
    for (int level = 0; !decoder->read && level < texture->levels; level++)
        if (!nb_check_level_in_file(decoder, level, level_span(texture, level), error))
            return false;
    decoder->about.memory += decoder->read ? 0 : NB_LONGEST_ROW;
    describe(decoder, is_texture);
    return true;
}

static void reorder_channels(nb_texture_format format, uint8_t *bytes, size_t size) {
    for (size_t i = 0; (format.traits & NB_TRAIT_BGR) && i < size; i += nb_voxel_bytes(format.voxel)) {
        uint8_t blue = bytes[i];
        bytes[i] = bytes[i + 2];
        bytes[i + 2] = blue;
    }
    for (size_t i = 0; (format.traits & NB_TRAIT_ARGB) && i < size; i += 4) {
        uint8_t alpha = bytes[i];
        memmove(bytes + i, bytes + i + 1, 3);
        bytes[i + 3] = alpha;
    }
}

bool nb_decoder_read(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error) {
    const nb_texture *texture = &decoder->texture;
    assert(rows.level < texture->levels && rows.first + rows.count <= nb_row_count(texture, rows.level));
    if (!(decoder->read ? decoder->read : read_in_place)(decoder, rows, bytes, error))
        return nb_decoder_fail(decoder, error);
    reorder_channels(texture->format, bytes, rows.count * nb_row_bytes(texture, rows.level));
    return true;
}

bool nb_decoder_fail(const nb_decoder *decoder, nb_error *error) {
    size_t length = strlen(decoder->path);
    if (strncmp(error->message, decoder->path, length) != 0 || error->message[length] != ':')
        nb_error_prefix(error, decoder->path);
    return false;
}

void nb_decoder_close(nb_decoder *decoder) {
    if (decoder->destroy)
        decoder->destroy(decoder->state);
    nb_bytes_close(decoder->file);
    nb_arena_free(&decoder->memory);
    *decoder = (nb_decoder){0};
}

bool nb_set_dimensions(nb_texture *texture, nb_dimensions said, nb_error *error) {
    if (said.is_cube)
        return nb_fail(error, NB_INVALID, "a cube map is not supported; export a 3D texture or a 2D array");
    if (said.layers > 1 && said.depth > 1)
        return nb_fail(error, NB_INVALID, "an array of %u 3D textures is not supported; export each on its own",
                       said.layers);
    if (said.height == 0 && texture->format.codec)
        return nb_fail(error, NB_INVALID,
                       "the header is damaged: a block-compressed texture cannot have a height of 0");
    texture->kind = said.layers > NB_MIN(said.depth, 1) ? NB_TEXTURE_ARRAY : said.depth ? NB_TEXTURE_3D : NB_TEXTURE_2D;
    texture->size = (nb_extent){{said.width, NB_MAX(said.height, 1), NB_MAX(NB_MAX(said.depth, said.layers), 1)}};
    const uint32_t *side = texture->size.side;
    if (!nb_extent_check(texture->size, error))
        return false;
    if (said.levels > (uint32_t)nb_texture_level_count(texture))
        return nb_fail(error, NB_INVALID, "the header claims %u mip levels, but %ux%ux%u has at most %d", said.levels,
                       side[0], side[1], side[2], nb_texture_level_count(texture));
    texture->levels = (int)NB_MAX(said.levels, 1);
    return true;
}

bool nb_check_level_length(const nb_texture *texture, int level, uint64_t length, nb_error *error) {
    return length == nb_level_bytes(texture, level) ||
           nb_fail(error, NB_INVALID, "level %d has %" PRIu64 " bytes, but its size and format take %" PRIu64, level,
                   length, nb_level_bytes(texture, level));
}

bool nb_check_level_in_file(const nb_decoder *decoder, int level, uint64_t length, nb_error *error) {
    uint64_t end = nb_add(decoder->texture.offsets[level], length);
    return end <= decoder->file->size ||
           nb_fail(error, NB_INVALID,
                   "the file is cut short: level %d should end at byte %" PRIu64 ", but there are only %" PRIu64, level,
                   end, decoder->file->size);
}

bool nb_check_file_end(const nb_decoder *decoder, uint64_t end, nb_error *error) {
    const nb_texture *texture = &decoder->texture;
    const uint32_t *side = texture->size.side;
    return decoder->file->size <= end ||
           nb_fail(error, NB_INVALID,
                   "the header does not fit the file: %ux%ux%u in %s with %d mip level%s ends at byte %" PRIu64
                   ", but there are %" PRIu64,
                   side[0], side[1], side[2], nb_texture_format_name(texture->format), texture->levels,
                   texture->levels > 1 ? "s" : "", end, decoder->file->size);
}
