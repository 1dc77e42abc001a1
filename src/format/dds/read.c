#include "format/codes.h"
#include "format/dds/header.h"
#include "format/slicing.h"

#include <string.h>

/* Older codes, and the DXGI format that each became. */
static const struct {
    char code[5];
    uint32_t format;
} legacy_codes[] = {
    {{36}, 11},   {{110}, 13},  {{111}, 54},  {{112}, 34},  {{113}, 10},  {{114}, 41},  {{115}, 16},
    {{116}, 2},   {"DXT1", 71}, {"DXT2", 74}, {"DXT3", 74}, {"DXT4", 77}, {"DXT5", 77}, {"ATI1", 80},
    {"BC4U", 80}, {"BC4S", 81}, {"ATI2", 83}, {"BC5U", 83}, {"BC5S", 84},
};

static const struct {
    uint32_t bits, masks[4];
    nb_texture_format format;
} legacy_masks[] = {
    {8, {0xff, 0, 0, 0}, {{NB_UNORM8, 1}, 0, NB_PLAIN}},
    {8, {0xff, 0xff, 0xff, 0}, {{NB_UNORM8, 1}, 0, NB_PLAIN}},
    {8, {0, 0, 0, 0xff}, {{NB_UNORM8, 1}, 0, NB_PLAIN}},
    {16, {0xffff, 0, 0, 0}, {{NB_UNORM16, 1}, 0, NB_PLAIN}},
    {16, {0xff, 0xff00, 0, 0}, {{NB_UNORM8, 2}, 0, NB_PLAIN}},
    {16, {0xff, 0, 0, 0xff00}, {{NB_UNORM8, 2}, 0, NB_PLAIN}},
    {16, {0xff, 0xff, 0xff, 0xff00}, {{NB_UNORM8, 2}, 0, NB_PLAIN}},
    {24, {0xff, 0xff00, 0xff0000, 0}, {{NB_UNORM8, 3}, 0, NB_PLAIN}},
    {24, {0xff0000, 0xff00, 0xff, 0}, {{NB_UNORM8, 3}, NB_TRAIT_BGR, NB_PLAIN}},
    {32, {0xff, 0xff00, 0xff0000, 0}, {{NB_UNORM8, 3}, NB_TRAIT_FILLER, NB_PLAIN}},
    {32, {0xff0000, 0xff00, 0xff, 0}, {{NB_UNORM8, 3}, NB_TRAIT_BGR | NB_TRAIT_FILLER, NB_PLAIN}},
    {32, {0xff, 0xff00, 0xff0000, 0xff000000}, {{NB_UNORM8, 4}, 0, NB_PLAIN}},
    {32, {0xff0000, 0xff00, 0xff, 0xff000000}, {{NB_UNORM8, 4}, NB_TRAIT_BGR, NB_PLAIN}},
    {32, {0xffff, 0xffff0000, 0, 0}, {{NB_UNORM16, 2}, 0, NB_PLAIN}},
};

/* Some tools set no flag at all. */
static bool is_coded(const nb_dds_header *header) {
    return header->pixel_flags & PIXEL_HAS_CODE || (header->pixel_flags == 0 && header->code[0] != 0);
}

static bool parse_legacy_format(const nb_dds_header *header, nb_texture_format *format, nb_error *error) {
    if (is_coded(header)) {
        for (size_t i = 0; i < NB_COUNT(legacy_codes); i++)
            if (memcmp(legacy_codes[i].code, header->code, sizeof header->code) == 0)
                return nb_code_look_up(NB_CODE_DXGI, legacy_codes[i].format, format, error);
        uint32_t number;
        memcpy(&number, header->code, sizeof number);
        return nb_fail(error, NB_INVALID, "the format with FourCC 0x%08X is not supported", number);
    }
    bool has_alpha = header->pixel_flags & (PIXEL_HAS_ALPHA | PIXEL_ONLY_ALPHA | PIXEL_SIGNED) || !header->pixel_flags;
    const uint32_t masks[4] = {header->masks[0], header->masks[1], header->masks[2], has_alpha ? header->masks[3] : 0};
    for (size_t i = 0; i < NB_COUNT(legacy_masks); i++) {
        *format = legacy_masks[i].format;
        format->traits |= header->pixel_flags & PIXEL_SIGNED ? NB_TRAIT_SIGNED : 0;
        if (legacy_masks[i].bits == header->bits && memcmp(legacy_masks[i].masks, masks, sizeof masks) == 0)
            return true;
    }
    return nb_fail(error, NB_INVALID, "a format of packed bits is not supported (%u bits with masks %X, %X, %X, %X)",
                   header->bits, masks[0], masks[1], masks[2], masks[3]);
}

