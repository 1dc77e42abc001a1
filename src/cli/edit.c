/* noisebake edit: writes the editor's page, with the shipped presets and perhaps one of the user's in it. */
#include "base/path.h"
#include "cli/command.h"
#include "job/preset_file.h"
#include "os/file.h"
#include "server/bundle.h"
#include "server/page.h"

#include <stdlib.h>

typedef struct {
    nb_run_def run;
    const char *output;
} edit_settings;

static const nb_flag flags[] = {
    {"--output", "FILE", "the .html to write (default: out/NAME-editor.html, or out/editor.html)", nb_parse_text,
     .offset = offsetof(edit_settings, output), .letter = "-o"},
    {"--quiet", NULL, "no line for the written file", nb_parse_switch, .offset = offsetof(nb_run_def, quiet),
     .letter = "-q"},
    {0},
};

/* The page shows what is wrong with the preset and with the files that it reads. Only a preset that cannot be read at
 * all is an error here. */
static bool stage_page(nb_staging *staging, const char *preset, const char *path, nb_error *error) {
    nb_bundle bundle = {.files = &nb_disk, .beside = preset};
    nb_text html = {0};
    char *text = preset ? nb_preset_file_text(&nb_disk, preset, error) : NULL;
    if (text)
        nb_bundle_add_project(&bundle, nb_path_name(preset));
    bool ok = (text || !preset) && nb_text_check(&bundle.json, error) &&
              nb_editor_page(bundle.json.bytes, NULL, &html, error) &&
              nb_file_save(&staging->destination, path, html.bytes, html.length, error);
    free(text);
    nb_text_free(&html);
    nb_text_free(&bundle.json);
    return ok;
}

static char *output_path(const edit_settings *settings, const char *preset, nb_error *error) {
    if (settings->output || !preset)
        return nb_format_string(error, "%s", settings->output ? settings->output : "out/editor.html");
    const char *name = nb_path_name(preset);
    return nb_format_string(error, "out/%.*s-editor.html", (int)(nb_path_extension(name) - name), name);
}

static void edit(nb_run *run, const void *settings, const nb_strings *operands) {
    nb_error error;
    if (!nb_check_editor(&error)) {
        nb_run_fail(run, &error);
        return;
    }
    const char *preset = operands->count ? operands->items[0] : NULL;
    nb_job job;
    nb_run_begin_job(run, &job, preset ? preset : "edit");
    char *path = output_path(settings, preset, &error);
    if (!path || !stage_page(&job.staging, preset, path, &error))
        nb_job_fail(&job.context, (nb_place){0}, &error);
    free(path);
    nb_run_end_job(run, &job);
}

static void set_defaults(void *settings) {
    ((nb_run_def *)settings)->threads = 1;
}

static bool check(const void *settings, nb_error *error) {
    const char *output = ((const edit_settings *)settings)->output;
    return !output || nb_path_has_extension(output, ".html") ||
           nb_fail(error, NB_USAGE, "the editor is a page, so --output must end in .html");
}

const nb_command nb_edit_command = {
    .name = "edit",
    .usage = "[PRESET] [-o FILE] [flags]",
    .summary = "write the editor as one page, to host or to mail",
    .description = "Writes the editor as one .html file, with the preset and all that it reads inside. The page works\n"
                   "from disk or from any static site, and saves by downloading. noisebake open works on your files.",
    .examples = "noisebake edit\n"
                "noisebake edit presets/shield.json",
    .most_operands = 1,
    .flags = {flags},
    .settings_size = sizeof(edit_settings),
    .set_defaults = set_defaults,
    .check = check,
    .work = edit,
};
