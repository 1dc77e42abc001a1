#include "format/texture.h"

#include <string.h>

static const struct {
    const char *name;
    nb_block block;
} codecs[] = {
    [NB_BC1] = {"bc1", {4, 8}}, [NB_BC2] = {"bc2", {4, 16}}, [NB_BC3] = {"bc3", {4, 16}},
    [NB_BC4] = {"bc4", {4, 8}}, [NB_BC5] = {"bc5", {4, 16}}, [NB_BC7] = {"bc7", {4, 16}},
};

nb_block nb_block_of(nb_texture_format format) {
    return format.codec ? codecs[format.codec].block : (nb_block){1, (uint32_t)nb_voxel_bytes(format.voxel)};
}

const char *nb_texture_format_name(nb_texture_format format) {
    return format.codec ? codecs[format.codec].name : nb_voxel_format_name(format.voxel);
}

nb_extent nb_texture_extent(const nb_texture *texture, int level) {
    nb_extent size = nb_level_extent(texture->size, level);
    if (texture->kind == NB_TEXTURE_ARRAY)
        size.side[2] = texture->size.side[2];
    return size;
}

int nb_texture_level_count(const nb_texture *texture) {
    nb_extent size = texture->size;
    if (texture->kind == NB_TEXTURE_ARRAY)
        size.side[2] = 1;
    return nb_level_count(size);
}

static uint32_t blocks_along(const nb_texture *texture, int level, int axis) {
    return (uint32_t)nb_divide_up(nb_level_extent(texture->size, level).side[axis], nb_block_of(texture->format).side);
}

uint32_t nb_rows_per_slice(const nb_texture *texture, int level) {
    return blocks_along(texture, level, 1);
}

uint32_t nb_row_count(const nb_texture *texture, int level) {
    return nb_rows_per_slice(texture, level) * nb_texture_extent(texture, level).side[2];
}

size_t nb_row_bytes(const nb_texture *texture, int level) {
    return (size_t)blocks_along(texture, level, 0) * nb_block_of(texture->format).bytes;
}

size_t nb_file_row_bytes(const nb_texture *texture, int level) {
    size_t filler = texture->format.traits & NB_TRAIT_FILLER ? blocks_along(texture, level, 0) : 0;
    return (size_t)nb_round_up(nb_row_bytes(texture, level) + filler, NB_MAX(texture->row_unit, 1)) << texture->is_hex;
}

uint64_t nb_level_bytes(const nb_texture *texture, int level) {
    return (uint64_t)nb_row_count(texture, level) * nb_file_row_bytes(texture, level);
}

uint64_t nb_place_levels(nb_texture *texture, uint64_t start, uint32_t gap) {
    for (int level = 0; level < texture->levels; level++) {
        texture->offsets[level] = start + gap;
        start += gap + nb_level_bytes(texture, level);
    }
    return start;
}

uint64_t nb_place_layers(nb_texture *texture, uint64_t start) {
    if (texture->kind != NB_TEXTURE_ARRAY)
        return nb_place_levels(texture, start, 0);
    uint32_t layers = texture->size.side[2];
    texture->layer_bytes = 0;
    for (int level = 0; level < texture->levels; level++) {
        texture->offsets[level] = start + texture->layer_bytes;
        texture->layer_bytes += nb_level_bytes(texture, level) / layers;
    }
    return start + texture->layer_bytes * layers;
}

uint64_t nb_rows_offset(const nb_texture *texture, nb_rows rows) {
    uint32_t height = nb_rows_per_slice(texture, rows.level), layer = texture->layer_bytes ? rows.first / height : 0;
    return texture->offsets[rows.level] + layer * texture->layer_bytes +
           (uint64_t)(rows.first - layer * height) * nb_file_row_bytes(texture, rows.level);
}

uint32_t nb_rows_together(const nb_texture *texture, nb_rows rows) {
    uint32_t height = nb_rows_per_slice(texture, rows.level);
    return texture->layer_bytes ? NB_MIN(rows.count, height - rows.first % height) : rows.count;
}

void nb_copy_rows(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride, size_t bytes, size_t count) {
    for (size_t row = 0; row < count; row++)
        memcpy(to + row * to_stride, from + row * from_stride, bytes);
}
