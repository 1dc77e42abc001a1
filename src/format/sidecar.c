/* Engines and their users edit these files too, so ours are changed line by line and never parsed and printed again.
 * A new sidecar is a template that goes through the same edits. */
#include "format/sidecar.h"

#include "format/codes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUID_DIGITS = 32 };

typedef struct {
    nb_text *text;
    const char *line_end; /* the file's own */
    bool is_yaml;
} document;

static size_t line_length(const char *line) {
    return strcspn(line, "\r\n");
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != 0);
}

static bool starts_with(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0;
}

/* NULL if no line starts so. */
static const char *find_line(const nb_text *text, const char *start) {
    if (!text->bytes)
        return NULL;
    const char *line = text->bytes + nb_bom_length(text->bytes, text->length);
    while (*line && !starts_with(line, start))
        line = next_line(line);
    return *line ? line : NULL;
}

/* Replaces `count` bytes at `at` with `lines`, in which \n stands for the file's line end. */
static void splice(document *file, const char *at, size_t count, const char *lines) {
    nb_text changed = {.failed = file->text->failed};
    nb_text_append(&changed, file->text->bytes, (size_t)(at - file->text->bytes));
    for (; *lines; lines = next_line(lines)) {
        nb_text_append(&changed, lines, line_length(lines));
        nb_text_add(&changed, lines[line_length(lines)] ? file->line_end : "");
    }
    nb_text_add(&changed, at + count);
    nb_text_free(file->text);
    *file->text = changed;
}

static void restart(document *file) {
    nb_text_free(file->text);
    file->line_end = "\n";
}

/* Adds `lines`, which start with \n, after the last line. */
static void append(document *file, const char *lines) {
    size_t end = file->text->length;
    while (end > 0 && strchr("\r\n", file->text->bytes[end - 1]))
        end--;
    if (file->text->bytes)
        splice(file, file->text->bytes + end, 0, lines);
}

/* The line of `key`, which has its indentation and its separator, or else the last line of the section. */
static const char *find_key(const document *file, const char *section, const char *key) {
    const char *last = find_line(file->text, section);
    for (const char *line = last ? next_line(last) : ""; *line && !starts_with(last, key); line = next_line(line)) {
        size_t indent = strspn(line, " ");
        if (indent == line_length(line))
            continue;
        if (file->is_yaml ? indent < strspn(key, " ") : *line == '[')
            break;
        last = line;
    }
    return last;
}

static void set_text(document *file, const char *section, const char *key, const char *value) {
    const char *line = find_key(file, section, key);
    if (!line)
        return;
    char entry[128];
    snprintf(entry, sizeof entry, "\n%s%s%s", key, file->is_yaml ? " " : "", value);
    if (starts_with(line, key))
        splice(file, line, line_length(line), entry + 1);
    else
        splice(file, line + line_length(line), 0, entry);
}

static void set_number(document *file, const char *section, const char *key, uint32_t number) {
    char value[16];
    snprintf(value, sizeof value, "%u", number);
    set_text(file, section, key, value);
}

static long long number_or(const document *file, const char *section, const char *key, long long fallback) {
    const char *line = find_key(file, section, key);
    return line && starts_with(line, key) ? strtoll(line + strlen(key), NULL, 10) : fallback;
}

/* A limit that is higher already is the user's own. */
static void raise_number(document *file, const char *section, const char *key, uint32_t least) {
    if (number_or(file, section, key, -1) < least)
        set_number(file, section, key, least);
}

/* FNV-1a, then SplitMix64's last step, so that every bit depends on every byte. Projects hold these ids: never change
 * them. */
static uint64_t hash_name(const nb_output *output, uint64_t salt) {
    const char *name = output->id ? output->id : output->name;
    uint64_t hash = 0xcbf29ce484222325u ^ salt * 0x9e3779b97f4a7c15u;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 0x100000001b3u;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9u;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111ebu;
    return hash ^ hash >> 31;
}

/* Its digits, or NULL. */
static const char *find_guid(const nb_text *text) {
    const char *line = find_line(text, "guid: "), *digits = line ? line + strlen("guid: ") : "";
    return strspn(digits, "0123456789abcdefABCDEF") == GUID_DIGITS ? digits : NULL;
}

