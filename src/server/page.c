#include "server/page.h"

#include "base/path.h"
#include "job/template.h"
#include "preview/html.h"

bool nb_check_editor(nb_error *error) {
    return (nb_embedded_find(nb_embedded_editor, "editor.html") &&
            nb_embedded_find(nb_embedded_editor, "engine.wasm")) ||
           nb_fail(
               error, NB_SYSTEM,
               "this noisebake was built without the editor, which needs clang, lld, wasi-libc and npm; `make setup "
               "editor` installs them and builds it");
}

static void add_shipped(nb_text *json, const nb_embedded_file *file) {
    nb_preset *preset = nb_template_open(file);
    const nb_checked_preset *checked = nb_preset_checked(preset);
    json->failed |= !preset;
    nb_text_add(json, "{\"text\":");
    nb_text_add_json(json, file->bytes);
    nb_text_add(json, ",\"files\":[");
    for (size_t i = 0; i < checked->file_count; i++) {
        nb_text_add(json, i > 0 ? "," : "");
        nb_text_add_json(json, nb_path_name(checked->files[i]));
    }
    nb_text_add(json, "]}");
    nb_preset_destroy(preset);
}

bool nb_editor_page(const char *opened, const char *folder, nb_text *html, nb_error *error) {
    nb_text json = {0};
    nb_text_add(&json, "{\"shipped\":[");
    for (const nb_embedded_file *file = nb_embedded_presets; file->name; file++) {
        nb_text_add(&json, file == nb_embedded_presets ? "" : ",");
        add_shipped(&json, file);
    }
    nb_text_printf(&json, "],\"folder\":%s,\"opened\":[", folder ? folder : "null");
    nb_text_add(&json, opened);
    nb_text_add(&json, "]}");
    bool ok = nb_text_check(&json, error);
    if (ok)
        nb_html_assemble(html, "editor.html", json.bytes);
    nb_text_free(&json);
    return ok && nb_text_check(html, error);
}
