#include "format/detect.h"

#include "base/path.h"
#include "format/containers.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name, *extension, *magic; /* the last two may be NULL */
    nb_header_reader *read_header;
    bool is_texture;
    bool is_picture;     /* it can be a frame of a sequence */
    bool has_weak_magic; /* so short that bare voxels may well start with it */
} file_type;

static bool refuse_picture(nb_decoder *decoder, nb_error *error) {
    return nb_fail(error, NB_INVALID, "%s is not supported; save it as a PNG or, to keep floats, as an EXR",
                   decoder->about.container);
}

enum { RAW, ASSET, TGA, FGA, WEBP };
static const file_type types[] = {
    [RAW] = {.name = "raw", .extension = ".raw", .read_header = nb_raw_read},
    [ASSET] = {"asset", ".asset", "%YAML", nb_asset_read, .is_texture = true},
    [TGA] = {"tga", ".tga", NULL, nb_tga_read, .is_picture = true},
    [FGA] = {.name = "fga", .extension = ".fga", .read_header = nb_fga_read},
    [WEBP] = {"WebP", ".webp", "WEBPVP8", refuse_picture, .is_picture = true},
    {"TIFF", ".tif", "II*", refuse_picture, .is_picture = true, .has_weak_magic = true},
    {"TIFF", ".tiff", "MM", refuse_picture, .is_picture = true, .has_weak_magic = true},
    {"vf", ".vf", "VF_", nb_vf_read, .has_weak_magic = true},
    {"ktx2", ".ktx2", NB_KTX2_MAGIC, nb_ktx2_read, .is_texture = true},
    {"ktx", ".ktx", NB_KTX_MAGIC, nb_ktx_read, .is_texture = true},
    {"dds", ".dds", "DDS ", nb_dds_read, .is_texture = true},
    {"png", ".png", NB_PNG_MAGIC, nb_png_read, .is_picture = true},
    {"bmp", ".bmp", "BM", nb_bmp_read, .is_picture = true, .has_weak_magic = true},
    {"jpeg", ".jpg", "\xff\xd8\xff", nb_jpeg_read, .is_picture = true, .has_weak_magic = true},
    {"jpeg", ".jpeg", "\xff\xd8\xff", nb_jpeg_read, .is_picture = true, .has_weak_magic = true},
    {"exr", ".exr", "v/1\x01", nb_exr_read, .is_picture = true, .has_weak_magic = true},
    {"shadertoy", NULL, "BIN", nb_shadertoy_read, .has_weak_magic = true},
};

/* The start of a file, and a 0. */
typedef struct {
    uint8_t bytes[256 + 1];
    size_t size;
} head;

static bool read_head(nb_byte_reader *file, head *start, nb_error *error) {
    *start = (head){.size = (size_t)NB_MIN(file->size, sizeof start->bytes - 1)};
    return nb_bytes_read(file, 0, start->bytes, start->size, error);
}

/* Both give NULL if there is none. */
static const file_type *type_by_extension(const char *path) {
    for (size_t i = 0; i < NB_COUNT(types); i++)
        if (types[i].extension && nb_path_has_extension(path, types[i].extension))
            return &types[i];
    return NULL;
}

static const file_type *type_by_content(const head *start) {
    for (size_t i = 0; i < NB_COUNT(types); i++) {
        const uint8_t *bytes = start->bytes + (i == ASSET  ? nb_bom_length(start->bytes, start->size)
                                               : i == WEBP ? 8
                                                           : 0);
        if (types[i].magic && memcmp(bytes, types[i].magic, strlen(types[i].magic)) == 0)
            return &types[i];
    }
    return NULL;
}

bool nb_is_picture_path(const char *path) {
    const file_type *named = type_by_extension(path);
    return named && named->is_picture;
}

static bool is_lfs_pointer(const head *start) {
    static const char first_line[] = "version https://git-lfs.";
    return memcmp(start->bytes + nb_bom_length(start->bytes, start->size), first_line, sizeof first_line - 1) == 0;
}

static bool is_utf16(const head *start) {
    return memcmp(start->bytes, "\xff\xfe", 2) == 0 || memcmp(start->bytes, "\xfe\xff", 2) == 0;
}

static bool is_text(const head *start) {
    for (size_t i = 0; i < start->size; i++)
        if (start->bytes[i] < ' ' && (start->bytes[i] < '\t' || start->bytes[i] > '\r'))
            return is_utf16(start);
    return true;
}

/* True if it starts with an object or a comment. */
static bool looks_like_json(const head *start) {
    size_t at = is_utf16(start) ? 2 : nb_bom_length(start->bytes, start->size);
    while (at < start->size && strchr(" \t\r\n", start->bytes[at])) /* which skips UTF-16's zeros too */
        at++;
    return is_text(start) && (start->bytes[at] == '{' || start->bytes[at] == '/');
}

