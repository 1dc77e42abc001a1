#include "server/routes.h"

#include "base/path.h"
#include "os/file.h"
#include "os/paths.h"
#include "server/baking.h"
#include "server/bundle.h"
#include "server/page.h"
#include "server/picture.h"

#include <inttypes.h>
#include <stdlib.h>

/* Reads `count` whole numbers with commas between them. */
static bool read_numbers(const nb_request *request, const char *key, uint32_t *numbers, size_t count, nb_error *error) {
    char *text = nb_request_value(request, key, error), *at = text;
    if (!text)
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const char *start = at;
        unsigned long long number = strtoull(start, &at, 10);
        numbers[i] = (uint32_t)number;
        ok = at > start && number <= UINT32_MAX && *at++ == (i + 1 < count ? ',' : 0);
    }
    free(text);
    return ok || nb_fail(error, NB_USAGE, "the request's \"%s\" is malformed", key);
}

/* The file that a request is about. */
typedef struct {
    char *name; /* as the page knows it, from the folder */
    char *path; /* as the process opens it */
} target;

/* Refuses a file that may not be read. Release it also then. */
static bool find_target(const nb_session *session, const nb_request *request, target *file, nb_error *error) {
    file->name = nb_request_value(request, "path", error);
    file->path = file->name ? nb_path_beside(session->folder.prefix, file->name, error) : NULL;
    if (file->path && strchr(file->name, '\\'))
        return nb_fail(error, NB_USAGE, "%s: the parts of a path are joined by /", file->name);
    return file->path && nb_folder_may_read(&session->folder, file->path, error);
}

static bool release_target(target *file, bool result) {
    free(file->name);
    free(file->path);
    return result;
}

static nb_bundle begin_bundle(const nb_session *session) {
    return (nb_bundle){&session->folder.files, session->folder.prefix, .has_stamps = true};
}

static void end_bundle(nb_bundle *bundle, nb_text *reply) {
    nb_text_printf(reply, "[%s]", bundle->json.length ? bundle->json.bytes : "");
    reply->failed |= bundle->json.failed;
    nb_text_free(&bundle->json);
}

static bool answer_page(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    (void)request;
    const nb_session *session = context;
    char *outputs = nb_path_canonical(session->bake->outputs.folder, error);
    if (!outputs)
        return false;
    nb_text json = {0};
    nb_text_add(&json, "{\"path\":");
    nb_text_add_json(&json, session->folder.canonical);
    nb_text_add(&json, ",\"prefix\":");
    nb_text_add_json(&json, session->folder.prefix);
    nb_text_add(&json, ",\"outputs\":");
    nb_text_add_json(&json, outputs);
    nb_text_add(&json, ",\"start\":");
    nb_text_add_json(&json, session->folder.start);
    nb_text_add(&json, "}");
    bool ok = nb_text_check(&json, error) && nb_editor_page("", json.bytes, reply, error);
    nb_text_free(&json);
    free(outputs);
    return ok;
}

static bool list_presets(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    (void)request;
    nb_strings names = {0};
    bool ok = nb_folder_presets(&((const nb_session *)context)->folder, &names, error);
    nb_text_add(reply, "[");
    for (size_t i = 0; i < names.count; i++) {
        nb_text_add(reply, i > 0 ? "," : "");
        nb_text_add_json(reply, names.items[i]);
    }
    nb_text_add(reply, "]");
    nb_strings_free(&names);
    return ok;
}

static bool read_with(void (*add)(nb_bundle *bundle, const char *path), const nb_session *session,
                      const nb_request *request, nb_text *reply, nb_error *error) {
    target file;
    nb_bundle bundle = begin_bundle(session);
    bool ok = find_target(session, request, &file, error);
    if (ok)
        add(&bundle, file.name);
    end_bundle(&bundle, reply);
    return release_target(&file, ok);
}

static bool read_project(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    return read_with(nb_bundle_add_project, context, request, reply, error);
}

static bool read_preset(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    return read_with(nb_bundle_add_preset, context, request, reply, error);
}

