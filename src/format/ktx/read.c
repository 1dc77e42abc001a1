#include "format/codes.h"
#include "format/ktx/header.h"
#include "format/ktx/read_keys.h"

/* The type and the format say how the bytes lie. The internal format, which tools often leave unsized, adds sRGB.
 * Blocks have no type, and only an internal format. */
static bool parse_format(const nb_ktx_header *header, nb_texture_format *format, nb_error *error) {
    bool is_known = nb_code_look_up(NB_CODE_GL, header->gl_internal_format, format, error);
    if (is_known && (format->codec ? header->gl_type == 0 : format->traits & NB_PACKINGS))
        return true;
    unsigned srgb = is_known ? format->traits & NB_TRAIT_SRGB : 0;
    for (size_t type = 0; type < NB_COUNT(gl_types); type++) {
        for (size_t i = 0; i < NB_COUNT(gl_formats); i++) {
            if (gl_types[type] != header->gl_type || gl_formats[i].code != header->gl_format ||
                (gl_formats[i].traits && type != NB_UNORM8))
                continue;
            *format = (nb_texture_format){
                {(nb_sample_type)type, gl_formats[i].channels}, gl_formats[i].traits | srgb, NB_PLAIN};
            return true;
        }
    }
    return is_known && nb_fail(error, NB_INVALID, "glType 0x%X with glFormat 0x%X is not supported", header->gl_type,
                               header->gl_format);
}

/* Some tools leave the padding out of a small level's length. Such a level is dropped, with those after it. */
static bool drop_levels(nb_decoder *decoder, int first, uint64_t offset, nb_error *error) {
    nb_texture *texture = &decoder->texture, tight = *texture;
    tight.row_unit = 0;
    uint64_t least = offset, most = offset;
    for (int level = first; level < texture->levels; level++) {
        least += LENGTH_BYTES + nb_level_bytes(&tight, level);
        most += LENGTH_BYTES + nb_level_bytes(texture, level);
    }
    bool fits = nb_check_file_end(decoder, most, error) && nb_check_level_in_file(decoder, first, least, error);
    texture->levels = fits ? first : texture->levels;
    return fits;
}

static bool find_levels(nb_decoder *decoder, uint64_t offset, bool pads_rows, nb_error *error) {
    nb_texture *texture = &decoder->texture;
    texture->row_unit = pads_rows ? 4 : 0;
    for (int level = 0; level < texture->levels; level++) {
        uint32_t length;
        texture->offsets[level] = 0;
        if (!nb_bytes_read(decoder->file, offset, &length, LENGTH_BYTES, error))
            return false;
        if (level > 0 && length < nb_level_bytes(texture, level) &&
            length == nb_row_count(texture, level) * nb_row_bytes(texture, level))
            return drop_levels(decoder, level, offset, error);
        if (!nb_check_level_length(texture, level, length, error))
            return false;
        texture->offsets[level] = offset + LENGTH_BYTES;
        offset = texture->offsets[level] + nb_round_up(length, 4);
    }
    return nb_check_file_end(decoder, offset, error);
}

bool nb_ktx_read(nb_decoder *decoder, nb_error *error) {
    nb_ktx_header header;
    if (!nb_bytes_read(decoder->file, 0, &header, sizeof header, error))
        return false;
    if (header.endianness != LITTLE)
        return nb_fail(error, NB_INVALID, "a KTX file that is not little-endian is not supported");
    nb_dimensions said = {header.width, header.height, header.depth, header.levels, header.layers, header.faces > 1};
    if (!parse_format(&header, &decoder->texture.format, error) || !nb_set_dimensions(&decoder->texture, said, error))
        return false;
    uint64_t first = sizeof header + (uint64_t)header.keys_bytes;
    nb_error second; /* some tools leave the padding out, which the levels' lengths tell */
    bool found = find_levels(decoder, first, false, &second) || find_levels(decoder, first, true, error);
    return found && nb_ktx_read_keys(decoder, sizeof header, header.keys_bytes, error);
}