/* Starts the file afresh, unless it is for this importer already. A GUID that it has stays. */
static bool restart_meta(document *file, const nb_plan *plan, const char *importer) {
    nb_text *text = file->text;
    const char *old_guid = find_guid(text);
    if (old_guid && find_line(text, importer))
        return false;
    char guid[GUID_DIGITS + 1];
    if (old_guid)
        snprintf(guid, sizeof guid, "%.*s", GUID_DIGITS, old_guid);
    else
        snprintf(guid, sizeof guid, "%016" PRIx64 "%016" PRIx64, hash_name(plan->output, 1),
                 hash_name(plan->output, 2));
    restart(file);
    nb_text_printf(text, "fileFormatVersion: 2\nguid: %s\n%s\n", guid, importer);
    return true;
}

#define META_ENDING "  userData: \n  assetBundleName: \n  assetBundleVariant: \n"
#define NATIVE_IMPORTER "NativeFormatImporter:"
#define TEXTURE_IMPORTER "TextureImporter:"
#define MIPMAPS "  mipmaps:"
#define SAMPLER "  textureSettings:"
#define PLATFORMS "  platformSettings:"
#define DEFAULT_PLATFORM "    buildTarget: DefaultTexturePlatform"
#define NEW_PLATFORMS PLATFORMS "\n  - serializedVersion: 3\n" DEFAULT_PLATFORM

static void edit_asset_meta(document *file, const nb_plan *plan) {
    if (restart_meta(file, plan, NATIVE_IMPORTER))
        nb_text_add(file->text, "  externalObjects: {}\n  mainObjectFileID: 0\n" META_ENDING);
    set_number(file, NATIVE_IMPORTER, "  mainObjectFileID:", nb_unity_object_id(plan->texture.kind));
}

static void add_sheet_meta(nb_text *text) {
    nb_text_add(text, "  internalIDToNameTable: []\n  externalObjects: {}\n  serializedVersion: 12\n" MIPMAPS "\n"
                      "    mipMapMode: 0\n    enableMipMap: 0\n    sRGBTexture: 0\n  isReadable: 0\n"
                      "  maxTextureSize: 2048\n  textureSettings:\n    serializedVersion: 2\n    filterMode: 1\n"
                      "    aniso: 1\n    mipBias: 0\n"
                      "  nPOTScale: 0\n  alphaUsage: 1\n  alphaIsTransparency: 0\n  textureType: 0\n"
                      "  textureShape: 8\n  flipbookRows: 1\n  flipbookColumns: 1\n  ignorePngGamma: 1\n" NEW_PLATFORMS
                      "\n    maxTextureSize: 2048\n    resizeAlgorithm: 0\n    textureFormat: -1\n"
                      "    textureCompression: 0\n    crunchedCompression: 0\n    overridden: 0\n" META_ENDING);
}

/* Unity's modes are repeat, clamp, and two that mirror. Those two are the user's own, and fit any tiling. */
static void edit_wrap_modes(document *file, const nb_plan *plan) {
    static const char *const keys[] = {"    wrapU:", "    wrapV:", "    wrapW:"};
    if (!find_line(file->text, SAMPLER))
        append(file, "\n" SAMPLER "\n    serializedVersion: 2");
    for (int axis = 0; axis < 3; axis++)
        if (number_or(file, SAMPLER, keys[axis], 0) <= 1)
            set_number(file, SAMPLER, keys[axis], !nb_texture_repeats(plan, axis));
}

/* Unity widens a grey volume to three or four channels, unless its type is Single Channel. A grey 2D texture stays as
 * it is, since particles would draw a single channel red. */