/* Bare voxels can look like anything, so a size that fits to the byte counts for more than how a file starts. */
static bool hint_fits(const nb_input_hint *hint, uint64_t size) {
    return size > hint->offset &&
           size - hint->offset == nb_multiply(nb_extent_voxels(hint->size), NB_MAX(nb_voxel_bytes(hint->format), 1));
}

/* Enters the path of a raw file's description, if there is one. */
static bool find_description(nb_decoder *decoder, nb_error *error) {
    size_t size = strlen(decoder->path) + sizeof NB_DESCRIPTION_SUFFIX;
    char *path = nb_arena_allocate(&decoder->memory, size, 1, error);
    if (!path)
        return false;
    snprintf(path, size, "%s" NB_DESCRIPTION_SUFFIX, decoder->path);
    decoder->about.description_path = decoder->files->kind_of(decoder->files, path) == NB_PATH_MISSING ? NULL : path;
    return true;
}

bool nb_is_volume_file(const nb_file_system *files, const char *path, const nb_input_hint *hint) {
    const file_type *named = type_by_extension(path);
    nb_error error;
    head start;
    nb_byte_reader *file = files->open(files, path, &error);
    bool is_read = file && read_head(file, &start, &error);
    uint64_t size = file ? file->size : 0;
    nb_bytes_close(file);
    if (!is_read)
        return !nb_path_has_extension(path, ".json");
    if (named == &types[RAW] || is_lfs_pointer(&start) || type_by_content(&start))
        return true;
    if (nb_path_has_extension(path, ".json"))
        return false;
    if (hint && hint_fits(hint, size))
        return true;
    nb_decoder raw = {.files = files, .path = path};
    bool may_be_raw = !find_description(&raw, &error) || raw.about.description_path;
    nb_decoder_close(&raw);
    return !looks_like_json(&start) && (may_be_raw || named || !is_text(&start));
}

static bool refuse(const file_type *named, const head *start, nb_error *error) {
    if (start->size == 0)
        return nb_fail(error, NB_INVALID, "the file is empty");
    if (named == &types[ASSET] && !is_text(start))
        return nb_fail(error, NB_INVALID,
                       "a binary Unity asset is not supported; set Asset Serialization to Force Text");
    if (named)
        return nb_fail(error, NB_INVALID,
                       "the file does not start as a %s file does; is it cut short, or another kind?",
                       named->extension);
    return nb_fail(error, NB_INVALID,
                   "not a KTX2, KTX, PNG, EXR, DDS or Unity volume, nor a BMP, TGA or JPEG; for bare voxels give "
                   "--input-size and --input-format");
}

static bool identify(nb_decoder *decoder, const file_type **type, nb_error *error) {
    head start;
    if (!read_head(decoder->file, &start, error))
        return false;
    if (is_lfs_pointer(&start))
        return nb_fail(error, NB_INVALID, "this is a Git LFS pointer, not the volume itself; run `git lfs pull`");
    const nb_input_hint *hint = &decoder->hint;
    const file_type *named = type_by_extension(decoder->path);
    bool fits = hint_fits(hint, decoder->file->size);
    *type = type_by_content(&start);
    if (!*type && (named == &types[TGA] || named == &types[FGA]) && start.size > 0)
        *type = named;
    if (named && named != &types[RAW] && !(fits && hint->offset > 0))
        return *type || refuse(named, &start, error);
    if (fits)
        *type = NULL;
    if (*type && !named && !(*type)->has_weak_magic)
        return true;
    if (!find_description(decoder, error))
        return false;
    if (decoder->about.description_path || (!*type && (named || hint->size.side[0] != 0)))
        *type = &types[RAW];
    return *type || refuse(named, &start, error);
}

bool nb_decoder_open(nb_decoder *decoder, nb_error *error) {
    const file_type *type = NULL;
    decoder->file = decoder->files->open(decoder->files, decoder->path, error);
    if (!decoder->file)
        return false;
    decoder->path = decoder->file->path;
    decoder->reopen = nb_decoder_open;
    decoder->about = (nb_reader_info){.info = {.tile = {true, true, true}, .tile_is_guessed = {true, true, true}},
                                      .compression = "none"};
    if (!identify(decoder, &type, error))
        return nb_decoder_fail(decoder, error);
    decoder->about.container = type->name;
    return (type->read_header(decoder, error) && nb_decoder_complete(decoder, type->is_texture, error)) ||
           nb_decoder_fail(decoder, error);
}