static bool has_code(const nb_dds_header *header, const char *code) {
    return is_coded(header) && memcmp(header->code, code, sizeof header->code) == 0;
}

/* Tools leave out flags and get the pitch wrong, so neither must be right. The file's length confirms the size. */
static bool parse_dimensions(const nb_dds_header *header, nb_texture *texture, nb_error *error) {
    bool is_flagged = (header->caps2 & CAPS2_VOLUME) || (header->flags & FLAG_DEPTH);
    bool is_volume = has_code(header, "DX10") ? header->dimension == DIMENSION_3D : is_flagged;
    if (is_flagged && !is_volume && header->depth > NB_MAX(header->layers, 1))
        return nb_fail(error, NB_INVALID,
                       "the header contradicts itself: its flags say a volume of depth %u, but its resourceDimension "
                       "is %u, not %d (3D)",
                       header->depth, header->dimension, DIMENSION_3D);
    nb_dimensions said = {
        .width = header->width,
        .height = header->height,
        .depth = is_volume ? NB_MAX(header->depth, 1) : 0,
        .levels = header->levels,
        .layers = header->layers > 1 ? header->layers : 0,
        .is_cube = (header->caps2 & CAPS2_CUBE) || (header->misc_flags & MISC_CUBE),
    };
    return nb_set_dimensions(texture, said, error);
}

static bool fills_file(nb_decoder *decoder, uint64_t start, uint32_t row_unit, int levels) {
    nb_texture tried = decoder->texture;
    tried.row_unit = row_unit;
    tried.levels = levels;
    bool fills = nb_place_layers(&tried, start) == decoder->file->size;
    decoder->texture = fills ? tried : decoder->texture;
    return fills;
}

/* Tools pad rows as the pitch says, round the file's length up to 4, or leave out the smallest levels. In an array,
 * that last could not be told from missing layers. */
static bool place_levels(nb_decoder *decoder, uint32_t pitch, uint64_t start, nb_error *error) {
    nb_texture *texture = &decoder->texture;
    int levels = texture->levels;
    size_t row = nb_file_row_bytes(texture, 0);
    bool may_pad = !texture->format.codec && pitch > row && pitch <= NB_LONGEST_ROW;
    if (fills_file(decoder, start, 0, levels) ||
        (may_pad && pitch == nb_round_up(row, 4) && fills_file(decoder, start, 4, levels)) ||
        (may_pad && levels == 1 && fills_file(decoder, start, pitch, levels)))
        return true;
    while (texture->kind != NB_TEXTURE_ARRAY && --levels > 0)
        if (fills_file(decoder, start, 0, levels))
            return true;
    uint64_t end = nb_place_layers(texture, start);
    return decoder->file->size == nb_round_up(end, 4) || nb_check_file_end(decoder, end, error);
}

bool nb_dds_read(nb_decoder *decoder, nb_error *error) {
    enum { ALPHA_MODE_MASK = 7 };
    nb_texture *texture = &decoder->texture;
    nb_dds_header header = {0};
    if (!nb_bytes_read(decoder->file, 0, &header, LEGACY_BYTES, error))
        return false;
    bool is_dx10 = has_code(&header, "DX10");
    if (is_dx10 && !nb_bytes_read(decoder->file, 0, &header, sizeof header, error))
        return false;
    if (!(is_dx10 ? nb_code_look_up(NB_CODE_DXGI, header.format, &texture->format, error)
                  : parse_legacy_format(&header, &texture->format, error)) ||
        !parse_dimensions(&header, texture, error))
        return false;
    texture->is_premultiplied = (header.alpha_mode & ALPHA_MODE_MASK) == ALPHA_PREMULTIPLIED ||
                                has_code(&header, "DXT2") || has_code(&header, "DXT4");
    nb_dds_label ours;
    memcpy(&ours, header.reserved, sizeof ours);
    if (memcmp(ours.mark, NB_DDS_LABEL_MARK, sizeof ours.mark) == 0)
        decoder->label = (nb_label){ours.size,
                                    .rows_go_up = ours.rows_go_up,
                                    .y_goes_up = ours.y_goes_up,
                                    .content = ours.content <= NB_HOLDS_FLOW ? ours.content : NB_HOLDS_DATA,
                                    .untiled = ours.untiled & 7u,
                                    .padding = ours.padding[0] == ours.padding[1] ? ours.padding[0] : 0,
                                    .motion_scale = ours.motion_scale};
    return place_levels(decoder, header.pitch, is_dx10 ? sizeof header : LEGACY_BYTES, error) &&
           nb_slice_texture(decoder, error);
}
