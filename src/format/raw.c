/* Bare voxels. Their size and format stand in a JSON file beside them, or come from the user. */
#include "base/path.h"
#include "format/containers.h"
#include "format/slicing.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    nb_input_hint voxels;
    nb_label label;
} raw_description;

static bool start(nb_encoder *encoder, nb_error *error) {
    const nb_plan *plan = &encoder->plan;
    const uint32_t *side = plan->texture.size.side;
    char label[NB_LABEL_BYTES], member[sizeof label + 32] = "", text[sizeof member + 128];
    char *path = nb_format_string(error, "%s" NB_DESCRIPTION_SUFFIX, plan->output->path);
    if (*nb_label_format(plan->label, label))
        snprintf(member, sizeof member, ", \"" NB_LABEL_KEY "\": \"%s\"", label);
    snprintf(text, sizeof text, "{\"size\": [%u, %u, %u], \"format\": \"%s\"%s}\n", side[0], side[1], side[2],
             nb_voxel_format_name(plan->texture.format.voxel), member);
    bool saved = path && nb_file_save(encoder->destination, path, text, strlen(text), error);
    free(path);
    return saved;
}

static bool parse_side(const cJSON *item, uint32_t *side) {
    if (!item || !cJSON_IsNumber(item) || !(item->valuedouble >= 0 && item->valuedouble <= UINT32_MAX))
        return false;
    *side = (uint32_t)item->valuedouble;
    return *side == item->valuedouble;
}

static bool parse_size(const cJSON *item, nb_extent *size) {
    if (cJSON_IsString(item))
        return nb_extent_parse(item->valuestring, size);
    bool is_list = cJSON_IsArray(item) && cJSON_GetArraySize(item) == 3;
    for (int axis = 0; axis < 3; axis++)
        if (!parse_side(is_list ? cJSON_GetArrayItem(item, axis) : item, &size->side[axis]))
            return false;
    return true;
}

static bool parse_keys(const cJSON *root, raw_description *description, nb_error *error) {
    if (!parse_size(cJSON_GetObjectItem(root, "size"), &description->voxels.size))
        return nb_fail(error, NB_INVALID, "\"size\" must be three whole numbers, such as [128, 128, 64]");
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(root, "format"));
    const nb_choice *format = name ? nb_choice_find(nb_input_formats, name) : NULL;
    if (!format)
        return nb_fail(error, NB_INVALID, "\"format\" must name a format, such as \"r8\" or \"rgba16f\"");
    description->voxels.format = nb_voxel_format_from_choice(format->value);
    /* Other keys are ignored, so a value that is no label may be the user's own. */
    const char *label = cJSON_GetStringValue(cJSON_GetObjectItem(root, NB_LABEL_KEY));
    if (label && !nb_label_parse(label, &description->label, &(nb_error){0}))
        description->label = (nb_label){0};
    return nb_extent_check(description->voxels.size, error);
}

/* `text` has a 0 after its `size` bytes. Other keys are ignored. */
static bool parse_description(const char *text, size_t size, raw_description *description, nb_error *error) {
    errno = 0; /* cJSON reports a lack of memory like a syntax error */
    cJSON *root = strlen(text) == size ? cJSON_ParseWithOpts(text + nb_bom_length(text, size), NULL, true) : NULL;
    if (!root && errno == ENOMEM)
        return nb_fail(error, NB_SYSTEM, "out of memory");
    bool parsed = cJSON_IsObject(root) ? parse_keys(root, description, error)
                                       : nb_fail(error, NB_INVALID,
                                                 "not a JSON object such as {\"size\": [64, 64, 64], \"format\": "
                                                 "\"r8\"}, without comments or trailing commas");
    cJSON_Delete(root);
    return parsed;
}

static bool load_description(const nb_file_system *files, const char *path, raw_description *description,
                             nb_error *error) {
    size_t size = 0;
    char *text = nb_file_load_text(files, path, NB_MIB, &size, error);
    bool parsed = text && parse_description(text, size, description, error);
    if (text && !parsed)
        nb_error_prefix(error, path);
    free(text);
    return parsed;
}

static bool complete_hint(const nb_byte_reader *file, nb_input_hint *hint, nb_error *error) {
    if (hint->size.side[0] == 0)
        return nb_fail(error, NB_INVALID,
                       "bare voxels do not say their size: put %s" NB_DESCRIPTION_SUFFIX
                       " beside them, or give --input-size and --input-format (\"input\" in a preset)",
                       nb_path_name(file->path));
    if (!nb_extent_check(hint->size, error))
        return false;
    /* Only r8 has one byte a voxel. Two bytes could be any of three formats. */
    if (hint->format.channels == 0 && file->size == nb_extent_voxels(hint->size) + hint->offset)
        hint->format = (nb_voxel_format){NB_UNORM8, 1};
    return hint->format.channels != 0 ||
           nb_fail(
               error, NB_INVALID,
               "bare voxels do not say their format: give --input-format (\"input\": {\"format\": ...} in a preset)");
}

bool nb_raw_read(nb_decoder *decoder, nb_error *error) {
    raw_description found = {.voxels = decoder->hint};
    const char *description = decoder->about.description_path;
    if (description ? !load_description(decoder->files, description, &found, error)
                    : !complete_hint(decoder->file, &found.voxels, error))
        return false;
    const nb_input_hint said = found.voxels;
    decoder->texture = (nb_texture){.format = {.voxel = said.format}, .size = said.size, .levels = 1};
    uint64_t expected = nb_level_bytes(&decoder->texture, 0);
    /* A file that its description fits has no header, whatever is said of other inputs. */
    uint32_t offset = description && decoder->file->size == expected ? 0 : said.offset;
    char header[48] = "";
    if (offset > 0)
        snprintf(header, sizeof header, " after a header of %u", offset);
    if (decoder->file->size != nb_place_levels(&decoder->texture, offset, 0))
        return nb_fail(error, NB_INVALID, "%ux%ux%u in %s takes %" PRIu64 " bytes%s, but the file has %" PRIu64,
                       said.size.side[0], said.size.side[1], said.size.side[2], nb_voxel_format_name(said.format),
                       expected, header, decoder->file->size);
    decoder->label = found.label;
    return nb_slice_texture(decoder, error);
}

const nb_container nb_raw = {.extension = ".raw", .start = start};
