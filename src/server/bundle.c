#include "server/bundle.h"

#include "base/path.h"
#include "job/preset_file.h"
#include "job/sweep.h"
#include "os/file.h"
#include "preview/html.h"

#include <inttypes.h>
#include <stdlib.h>

/* The page copies its volumes for every draft, and a browser's strings end at 512 MiB. */
enum { MOST_VOLUME_MIB = 64, MOST_BUNDLE_MIB = 256 };

/* One entry while it is made. It is the file system for its reader, so that it learns of slices and descriptions. */
typedef struct {
    nb_file_system files;
    nb_bundle *bundle;
    nb_text *stamps;
    char *path; /* as the process opens it */
    nb_error error;
} entry;

/* The stamp is taken before the file is read, so that the page cannot miss a change. */
static const nb_file_system *note_stamp(const nb_file_system *files, const char *path) {
    const entry *self = (const entry *)files;
    const nb_file_system *disk = self->bundle->files;
    if (self->bundle->has_stamps) {
        nb_text_add(self->stamps, self->stamps->length ? ",[" : "[");
        nb_text_add_json(self->stamps, path);
        nb_text_printf(self->stamps, ",\"%" PRIx64 "\"]", nb_file_stamp(disk, path));
    }
    return disk;
}

static nb_path_kind noting_kind(const nb_file_system *files, const char *path) {
    const nb_file_system *disk = note_stamp(files, path);
    return disk->kind_of(disk, path);
}

static nb_byte_reader *noting_open(const nb_file_system *files, const char *path, nb_error *error) {
    const nb_file_system *disk = note_stamp(files, path);
    return disk->open(disk, path, error);
}

static void begin_entry(entry *self, nb_bundle *bundle, nb_text *stamps, const char *path) {
    *self = (entry){{noting_kind, noting_open, nb_disk.utf8_from_utf16}, bundle, .stamps = stamps};
    self->path = nb_path_beside(bundle->beside, path, &self->error);
    nb_text_add(&bundle->json, bundle->json.length ? ",{\"path\":" : "{\"path\":");
    nb_text_add_json(&bundle->json, path);
}

/* `bytes` is NULL after an error. */
static void end_entry(entry *self, const void *bytes, size_t size) {
    nb_text *json = &self->bundle->json;
    const nb_file_system *disk = self->bundle->files;
    if (bytes) {
        nb_text_add(json, ",\"bytes\":\"");
        nb_html_add_base64(json, bytes, size);
        nb_text_add(json, "\"");
    } else {
        bool is_missing = self->path && disk->kind_of(disk, self->path) == NB_PATH_MISSING;
        nb_text_printf(json, ",\"isMissing\":%s,\"error\":", is_missing ? "true" : "false");
        nb_text_add_json(json, self->error.message);
    }
    nb_text_printf(json, ",\"stamps\":[%s]}", self->stamps->length ? self->stamps->bytes : "");
    json->failed |= self->stamps->failed;
    nb_text_free(self->stamps);
    free(self->path);
}

/* Returns its text as UTF-8, or NULL. */
static char *add_preset(nb_bundle *bundle, const char *path) {
    entry self;
    nb_text stamps = {0};
    size_t size = 0;
    begin_entry(&self, bundle, &stamps, path);
    char *text = self.path ? nb_preset_file_text(&self.files, self.path, &self.error) : NULL;
    char *bytes = text ? nb_file_load(bundle->files, self.path, NB_MIB, &size, &self.error) : NULL;
    end_entry(&self, bytes, size);
    free(bytes);
    return text;
}

void nb_bundle_add_preset(nb_bundle *bundle, const char *path) {
    free(add_preset(bundle, path));
}

static void add_layout(nb_text *json, nb_volume_layout layout) {
    nb_text_printf(json, "%u,%u,%u,%d,%d", layout.width, layout.height, layout.depth, layout.channels,
                   (int)layout.type);
}

