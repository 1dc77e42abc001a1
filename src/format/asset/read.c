#include "format/asset/header.h"
#include "format/codes.h"
#include "format/slicing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HEAD_BYTES = 8192, MOST_TAIL_BYTES = 1024 };

/* Reads what there is from `offset`, up to `size` - 1 bytes, as a string. */
static bool read_text(nb_byte_reader *file, uint64_t offset, char *text, size_t size, nb_error *error) {
    size_t count = (size_t)NB_MIN(file->size - offset, size - 1);
    text[count] = 0;
    return nb_bytes_read(file, offset, text, count, error);
}

/* `key` comes with any indentation beyond the texture's own. */
static bool find_number(const char *head, const char *key, uint32_t *number, nb_error *error) {
    char start[64];
    int length = snprintf(start, sizeof start, "\n  %s: ", key);
    const char *line = strstr(head, start);
    size_t digits = line ? strspn(line + length, "0123456789") : 0;
    if (digits == 0)
        return nb_fail(error, NB_INVALID, "the texture has no number for %s", key);
    unsigned long long value = strtoull(line + length, NULL, 10);
    *number = (uint32_t)NB_MIN(value, UINT32_MAX);
    return true;
}

static uint32_t number_or(const char *head, const char *key, uint32_t fallback) {
    nb_error missing;
    uint32_t number;
    return find_number(head, key, &number, &missing) ? number : fallback;
}

/* Before Unity 2017 there was one mode for all axes. Only a Texture3D can wrap on z, and a flipbook clamps between its
 * frames whether they tile or not. */
static void parse_wrapping(const char *head, nb_decoder *decoder) {
    static const char *const keys[3] = {"  m_WrapU", "  m_WrapV", "  m_WrapW"};
    nb_texture *texture = &decoder->texture;
    nb_volume_spec *info = &decoder->about.info;
    for (int axis = 0; axis < (texture->kind == NB_TEXTURE_3D ? 3 : 2); axis++) {
        texture->clamps[axis] = number_or(head, keys[axis], number_or(head, "  m_WrapMode", REPEAT)) != REPEAT;
        info->tile_is_guessed[axis] = decoder->about.columns && info->size.side[axis] != texture->size.side[axis];
        info->tile[axis] = info->tile_is_guessed[axis] || !texture->clamps[axis];
    }
}

/* m_Format was a TextureFormat at first, and is a GraphicsFormat from a version on that depends on the class. Unity
 * does not write a version of 1. */
static bool parse_format(const char *head, nb_texture_kind kind, nb_texture_format *format, nb_error *error) {
    enum { SRGB_COLOR_SPACE = 1 };
    uint32_t version = number_or(head, "serializedVersion", 1), code;
    if (kind == NB_TEXTURE_3D && version < 2)
        return nb_fail(
            error, NB_INVALID,
            "a Texture3D without a serializedVersion of 2 or more is not supported; save it with a newer Unity");
    bool is_graphics_format = kind != NB_TEXTURE_2D && version >= (kind == NB_TEXTURE_3D ? 3 : 2);
    if (!find_number(head, kind == NB_TEXTURE_2D ? "m_TextureFormat" : "m_Format", &code, error) ||
        !nb_code_look_up(is_graphics_format ? NB_CODE_UNITY : NB_CODE_UNITY_TEXTURE, code, format, error))
        return false;
    if (!is_graphics_format && format->voxel.type == NB_UNORM8 && format->voxel.channels >= 3 &&
        number_or(head, "m_ColorSpace", 0) == SRGB_COLOR_SPACE)
        format->traits |= NB_TRAIT_SRGB;
    return true;
}

static bool parse_head(const char *head, nb_texture_kind kind, nb_texture *texture, nb_error *error) {
    nb_dimensions said = {0};
    uint32_t depth = 1, bytes;
    if (!parse_format(head, kind, &texture->format, error) || !find_number(head, "m_Width", &said.width, error) ||
        !find_number(head, "m_Height", &said.height, error) ||
        (kind != NB_TEXTURE_2D && !find_number(head, "m_Depth", &depth, error)) ||
        !find_number(head, "m_MipCount", &said.levels, error) || !find_number(head, "image data", &bytes, error))
        return false;
    said.depth = kind == NB_TEXTURE_3D ? NB_MAX(depth, 1) : 0;
    said.layers = kind == NB_TEXTURE_ARRAY ? depth : 0;
    if (!nb_set_dimensions(texture, said, error))
        return false;
    uint64_t expected = data_bytes(*texture);
    if (bytes == 0)
        return nb_fail(error, NB_INVALID, "voxels that are streamed from another file are not supported");
    return bytes == expected ||
           nb_fail(error, NB_INVALID, "the image data has %u bytes, but its size and format take %" PRIu64, bytes,
                   expected);
}

static bool find_kind(const char *head, nb_texture_kind *kind, nb_error *error) {
    static const char *const lines[] = {
        [NB_TEXTURE_3D] = "\nTexture3D:", [NB_TEXTURE_2D] = "\nTexture2D:", [NB_TEXTURE_ARRAY] = "\nTexture2DArray:"};
    for (size_t i = 0; i < NB_COUNT(lines); i++) {
        *kind = (nb_texture_kind)i;
        if (strstr(head, lines[i]))
            return true;
    }
    if (strstr(head, "\nCubemap"))
        return nb_fail(error, NB_INVALID, "a cube map is not supported; export a 3D texture or a 2D array");
    return nb_fail(error, NB_INVALID,
                   "this YAML file does not start with a Unity Texture3D, Texture2DArray or Texture2D");
}

/* Ends `head` where the voxels start. */
static bool find_data(char *head, nb_error *error) {
    char *data = strstr(head, DATA_KEY);
    if (!data)
        return nb_fail(error, NB_INVALID, "the texture has no _typelessdata; is the file cut short?");
    data[sizeof DATA_KEY - 1] = 0;
    return true;
}

static bool check_tail(nb_byte_reader *file, uint64_t end, nb_error *error) {
    char tail[MOST_TAIL_BYTES];
    if (end >= file->size)
        return nb_fail(error, NB_INVALID, "the file is cut short: the voxels should go on to byte %" PRIu64, end);
    if (!read_text(file, end, tail, sizeof tail, error))
        return false;
    if (tail[0] != '\r' && tail[0] != '\n')
        return nb_fail(error, NB_INVALID, "_typelessdata does not have the length that the image data claims");
    const char *last = strstr(tail, "\n    path:");
    return (last && strchr(last + 1, '\n')) ||
           nb_fail(error, NB_INVALID, "the file is cut short: m_StreamData is not complete");
}

bool nb_asset_read(nb_decoder *decoder, nb_error *error) {
    char head[MOST_HEAD_BYTES];
    nb_texture *texture = &decoder->texture;
    nb_texture_kind kind;
    texture->is_hex = true;
    if (!read_text(decoder->file, 0, head, sizeof head, error) || !find_kind(head, &kind, error) ||
        !find_data(head, error) || !parse_head(head, kind, texture, error))
        return false;
    const char *line = strstr(head, "\n" LABEL_KEY);
    if (line && !nb_label_parse(line + strlen("\n" LABEL_KEY), &decoder->label, error))
        return false;
    decoder->about.is_turned_back = decoder->label.y_goes_up;
    decoder->about.info.rows = decoder->label.y_goes_up ? NB_ROWS_DOWN : NB_ROWS_UNKNOWN;
    if (!check_tail(decoder->file, nb_place_layers(texture, strlen(head)), error) || !nb_slice_texture(decoder, error))
        return false;
    parse_wrapping(head, decoder);
    return true;
}