static void edit_texture_type(document *file, const nb_plan *plan) {
    enum { DEFAULT = 0, SINGLE_CHANNEL = 10, RED = 1 };
    bool is_grey = plan->stored.format.channels == 1;
    if (is_grey && plan->texture.kind != NB_TEXTURE_2D) {
        set_number(file, TEXTURE_IMPORTER, "  textureType:", SINGLE_CHANNEL);
        set_number(file, TEXTURE_IMPORTER, "  singleChannelComponent:", RED);
        set_number(file, TEXTURE_IMPORTER, "  alphaUsage:", 0);
    } else if (number_or(file, TEXTURE_IMPORTER, "  textureType:", DEFAULT) == SINGLE_CHANNEL &&
               (!is_grey || number_or(file, TEXTURE_IMPORTER, "  textureShape:", 1) != 1)) {
        set_number(file, TEXTURE_IMPORTER, "  textureType:", DEFAULT);
        set_number(file, TEXTURE_IMPORTER, "  alphaUsage:", 1);
    }
}

/* Settings for single platforms are the user's, and stay. */
static void edit_sheet_meta(document *file, const nb_plan *plan) {
    static const uint32_t shapes[] = {[NB_TEXTURE_2D] = 1, [NB_TEXTURE_ARRAY] = 4, [NB_TEXTURE_3D] = 8};
    if (restart_meta(file, plan, TEXTURE_IMPORTER))
        add_sheet_meta(file->text);
    if (!find_line(file->text, MIPMAPS))
        append(file, "\n" MIPMAPS);
    if (!find_line(file->text, PLATFORMS))
        append(file, "\n" PLATFORMS);
    const char *platforms = find_line(file->text, PLATFORMS);
    if (platforms && !find_line(file->text, DEFAULT_PLATFORM))
        splice(file, platforms, line_length(platforms), NEW_PLATFORMS);

    uint32_t size = 32;
    while (size < NB_MAX(plan->sheet.size.side[0], plan->sheet.size.side[1]) && size < NB_LARGE_IMAGE)
        size *= 2;
    edit_wrap_modes(file, plan);
    edit_texture_type(file, plan);
    set_number(file, MIPMAPS, "    enableMipMap:", plan->output->options.mips);
    set_number(file, MIPMAPS, "    sRGBTexture:", plan->stored.content == NB_HOLDS_COLOR);
    raise_number(file, TEXTURE_IMPORTER, "  maxTextureSize:", size);
    set_number(file, TEXTURE_IMPORTER, "  nPOTScale:", 0);
    set_number(file, TEXTURE_IMPORTER, "  textureShape:", shapes[plan->texture.kind]);
    set_number(file, TEXTURE_IMPORTER, "  flipbookRows:", plan->sheet.rows);
    set_number(file, TEXTURE_IMPORTER, "  flipbookColumns:", plan->sheet.columns);
    if (plan->stored.is_premultiplied) /* or Unity would spread colour into the transparent pixels */
        set_number(file, TEXTURE_IMPORTER, "  alphaIsTransparency:", 0);
    raise_number(file, DEFAULT_PLATFORM, "    maxTextureSize:", size);
    set_number(file, DEFAULT_PLATFORM, "    textureCompression:", 0);
}

/* Godot adds the paths, which depend on where the project is, when it imports. */
static void add_import(nb_text *text, const nb_plan *plan) {
    static const char digits[] = "abcdefghijklmnopqrstuvwxy012345678"; /* Godot's base of 34 */
    enum { BASE = sizeof digits - 1 };
    char uid[16] = {0}, *start = uid + sizeof uid - 1;
    for (uint64_t id = hash_name(plan->output, 1) >> 1 | 1; id > 0; id /= BASE)
        *--start = digits[id % BASE];
    nb_text_printf(text,
                   "[remap]\n\nimporter=\ntype=\nuid=\"uid://%s\"\n\n[params]\n\ncompress/mode=0\n"
                   "compress/high_quality=false\ncompress/lossy_quality=0.7\ncompress/hdr_compression=1\n"
                   "compress/channel_pack=0\nmipmaps/generate=false\nmipmaps/limit=-1\n",
                   start);
}

