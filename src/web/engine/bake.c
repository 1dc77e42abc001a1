/* The library, for the page's pictures. */
#include "library/bake.h"
#include "library/preset.h"
#include "volume/volume.h"
#include "web/engine/engine.h"

#include <stdlib.h>

static nb_memo memo;

void *nb_web_allocate(size_t bytes) {
    return malloc(bytes);
}

void nb_web_release(void *memory) {
    free(memory);
}

void nb_web_tell(const nb_message *message) {
    nb_page_message(message->severity == NB_SEVERITY_WARNING ? message->name : "", message->file, message->line,
                    message->column, message->key, message->detail);
}

bool nb_web_fail(const char *detail) {
    nb_page_message("", "", 0, 0, "", detail);
    return false;
}

static void on_message(void *context, const nb_message *message) {
    (void)context;
    nb_web_tell(message);
}

static bool on_progress(void *context, double done) {
    (void)context;
    nb_page_progress(done);
    return true;
}

static void read_preset(void *context, nb_preset_request *request) {
    (void)context;
    request->text = nb_page_preset(request->path);
    request->error = request->text ? NULL : "the editor does not have this preset";
}

/* An even grey stands in for a volume that the page lacks, so that the rest of the preset can still be tuned. */
static void read_volume(void *context, nb_volume_request *request) {
    (void)context;
    static const uint8_t grey[] = {128, 128, 128, 128};
    const nb_volume_layout hint = request->hint;
    uint32_t numbers[] = {
        hint.width,           hint.height,           hint.depth,           (uint32_t)hint.channels, hint.type,
        request->hint_offset, request->hint_grid[0], request->hint_grid[1]};
    const void *bytes = nb_page_volume(request->path, numbers);
    nb_volume_layout layout = {numbers[0], numbers[1], numbers[2], (int)numbers[3], (nb_texel_type)numbers[4]};
    if (!bytes)
        request->volume = nb_volume_from_raw(grey, sizeof grey, (nb_volume_layout){1, 1, 1, 4, NB_TEXEL_UNORM8});
    else
        request->volume =
            layout.width ? nb_volume_from_raw(bytes, numbers[5], layout) : nb_volume_from_ktx2(bytes, numbers[5]);
}

nb_bake_def nb_web_bake_def(void) {
    nb_bake_def def = nb_bake_defaults();
    def.read_volume = read_volume;
    def.on_progress = on_progress;
    def.on_message = on_message;
    return def;
}

static void tell_info(nb_volume_info info, nb_content content) {
    nb_page_info(info.width, info.height, info.depth, info.channels, nb_voxel_formats[info.format - NB_FORMAT_R8].name,
                 info.tiling[0] | info.tiling[1] << 1 | info.tiling[2] << 2, nb_choice_name(nb_contents, (int)content));
}

nb_preset *nb_web_open(const char *path, const char *text, const char *setting) {
    nb_preset_def def = nb_preset_defaults();
    def.path = path;
    def.text = text;
    def.settings = &setting;
    def.setting_count = setting != NULL;
    def.read_preset = read_preset;
    nb_preset *preset = nb_preset_create(&def);
    if (!preset)
        nb_web_fail(nb_result_text(NB_RESULT_OUT_OF_MEMORY));
    for (int i = 0; i < nb_preset_message_count(preset); i++) {
        nb_message message = nb_preset_message(preset, i);
        nb_web_tell(&message);
    }
    if (nb_preset_is_valid(preset))
        tell_info(nb_preset_info(preset), nb_preset_content(preset));
    return preset;
}

static const char *read_text(void *context, const char *path, nb_error *error) {
    (void)context;
    const char *text = nb_page_preset(path);
    if (!text)
        nb_error_set(error, NB_SYSTEM, "missing");
    return text;
}

void nb_web_describe(const char *path, const char *text) {
    nb_text tree = {0};
    nb_preset_destroy(nb_preset_from_source(&(nb_preset_source){path, text, .reader.read = read_text, .tree = &tree},
                                            (nb_allocator){0}));
    if (tree.length > 0 && !tree.failed)
        nb_page_bytes("", tree.bytes, tree.length);
    nb_text_free(&tree);
}

bool nb_web_start_draft(void) {
    return memo.is_draft = memo.can_draft;
}

void nb_web_close(nb_preset *preset) {
    nb_preset_destroy(preset);
}

bool nb_web_bake(const nb_preset *preset, const char *field, uint32_t first, uint32_t count) {
    nb_bake_def def = nb_web_bake_def();
    def.field = field;
    def.first_slice = first;
    def.slice_count = count;
    nb_volume_info info = nb_bake_info(preset, &def);
    if (info.bytes == 0)
        return false;
    memo.most_bytes = 256 * NB_MIB;
    def.capacity = info.bytes;
    def.voxels = malloc(info.bytes);
    bool baked = def.voxels ? nb_bake_with_memo(preset, &def, &memo) == NB_RESULT_OK
                            : nb_web_fail(nb_result_text(NB_RESULT_OUT_OF_MEMORY));
    if (baked) {
        tell_info(info, field ? NB_CONTENT_DATA : nb_preset_content(preset));
        nb_page_bytes("", def.voxels, info.bytes);
    }
    free(def.voxels);
    memo.is_draft = false;
    return baked;
}
