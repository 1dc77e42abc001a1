#include "format/codes.h"
#include "format/dds/header.h"

#include <string.h>

static bool start(nb_encoder *encoder, nb_error *error) {
    nb_texture *texture = &encoder->plan.texture;
    bool is_3d = texture->kind == NB_TEXTURE_3D, has_mips = texture->levels > 1, has_blocks = texture->format.codec;
    /* Under block compression the pitch is that of a whole slice. */
    size_t pitch = nb_row_bytes(texture, 0) * (has_blocks ? nb_rows_per_slice(texture, 0) : 1);
    nb_dds_header header = {
        .magic = "DDS ",
        .size = LEGACY_BYTES - sizeof header.magic,
        .flags = FLAGS_REQUIRED | (has_blocks ? FLAG_LINEAR_SIZE : FLAG_PITCH) | (is_3d ? FLAG_DEPTH : 0) |
                 (has_mips ? FLAG_LEVELS : 0),
        .height = texture->size.side[1],
        .width = texture->size.side[0],
        .pitch = (uint32_t)pitch,
        .depth = is_3d ? texture->size.side[2] : 1,
        .levels = (uint32_t)texture->levels,
        .pixel_size = PIXEL_FORMAT_BYTES,
        .pixel_flags = PIXEL_HAS_CODE,
        .code = "DX10",
        .caps = CAPS_TEXTURE | (has_mips ? CAPS_MIPS : 0) | (is_3d ? CAPS_COMPLEX : 0),
        .caps2 = is_3d ? CAPS2_VOLUME : 0,
        .format = nb_code_of(NB_CODE_DXGI, texture->format),
        .dimension = is_3d ? DIMENSION_3D : DIMENSION_2D,
        .layers = is_3d ? 1 : texture->size.side[2],
        .alpha_mode = texture->is_premultiplied ? ALPHA_PREMULTIPLIED : 0,
    };
    nb_label label = encoder->plan.label;
    nb_dds_label ours = {NB_DDS_LABEL_MARK,
                         label.size,
                         label.rows_go_up,
                         label.y_goes_up,
                         (uint8_t)label.content,
                         (uint8_t)label.untiled,
                         {(uint16_t)label.padding, (uint16_t)label.padding},
                         label.motion_scale};
    if (*nb_label_format(label, (char[NB_LABEL_BYTES]){0}))
        memcpy(header.reserved, &ours, sizeof ours);
    nb_place_layers(texture, sizeof header);
    return nb_bytes_append(encoder->file, &header, sizeof header, error);
}

const nb_container nb_dds = {
    .extension = ".dds",
    .options = NB_OPTION_MIPS | NB_OPTION_SRGB,
    .is_texture = true,
    .codes = NB_CODE_DXGI,
    .stores_premultiplied = true,
    .start = start,
};
