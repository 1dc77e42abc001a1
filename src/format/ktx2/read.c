#include "format/codes.h"
#include "format/ktx/read_keys.h"
#include "format/ktx2/header.h"

/* Where all that comes before the levels ends. The descriptor follows the index, so room for more rows between them
 * means that the level count is damaged. */
static bool find_head_end(const nb_ktx2_header *header, int levels, uint64_t *end, nb_error *error) {
    uint64_t index_end = sizeof *header + (size_t)levels * sizeof(nb_ktx2_level);
    uint64_t descriptor_end =
        header->descriptor_bytes ? (uint64_t)header->descriptor_offset + header->descriptor_bytes : 0;
    uint64_t keys_end = header->keys_bytes ? (uint64_t)header->keys_offset + header->keys_bytes : 0;
    *end = NB_MAX(index_end, NB_MAX(descriptor_end, keys_end));
    return !descriptor_end ||
           (header->descriptor_offset >= index_end && header->descriptor_offset - index_end < sizeof(nb_ktx2_level)) ||
           nb_fail(
               error, NB_INVALID,
               "the header contradicts itself: its format descriptor does not follow the index of its %d mip levels",
               levels);
}

static bool overlap(const nb_ktx2_level *a, const nb_ktx2_level *b) {
    return a->offset < nb_add(b->offset, b->length) && b->offset < nb_add(a->offset, a->length);
}

static bool place_levels(nb_decoder *decoder, const nb_ktx2_header *header, const nb_ktx2_level *index,
                         nb_error *error) {
    enum { PADDING = 8 }; /* to which a writer may fill up the last level */
    nb_texture *texture = &decoder->texture;
    uint64_t head_end, end = 0;
    if (!find_head_end(header, texture->levels, &head_end, error))
        return false;
    for (int level = 0; level < texture->levels; level++) {
        const nb_ktx2_level *row = &index[level];
        texture->offsets[level] = row->offset;
        if (!nb_check_level_length(texture, level, header->scheme ? row->uncompressed_length : row->length, error) ||
            !nb_check_level_in_file(decoder, level, row->length, error))
            return false;
        if (row->offset < head_end)
            return nb_fail(error, NB_INVALID, "level %d starts inside the header", level);
        for (int other = 0; other < level; other++)
            if (overlap(row, &index[other]))
                return nb_fail(error, NB_INVALID, "the header is damaged: levels %d and %d overlap", other, level);
        end = NB_MAX(end, row->offset + row->length);
    }
    return nb_check_file_end(decoder, nb_round_up(end, PADDING), error);
}

/* Several codecs have blocks of one size, so only the descriptor's colour model can confirm the format. */
static bool read_descriptor(nb_decoder *decoder, const nb_ktx2_header *header, nb_error *error) {
    enum { PREMULTIPLIED = 1 };
    const uint8_t *models = nb_ktx2_color_models;
    struct {
        uint32_t size, kind, version;
        uint8_t model, primaries, transfer, flags;
    } start = {0};
    if (header->descriptor_bytes >= sizeof start &&
        !nb_bytes_read(decoder->file, header->descriptor_offset, &start, sizeof start, error))
        return false;
    nb_texture *texture = &decoder->texture;
    texture->is_premultiplied = start.flags & PREMULTIPLIED;
    return !texture->format.codec || start.model < models[NB_BC1] || start.model == models[texture->format.codec] ||
           nb_fail(error, NB_INVALID, "the header contradicts itself: its VkFormat is %s, but its colour model is %d",
                   nb_texture_format_name(texture->format), start.model);
}

bool nb_ktx2_read(nb_decoder *decoder, nb_error *error) {
    nb_texture *texture = &decoder->texture;
    nb_ktx2_header header;
    if (!nb_bytes_read(decoder->file, 0, &header, sizeof header, error))
        return false;
    if (header.scheme == NB_SCHEME_BASIS || header.format == 0)
        return nb_fail(error, NB_INVALID, "Basis Universal (ETC1S or UASTC) is not supported; export plain voxels");
    if (header.scheme > NB_SCHEME_ZLIB)
        return nb_fail(error, NB_INVALID, "supercompression scheme %u is not supported", header.scheme);
    nb_dimensions said = {header.width, header.height, header.depth, header.levels, header.layers, header.faces > 1};
    nb_ktx2_level index[NB_MAX_LEVELS];
    return nb_code_look_up(NB_CODE_VULKAN, header.format, &texture->format, error) &&
           nb_set_dimensions(texture, said, error) &&
           nb_bytes_read(decoder->file, sizeof header, index, (size_t)texture->levels * sizeof *index, error) &&
           place_levels(decoder, &header, index, error) && read_descriptor(decoder, &header, error) &&
           nb_ktx_read_keys(decoder, header.keys_offset, header.keys_bytes, error) &&
           (!header.scheme || nb_ktx2_decompress(decoder, index, header.scheme == NB_SCHEME_ZSTD, error));
}