static nb_input_hint hint_of(const nb_volume_request *request) {
    static const nb_sample_type types[] = {NB_UNORM8, NB_UNORM16, NB_FLOAT16, NB_FLOAT32}; /* by nb_texel_type */
    const nb_volume_layout *layout = &request->hint;
    return (nb_input_hint){.size = {{layout->width, layout->height, layout->depth}},
                           .format = {types[layout->type], layout->channels},
                           .offset = request->hint_offset,
                           .grid = {request->hint_grid[0], request->hint_grid[1]},
                           .is_shared = layout->width == 0};
}

static uint64_t voxel_bytes(const nb_job_input *input) {
    return nb_multiply(nb_extent_voxels(input->spec.size), nb_voxel_bytes(nb_input_loaded_format(input)));
}

static bool check_room(entry *self, uint64_t bytes) {
    if (bytes > MOST_VOLUME_MIB * NB_MIB || self->bundle->voxel_bytes + bytes > MOST_BUNDLE_MIB * NB_MIB)
        return nb_fail(&self->error, NB_INVALID,
                       "%s: the editor shows up to %d MiB of voxels from one file, and %d MiB from all; a bake has no "
                       "such limit",
                       self->path, MOST_VOLUME_MIB, MOST_BUNDLE_MIB);
    self->bundle->voxel_bytes += bytes;
    return true;
}

/* By the steps of a bake, so that the page gets the same voxels. */
static bool load_volume(entry *self, const nb_volume_request *request, nb_job_input *input) {
    static const nb_host host = {.workers = 1};
    nb_job_context context = {.host = &host, .files = &self->files, .diagnostics.silenced = ~0u};
    bool loaded = nb_input_open_for_field(input, &(nb_input){.path = self->path, .hint = hint_of(request)}, &context) &&
                  !self->bundle->skips_voxels && check_room(self, voxel_bytes(input)) && nb_input_load(input, &context);
    const nb_diagnostics *list = &context.diagnostics;
    if (list->status != NB_OK)
        nb_error_set(&self->error, list->status, "%s", list->count > 0 ? list->items[0].message : "out of memory");
    nb_diagnostics_clear(&context.diagnostics);
    nb_strings_free(&context.files_read);
    return loaded;
}

void nb_bundle_add_volume(nb_bundle *bundle, const nb_volume_request *request) {
    entry self;
    nb_text stamps = {0};
    begin_entry(&self, bundle, &stamps, request->path);
    nb_text_add(&bundle->json, ",\"hint\":\"");
    add_layout(&bundle->json, request->hint);
    nb_text_printf(&bundle->json, ",%u,%u,%u\"", request->hint_offset, request->hint_grid[0], request->hint_grid[1]);

    nb_job_input input = {0};
    if (self.path && load_volume(&self, request, &input)) {
        nb_text_add(&bundle->json, ",\"layout\":[");
        add_layout(&bundle->json, nb_input_view(&input).layout);
        nb_text_add(&bundle->json, "]");
        end_entry(&self, input.loaded.voxels, (size_t)voxel_bytes(&input));
    } else {
        end_entry(&self, NULL, 0);
    }
    nb_input_close(&input);
}

typedef struct {
    nb_bundle *bundle;
    char *include; /* the last text that the library was given */
} project;

static void read_include(void *context, nb_preset_request *request) {
    project *self = context;
    free(self->include);
    request->text = self->include = add_preset(self->bundle, request->path);
    request->error = request->text ? NULL : "it cannot be read";
}

static void read_volume(void *bundle, nb_volume_request *request) {
    nb_bundle_add_volume(bundle, request);
}

/* The library is asked as the page will ask it, so both name each file by the same path. */
void nb_bundle_add_project(nb_bundle *bundle, const char *path) {
    char *text = add_preset(bundle, path);
    if (!text)
        return;
    project self = {bundle, NULL};
    nb_preset *preset =
        nb_preset_create(&(nb_preset_def){.text = text, .path = path, .read_preset = read_include, .context = &self});
    nb_bake_def def = nb_bake_defaults();
    def.read_volume = read_volume;
    def.context = bundle;
    bundle->json.failed |= !preset || nb_bake_memory(preset, &def, &(uint64_t){0}) == NB_RESULT_OUT_OF_MEMORY;
    nb_preset_destroy(preset);
    free(self.include);
    free(text);
}
