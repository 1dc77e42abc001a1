#include "format/codes.h"
#include "format/ktx2/header.h"
#include "format/ktx_keys.h"

enum { ALPHA = 15, STAYS_LINEAR = 0x10, SIGNED = 0x40, FLOAT = 0x80 };

/* A sample describes one channel of a voxel or, under block compression, the bits that hold one channel or all. */
static uint32_t sample_count(nb_texture_format format) {
    return format.codec == NB_BC1 || format.codec == NB_BC7   ? 1
           : format.codec == NB_BC2 || format.codec == NB_BC3 ? 2
                                                              : (uint32_t)format.voxel.channels;
}

static uint32_t channel_of_sample(nb_texture_format format, uint32_t index) {
    uint32_t alpha = format.traits & NB_TRAIT_SRGB ? ALPHA | STAYS_LINEAR : ALPHA;
    if (format.codec == NB_BC1)
        return format.voxel.channels == 4; /* "alpha present" */
    if (format.codec == NB_BC2 || format.codec == NB_BC3)
        return index == 0 ? alpha : 0;
    return index < 3 ? index : alpha;
}

static void add_descriptor(nb_text *text, const nb_texture *texture) {
    enum { VERSION = 2, BT709 = 1, LINEAR = 1, SRGB = 2, PREMULTIPLIED = 1 };
    nb_texture_format format = texture->format;
    nb_block block = nb_block_of(format);
    uint32_t samples = sample_count(format), bits = 8 * block.bytes / samples;
    uint32_t color = (uint32_t)(texture->is_premultiplied ? PREMULTIPLIED : 0) << 24 |
                     (uint32_t)(format.traits & NB_TRAIT_SRGB ? SRGB : LINEAR) << 16 | BT709 << 8 |
                     nb_ktx2_color_models[format.codec];
    uint32_t size = 24 + 16 * samples, dimensions = (block.side - 1) << 8 | (block.side - 1);
    const uint32_t head[] = {4 + size, 0, size << 16 | VERSION, color, dimensions, block.bytes, 0};
    nb_text_append(text, head, sizeof head);
    /* The qualifiers, and the stored values that stand for the least and the most: for floats, -1 and 1. */
    const uint32_t whole[] = {0, 0, UINT32_MAX >> (32 - NB_MIN(bits, 32))},
                   floats[] = {SIGNED | FLOAT, 0xBF800000, 0x3F800000},
                   signed_blocks[] = {SIGNED, 0x80000000, 0x7FFFFFFF};
    const uint32_t *type = !nb_sample_is_float(format.voxel.type) ? whole : format.codec ? signed_blocks : floats;
    for (uint32_t i = 0; i < samples; i++) {
        const uint32_t sample[] = {i * bits | (bits - 1) << 16 | (channel_of_sample(format, i) | type[0]) << 24, 0,
                                   type[1], type[2]};
        nb_text_append(text, sample, sizeof sample);
    }
}

/* Leaves a gap for the index. */
static bool write_header(const nb_encoder *encoder, nb_error *error) {
    const nb_texture *texture = &encoder->plan.texture;
    nb_text rest = {0};
    add_descriptor(&rest, texture);
    uint32_t descriptor_bytes = (uint32_t)rest.length;
    nb_ktx_add_keys(&encoder->plan, 2, &rest);
    uint32_t index_end = (uint32_t)(sizeof(nb_ktx2_header) + (size_t)texture->levels * sizeof(nb_ktx2_level));
    const nb_ktx2_header header = {
        .magic = NB_KTX2_MAGIC,
        .format = nb_code_of(NB_CODE_VULKAN, texture->format),
        .type_size = texture->format.codec ? 1 : (uint32_t)nb_sample_bytes(texture->format.voxel.type),
        .width = texture->size.side[0],
        .height = texture->size.side[1],
        .depth = nb_ktx_depth_as(texture, NB_TEXTURE_3D),
        .layers = nb_ktx_depth_as(texture, NB_TEXTURE_ARRAY),
        .faces = 1,
        .levels = (uint32_t)texture->levels,
        .scheme = encoder->plan.output->options.compress ? NB_SCHEME_ZSTD : NB_SCHEME_NONE,
        .descriptor_offset = index_end,
        .descriptor_bytes = descriptor_bytes,
        .keys_offset = index_end + descriptor_bytes,
        .keys_bytes = (uint32_t)rest.length - descriptor_bytes,
    };
    bool written = nb_text_check(&rest, error) && nb_bytes_append(encoder->file, &header, sizeof header, error) &&
                   encoder->file->write(encoder->file, index_end, rest.bytes, rest.length, error);
    nb_text_free(&rest);
    return written;
}

static bool start(nb_encoder *encoder, nb_error *error) {
    nb_texture *texture = &encoder->plan.texture;
    if (!write_header(encoder, error))
        return false;
    if (encoder->plan.output->options.compress)
        return nb_ktx2_compress(encoder, error);
    nb_ktx2_level index[NB_MAX_LEVELS];
    uint64_t end = encoder->file->written.size;
    for (int level = texture->levels - 1; level >= 0; level--) {
        /* The least common multiple of the block's size and 4, since that size is a power of two. */
        texture->offsets[level] = nb_round_up(end, NB_MAX(nb_block_of(texture->format).bytes, 4));
        uint64_t length = nb_level_bytes(texture, level);
        index[level] = (nb_ktx2_level){texture->offsets[level], length, length};
        end = texture->offsets[level] + length;
    }
    return encoder->file->write(encoder->file, sizeof(nb_ktx2_header), index, (size_t)texture->levels * sizeof *index,
                                error);
}

const nb_container nb_ktx2 = {
    .extension = ".ktx2",
    .options = NB_OPTION_MIPS | NB_OPTION_SRGB | NB_OPTION_COMPRESS,
    .is_texture = true,
    .codes = NB_CODE_VULKAN,
    .stores_premultiplied = true,
    .stores_orientation = true,
    .takes_partial_blocks = true,
    .memory = nb_ktx2_compress_memory,
    .start = start,
};
