#include "job/preview.h"

#include "base/checked.h"
#include "base/memory.h"
#include "base/path.h"
#include "os/file.h"
#include "preview/animation.h"
#include "preview/contact_sheet.h"
#include "preview/page.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *extension;
    nb_miniature_def (*limits)(size_t count);
} kinds[] = {
    [NB_PREVIEW_PAGE] = {".html", nb_page_limits},
    [NB_PREVIEW_ANIMATION] = {".gif", nb_animation_limits},
    [NB_PREVIEW_CONTACT_SHEET] = {".png", nb_contact_sheet_limits},
};

static bool make_subjects(nb_preview *preview, nb_error *error) {
    const nb_preview_def *def = &preview->def;
    uint32_t seeds = NB_MAX(def->seeds.count, 1);
    uint64_t count = nb_multiply(def->inputs->count, seeds);
    if (count > NB_MAX_PREVIEW_SUBJECTS)
        return nb_fail(error, NB_USAGE, "%.0f volumes are over the limit of %d in one preview", (double)count,
                       NB_MAX_PREVIEW_SUBJECTS);
    preview->subjects = nb_allocate(count, sizeof *preview->subjects, error);
    preview->watches = nb_allocate(count, sizeof *preview->watches, error);
    if (!preview->subjects || !preview->watches)
        return false;
    preview->count = (size_t)count;
    for (size_t i = 0; i < count; i++) {
        const char *path = def->inputs->items[i / seeds];
        preview->subjects[i] = (nb_subject){.path = path,
                                            .name = nb_path_stem(path, error),
                                            .settings = preview->run->context.preset.settings,
                                            .setting_count = preview->run->context.preset.setting_count,
                                            .has_seed = def->seeds.count > 0,
                                            .seed = def->seeds.first + (uint32_t)(i % seeds)};
        if (!preview->subjects[i].name)
            return false;
    }
    return true;
}

static bool choose_output(nb_preview *preview, nb_error *error) {
    const nb_preview_def *def = &preview->def;
    /* out/NAME.png would be the preset's own sheet of slices. */
    const char *ending = def->seeds.count ? "-seeds.png" : ".html";
    preview->path = def->path ? nb_copy_string(def->path, error)
                              : nb_format_string(error, "out/%s%s", preview->subjects[0].name, ending);
    if (!preview->path)
        return false;
    size_t kind = 0;
    while (kind < NB_COUNT(kinds) && !nb_path_has_extension(preview->path, kinds[kind].extension))
        kind++;
    if (kind == NB_COUNT(kinds) && !def->watch && nb_path_is_bare_stream(preview->path))
        kind = def->seeds.count ? NB_PREVIEW_CONTACT_SHEET : NB_PREVIEW_PAGE;
    preview->run->quiet |= nb_path_is_stream(preview->path, stdout);
    if (kind == NB_COUNT(kinds))
        return nb_fail(error, NB_USAGE, "%s: a preview is a .html, a .gif or, with --seeds, a .png", preview->path);
    preview->kind = (nb_preview_kind)kind;
    if (kind == NB_PREVIEW_CONTACT_SHEET && !def->seeds.count)
        return nb_fail(error, NB_USAGE,
                       "%s: a contact sheet needs --seeds, such as --seeds 1..16; noisebake convert makes a sheet of "
                       "all slices",
                       preview->path);
    if (kind == NB_PREVIEW_CONTACT_SHEET && strstr(preview->path, NB_SLICE_MARK))
        return nb_fail(error, NB_USAGE, "%s: a contact sheet is one file, so its name has no {z}", preview->path);
    return true;
}

static bool name_live_files(nb_preview *preview, nb_error *error) {
    static const char *const endings[] = {".revision.js", ".data.js"};
    for (size_t i = 0; i < NB_COUNT(endings); i++) {
        char *path = nb_format_string(error, "%s%s", preview->path, endings[i]);
        if (!path)
            return false;
        nb_temporary_add(&preview->live_files[i], path);
    }
    return true;
}

bool nb_preview_open(nb_preview *preview, const nb_preview_def *def, nb_run *run, nb_error *error) {
    *preview = (nb_preview){.def = *def, .run = run};
    return make_subjects(preview, error) && choose_output(preview, error) &&
           (!def->watch || preview->kind != NB_PREVIEW_PAGE || name_live_files(preview, error));
}

void nb_preview_close(nb_preview *preview) {
    for (size_t i = 0; i < NB_COUNT(preview->live_files); i++)
        nb_temporary_remove(&preview->live_files[i]);
    for (size_t i = 0; i < preview->count; i++) {
        nb_subject *subject = &preview->subjects[i];
        free(subject->name);
        free(subject->preset_text);
        nb_diagnostics_clear(&subject->diagnostics);
        nb_miniature_free(&subject->miniature);
        nb_watch_free(&preview->watches[i]);
    }
    free(preview->subjects);
    free(preview->watches);
    free(preview->path);
}

