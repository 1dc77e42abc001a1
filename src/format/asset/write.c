#include "base/path.h"
#include "format/asset/header.h"
#include "format/codes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool check(const nb_plan *plan, nb_error *error) {
    if (plan->output->options.sidecar == NB_SIDECAR_GODOT)
        return nb_fail(error, NB_INVALID, "Godot does not import a Unity .asset; give the sidecar \"godot\" to a .png");
    uint64_t bytes = data_bytes(plan->texture);
    return bytes <= INT32_MAX ||
           nb_fail(error, NB_INVALID, "a Unity texture holds under 2 GiB, and this is %" PRIu64 " MiB", bytes / NB_MIB);
}

/* True if YAML reads this as the same text without quotes, and not as a number, a truth value or nothing. */
static bool is_plain_name(const char *name) {
    static const char *const reserved[] = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-. ";
    enum { LETTERS = 52 };
    size_t length = strlen(name);
    bool plain = memchr(allowed, name[0], LETTERS) && strspn(name, allowed) == length && name[length - 1] != ' ';
    for (size_t i = 0; plain && i < NB_COUNT(reserved); i++)
        plain = !nb_names_equal(name, reserved[i]);
    return plain;
}

static void add_object(nb_text *text, nb_texture_kind kind, const char *name) {
    static const struct {
        const char *name;
        int version;
    } classes[] = {[NB_TEXTURE_3D] = {"Texture3D", 3},
                   [NB_TEXTURE_2D] = {"Texture2D", 2},
                   [NB_TEXTURE_ARRAY] = {"Texture2DArray", 2}};
    uint32_t id = nb_unity_object_id(kind);
    nb_text_printf(text, "%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n--- !u!%u &%u\n%s:\n", id / 100000, id,
                   classes[kind].name);
    nb_text_add(text, "  m_ObjectHideFlags: 0\n  m_CorrespondingSourceObject: {fileID: 0}\n"
                      "  m_PrefabInstance: {fileID: 0}\n  m_PrefabAsset: {fileID: 0}\n  m_Name: ");
    (is_plain_name(name) ? nb_text_add : nb_text_add_json)(text, name);
    nb_text_add(text, "\n  m_ImageContentsHash:\n    serializedVersion: 2\n    Hash: 00000000000000000000000000000000\n"
                      "  m_ForcedFallbackFormat: 4\n  m_DownscaleFallback: 0\n  m_IsAlphaChannelOptional: 0\n");
    nb_text_printf(text, "  serializedVersion: %d\n", classes[kind].version);
}

static void add_sampler(nb_text *text, const nb_plan *plan) {
    nb_text_add(text, "  m_TextureSettings:\n    serializedVersion: 2\n    m_FilterMode: 1\n    m_Aniso: 1\n"
                      "    m_MipBias: 0\n");
    for (int axis = 0; axis < 3; axis++)
        nb_text_printf(text, "    m_Wrap%c: %d\n", 'U' + axis, nb_texture_repeats(plan, axis) ? REPEAT : CLAMP);
}

/* A Texture3D and a Texture2DArray have the same members. */
static void add_layered_members(nb_text *text, const nb_plan *plan) {
    const nb_texture *texture = &plan->texture;
    const uint32_t *side = texture->size.side;
    nb_text_printf(text, "  m_ColorSpace: %d\n  m_Format: %u\n", nb_is_tagged_srgb(plan),
                   nb_code_of(NB_CODE_UNITY, texture->format));
    nb_text_printf(text, "  m_Width: %u\n  m_Height: %u\n  m_Depth: %u\n", side[0], side[1], side[2]);
    nb_text_printf(text, "  m_MipCount: %d\n  m_DataSize: %" PRIu64 "\n", texture->levels, data_bytes(*texture));
    add_sampler(text, plan);
    nb_text_add(text, "  m_UsageMode: 0\n  m_IsReadable: 0\n");
}

static void add_2d_members(nb_text *text, const nb_plan *plan) {
    const nb_texture *texture = &plan->texture;
    nb_text_printf(text, "  m_Width: %u\n  m_Height: %u\n", texture->size.side[0], texture->size.side[1]);
    nb_text_printf(text, "  m_CompleteImageSize: %" PRIu64 "\n  m_MipsStripped: 0\n", data_bytes(*texture));
    nb_text_printf(text, "  m_TextureFormat: %u\n  m_MipCount: %d\n",
                   nb_code_of(NB_CODE_UNITY_TEXTURE, texture->format), texture->levels);
    nb_text_add(text, "  m_IsReadable: 0\n  m_StreamingMipmaps: 0\n  m_StreamingMipmapsPriority: 0\n"
                      "  m_AlphaIsTransparency: 0\n  m_ImageCount: 1\n  m_TextureDimension: 2\n");
    add_sampler(text, plan);
    nb_text_printf(text, "  m_LightmapFormat: 0\n  m_ColorSpace: %d\n  m_PlatformBlob: \n", nb_is_tagged_srgb(plan));
}

static void add_head(nb_text *text, const nb_plan *plan, const char *name) {
    add_object(text, plan->texture.kind, name);
    (plan->texture.kind == NB_TEXTURE_2D ? add_2d_members : add_layered_members)(text, plan);
    /* Unity passes over a key that it does not know. */
    char label[NB_LABEL_BYTES];
    if (*nb_label_format(plan->label, label))
        nb_text_printf(text, LABEL_KEY "%s\n", label);
    nb_text_printf(text, "  image data: %" PRIu64 DATA_KEY, data_bytes(plan->texture));
}

static bool start(nb_encoder *encoder, nb_error *error) {
    static const char tail[] = "\n  m_StreamData:\n    serializedVersion: 2\n    offset: 0\n    size: 0\n    path: \n";
    char *name = nb_path_stem(encoder->plan.output->path, error);
    if (!name)
        return false;
    nb_text head = {0};
    add_head(&head, &encoder->plan, name);
    free(name);
    encoder->plan.texture.is_hex = true;
    uint64_t end = nb_place_layers(&encoder->plan.texture, head.length);
    bool framed = nb_text_check(&head, error) && nb_bytes_append(encoder->file, head.bytes, head.length, error) &&
                  encoder->file->write(encoder->file, end, tail, sizeof tail - 1, error);
    nb_text_free(&head);
    return framed;
}

const nb_container nb_asset = {
    .extension = ".asset",
    .options = NB_OPTION_MIPS | NB_OPTION_SRGB | NB_OPTION_SIDECAR,
    .is_texture = true,
    .codes = NB_CODE_UNITY,
    .stores_tiling = true,
    .is_upright = true,
    .formats_rows = true,
    .check = check,
    .start = start,
};