static void edit_import(document *file, const nb_plan *plan) {
    static const struct {
        const char *name, *type;
    } importers[] = {
        [NB_TEXTURE_3D] = {"\"3d_texture\"", "\"CompressedTexture3D\""},
        [NB_TEXTURE_2D] = {"\"texture\"", "\"CompressedTexture2D\""},
        [NB_TEXTURE_ARRAY] = {"\"2d_array_texture\"", "\"CompressedTexture2DArray\""},
    };
    if (!find_line(file->text, "[remap]")) {
        restart(file);
        add_import(file->text, plan);
    }
    if (!find_line(file->text, "[params]"))
        append(file, "\n\n[params]");
    set_text(file, "[remap]", "importer=", importers[plan->texture.kind].name);
    set_text(file, "[remap]", "type=", importers[plan->texture.kind].type);
    set_number(file, "[params]", "compress/mode=", 0);
    set_text(file, "[params]", "mipmaps/generate=", plan->output->options.mips ? "true" : "false");
    if (plan->texture.kind == NB_TEXTURE_2D) {
        /* By default Godot recolours transparent pixels, and compresses a texture once a 3D material uses it. */
        set_text(file, "[params]", "process/fix_alpha_border=", "false");
        set_number(file, "[params]", "detect_3d/compress_to=", 0);
        if (plan->stored.is_premultiplied)
            set_text(file, "[params]", "process/premult_alpha=", "false");
        return;
    }
    set_number(file, "[params]", "slices/horizontal=", plan->sheet.columns);
    set_number(file, "[params]", "slices/vertical=", plan->sheet.rows);
}

char *nb_sidecar_path(const nb_plan *plan, nb_error *error) {
    bool is_unity = plan->output->options.sidecar == NB_SIDECAR_UNITY;
    return nb_format_string(error, "%s%s", plan->output->path, is_unity ? ".meta" : ".import");
}

bool nb_sidecar_edit(const nb_plan *plan, nb_text *text, nb_error *error) {
    if (!nb_text_check(text, error))
        return false;
    text->length = strlen(text->bytes); /* a crash can leave zeros at a file's end */
    bool is_unity = plan->output->options.sidecar == NB_SIDECAR_UNITY;
    document file = {text, strstr(text->bytes, "\r\n") ? "\r\n" : "\n", is_unity};
    if (!is_unity)
        edit_import(&file, plan);
    else if (plan->container->is_image)
        edit_sheet_meta(&file, plan);
    else
        edit_asset_meta(&file, plan);
    return nb_text_check(text, error);
}

/* What cannot be edited may still hold the id that a project refers to, so it is not replaced either. */
static bool check_editable(const nb_plan *plan, const char *path, const nb_text *text, nb_error *error) {
    bool is_unity = plan->output->options.sidecar == NB_SIDECAR_UNITY;
    const char *start = text->bytes + nb_bom_length(text->bytes, text->length);
    if (start[strspn(start, " \t\r\n")] == 0 || (is_unity ? find_guid(text) : find_line(text, "[remap]")))
        return true;
    return nb_fail(error, NB_INVALID,
                   "%s: this is not UTF-8 text with a %s line, so it cannot be updated; restore it, or delete it to "
                   "get a new one",
                   path, is_unity ? "valid \"guid:\"" : "\"[remap]\"");
}

bool nb_sidecar_compose(const nb_plan *plan, const nb_file_system *files, nb_sidecar_file *sidecar, nb_error *error) {
    *sidecar = (nb_sidecar_file){.path = nb_sidecar_path(plan, error)};
    nb_text *text = &sidecar->text;
    size_t size = 0;
    bool exists = sidecar->path && files->kind_of(files, sidecar->path) == NB_PATH_FILE;
    char *old = exists ? nb_file_load(files, sidecar->path, 16 * NB_MIB, &size, error) : NULL;
    if (old)
        nb_text_append(text, old, size);
    bool composed = sidecar->path && (old || !exists) && nb_text_check(text, error) &&
                    check_editable(plan, sidecar->path, text, error) && nb_sidecar_edit(plan, text, error);
    sidecar->is_stale = composed && old && (text->length != size || memcmp(text->bytes, old, size) != 0);
    free(old);
    return composed;
}

void nb_sidecar_free(nb_sidecar_file *sidecar) {
    free(sidecar->path);
    nb_text_free(&sidecar->text);
}