/* The hint is the members of an nb_volume_layout, the offset and the grid. */
static bool read_hint(const nb_request *request, nb_volume_request *volume, nb_error *error) {
    uint32_t hint[8];
    if (!read_numbers(request, "hint", hint, NB_COUNT(hint), error))
        return false;
    if (hint[3] > NB_MAX_CHANNELS || hint[4] > NB_TEXEL_FLOAT32 || NB_MAX(hint[6], hint[7]) > NB_MAX_SIDE ||
        !hint[6] != !hint[7])
        return nb_fail(error, NB_USAGE, "the request's \"hint\" is malformed");
    volume->hint = (nb_volume_layout){hint[0], hint[1], hint[2], (int)hint[3], (nb_texel_type)hint[4]};
    volume->hint_offset = hint[5];
    memcpy(volume->hint_grid, &hint[6], sizeof volume->hint_grid);
    return hint[0] == 0 || nb_extent_check((nb_extent){{hint[0], hint[1], hint[2]}}, error);
}

static bool read_volume(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    target file;
    nb_bundle bundle = begin_bundle(context);
    nb_volume_request volume = {0};
    bool ok = find_target(context, request, &file, error) && read_hint(request, &volume, error);
    volume.path = file.name;
    if (ok)
        nb_bundle_add_volume(&bundle, &volume);
    end_bundle(&bundle, reply);
    return release_target(&file, ok);
}

/* The body is paths from the stamps of entries, each with a 0 after it. */
static bool list_stamps(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    (void)error;
    const nb_file_system *files = &((const nb_session *)context)->folder.files;
    nb_text_add(reply, "[");
    for (const char *path = request->body; path < request->body + request->size; path += strlen(path) + 1)
        nb_text_printf(reply, "%s\"%" PRIx64 "\"", path > request->body ? "," : "", nb_file_stamp(files, path));
    nb_text_add(reply, "]");
    return true;
}

/* The body is the new `size` bytes, and then those that the page takes the file to hold. A new file has none. */
static bool save_preset(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    const nb_session *session = context;
    target file;
    uint32_t size = 0;
    bool ok = find_target(session, request, &file, error) && nb_folder_may_save(&session->folder, file.path, error) &&
              read_numbers(request, "size", &size, 1, error);
    if (ok && size > request->size)
        ok = nb_fail(error, NB_INVALID, "the request was cut short");
    if (ok && size > NB_MIB)
        ok = nb_fail(error, NB_INVALID, "%s: this is over the limit of 1 MiB for a preset", file.name);
    ok = ok && nb_save(file.path, (nb_span){request->body, size},
                       &(nb_span){request->body + size, request->size - size}, error);
    nb_text_add(reply, "true");
    return release_target(&file, ok);
}

static bool keep_picture(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    const nb_session *session = context;
    char *name = nb_request_value(request, "name", error);
    char *kept = name ? nb_keep_picture(&session->folder, name, (nb_span){request->body, request->size}, error) : NULL;
    bool ok = kept != NULL;
    if (ok)
        nb_text_add_json(reply, kept);
    free(kept);
    free(name);
    return ok;
}

static bool tell_progress(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    (void)context, (void)request, (void)error;
    nb_baking_describe(reply);
    return true;
}

static bool start_bake(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    const nb_session *session = context;
    target file;
    bool ok = find_target(session, request, &file, error) &&
              nb_baking_start(session->bake, &session->folder.files, file.path, error);
    nb_baking_describe(reply);
    return release_target(&file, ok);
}

static bool cancel_bake(void *context, const nb_request *request, nb_text *reply, nb_error *error) {
    uint32_t number;
    if (!read_numbers(request, "number", &number, 1, error))
        return false;
    nb_baking_cancel(number);
    return tell_progress(context, request, reply, error);
}

const nb_route nb_routes[] = {
    {"/", answer_page, 0},
    {"/list", list_presets, 0},
    {"/project", read_project, 0},
    {"/preset", read_preset, 0},
    {"/volume", read_volume, 0},
    {"/stamps", list_stamps, 2 * NB_MIB},
    {"/save", save_preset, 2 * NB_MIB},
    {"/picture", keep_picture, 64 * NB_MIB},
    {"/bake", start_bake, 0},
    {"/progress", tell_progress, 0},
    {"/cancel", cancel_bake, 0},
    {0},
};
