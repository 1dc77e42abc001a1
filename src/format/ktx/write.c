#include "format/codes.h"
#include "format/ktx/header.h"
#include "format/ktx_keys.h"

#include <inttypes.h>

static bool check(const nb_plan *plan, nb_error *error) {
    uint64_t bytes = nb_round_up(nb_row_bytes(&plan->texture, 0), 4) * nb_row_count(&plan->texture, 0);
    return bytes <= UINT32_MAX ||
           nb_fail(error, NB_INVALID, "KTX 1 holds under 4 GiB a level, and this is %" PRIu64 " MiB; write .ktx2",
                   bytes / NB_MIB);
}

static bool start(nb_encoder *encoder, nb_error *error) {
    nb_texture *texture = &encoder->plan.texture;
    nb_voxel_format voxel = texture->format.voxel;
    bool is_plain = texture->format.codec == NB_PLAIN;
    nb_text keys = {0};
    nb_ktx_add_keys(&encoder->plan, 1, &keys);
    const nb_ktx_header header = {
        .magic = NB_KTX_MAGIC,
        .endianness = LITTLE,
        .gl_type = is_plain ? gl_types[voxel.type] : 0,
        .gl_type_size = is_plain ? (uint32_t)nb_sample_bytes(voxel.type) : 1,
        .gl_format = is_plain ? gl_formats[voxel.channels - 1].code : 0,
        .gl_internal_format = nb_code_of(NB_CODE_GL, texture->format),
        .gl_base_format = gl_formats[voxel.channels - 1].code,
        .width = texture->size.side[0],
        .height = texture->size.side[1],
        .depth = nb_ktx_depth_as(texture, NB_TEXTURE_3D),
        .layers = nb_ktx_depth_as(texture, NB_TEXTURE_ARRAY),
        .faces = 1,
        .levels = (uint32_t)texture->levels,
        .keys_bytes = (uint32_t)keys.length,
    };
    nb_byte_writer *file = encoder->file;
    texture->row_unit = 4;
    nb_place_levels(texture, sizeof header + keys.length, LENGTH_BYTES);
    bool going = nb_text_check(&keys, error) && nb_bytes_append(file, &header, sizeof header, error) &&
                 nb_bytes_append(file, keys.bytes, keys.length, error);
    nb_text_free(&keys);
    for (int level = 0; going && level < texture->levels; level++) {
        uint32_t length = (uint32_t)nb_level_bytes(texture, level);
        going = file->write(file, texture->offsets[level] - LENGTH_BYTES, &length, LENGTH_BYTES, error);
    }
    return going;
}

const nb_container nb_ktx = {
    .extension = ".ktx",
    .options = NB_OPTION_MIPS | NB_OPTION_SRGB,
    .is_texture = true,
    .codes = NB_CODE_GL,
    .stores_orientation = true,
    .takes_partial_blocks = true,
    .formats_rows = true,
    .check = check,
    .start = start,
};