/* Four channels that are premultiplied, or that a preset writes as a picture, are shown as a colour too. */
static bool is_picture(const nb_job_input *input) {
    const nb_checked_preset *preset = nb_input_preset(input);
    bool found = input->spec.is_premultiplied;
    for (size_t i = 0; preset && i < preset->output_count; i++) {
        const nb_output_options *options = &preset->outputs[i].options;
        found |= options->as == NB_TEXTURE_2D || options->srgb || options->premultiply;
    }
    return input->spec.channels == 4 &&
           (input->spec.content == NB_HOLDS_COLOR || (found && !nb_is_direction(&input->spec)));
}

/* The page shows what a file stores, and works out the picture itself. The other kinds get straight sRGB. */
static void choose_form(nb_job *job) {
    nb_volume_spec shown = job->input.spec;
    if (shown.content == NB_HOLDS_NORMAL)
        shown.channels = NB_MAX(shown.channels, 3);
    if (!job->miniature_def.detailed) {
        shown.is_premultiplied = false;
        shown.is_decoded &= shown.content != NB_HOLDS_COLOR;
    }
    job->wants_stats |= job->miniature_def.detailed && job->input.kind == NB_INPUT_FILE; /* for its tiling */
    nb_input_recode(&job->input, shown);
}

/* Leaves the subject as it was after an error, so that a watched page can go on showing it. */
static void sweep_into_subject(nb_job *job, nb_subject *subject) {
    const nb_checked_preset *preset = nb_input_preset(&job->input);
    if (subject->has_seed && !preset) {
        nb_report(&job->context.diagnostics, (nb_place){.file = subject->path}, NB_USAGE,
                  "--seeds needs a preset, and this is a volume");
        return;
    }
    nb_error error;
    char *text = preset ? nb_copy_string(preset->text, &error) : NULL;
    bool has_opacity = is_picture(&job->input);
    choose_form(job);
    if (preset && !text) {
        nb_job_fail(&job->context, (nb_place){0}, &error);
    } else if (nb_job_sweep(job) && job->context.diagnostics.status == NB_OK) {
        job->miniature.has_opacity = has_opacity;
        job->miniature.full = job->input.spec;
        free(subject->preset_text);
        nb_miniature_free(&subject->miniature);
        subject->preset_text = text;
        subject->miniature = job->miniature;
        return;
    }
    free(text);
    nb_miniature_free(&job->miniature);
}

/* A bake that fails stops short of some files, and any of them may be the one that mends it: those of earlier bakes,
 * and the description that a raw file lacks. */
static bool watch_files(nb_watch *watch, nb_job_context *context, nb_error *error) {
    nb_strings *files = &context->files_read;
    bool failed = context->diagnostics.status != NB_OK;
    for (size_t i = 0, count = files->count; failed && i < count; i++)
        if (!nb_path_has_extension(files->items[i], ".json") &&
            !nb_strings_take(files, nb_format_string(error, "%s" NB_DESCRIPTION_SUFFIX, files->items[i]), error))
            return false;
    return (!failed || nb_strings_add_all(files, &watch->paths, error)) && nb_watch_end_reading(watch, files, error);
}

void nb_preview_bake(nb_preview *preview, size_t index) {
    assert(index < preview->count);
    nb_subject *subject = &preview->subjects[index];
    nb_job job;
    nb_run_begin_job(preview->run, &job, subject->path);
    job.miniature_def = kinds[preview->kind].limits(preview->count);
    if (preview->def.watch)
        nb_watch_begin_reading(&preview->watches[index]);

    nb_error error;
    nb_strings settings = {0};
    bool listed = !subject->has_seed || nb_job_set_seed(&job, subject->seed, &settings, &error);
    if (listed && nb_input_open(&job.input, subject->path, &job.context))
        sweep_into_subject(&job, subject);
    if (!listed || (preview->def.watch && !watch_files(&preview->watches[index], &job.context, &error)))
        nb_job_fail(&job.context, (nb_place){0}, &error);
    nb_strings_free(&settings);

    nb_run_commit_job(preview->run, &job);
    nb_diagnostics_copy(&job.context.diagnostics, &preview->run->context.diagnostics);
    nb_diagnostics_clear(&subject->diagnostics);
    subject->diagnostics = job.context.diagnostics;
}

bool nb_preview_is_stale(nb_preview *preview, size_t index) {
    return nb_watch_changed(&preview->watches[index]);
}
