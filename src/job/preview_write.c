/* The end of a preview: its subjects become a file, or are compared with one. */
#include "job/preview.h"

#include "base/memory.h"
#include "os/file.h"
#include "os/paths.h"
#include "os/staging.h"
#include "preview/animation.h"
#include "preview/contact_sheet.h"
#include "preview/page.h"

#include <stdlib.h>
#include <string.h>

static bool put_file(nb_job *job, nb_text *bytes, nb_error *error) {
    if (!nb_text_check(bytes, error))
        return false;
    if (!job->request->check)
        return nb_file_save(&job->staging.destination, job->path, bytes->bytes, bytes->length, error);
    size_t size = 0;
    bool exists = nb_path_kind_of(job->path) == NB_PATH_FILE;
    char *old = exists ? nb_file_load(&nb_disk, job->path, bytes->length, &size, error) : NULL;
    if (exists && !old && error->status != NB_INVALID) /* which only says that it is longer */
        return false;
    if (!old || size != bytes->length || memcmp(old, bytes->bytes, size) != 0)
        nb_report(&job->context.diagnostics, (nb_place){.file = job->path}, NB_DIFFERENT,
                  exists ? "differs" : "is missing");
    free(old);
    return true;
}

/* The revision follows the data, so that a page which sees it finds them. */
static bool put_page(const nb_preview *preview, bool live, nb_job *job, nb_error *error) {
    nb_text html = {0};
    nb_live_page scripts = {.revision_path = preview->live_files[0].path, .data_path = preview->live_files[1].path};
    nb_page_format(preview->subjects, preview->count, live ? &scripts : NULL, &html);
    bool if_changed = job->request->if_changed;
    bool done = put_file(job, &html, error) &&
                (!live || (nb_write_text_file(scripts.data_path, &scripts.data, if_changed, error) &&
                           nb_write_text_file(scripts.revision_path, &scripts.revision, if_changed, error)));
    nb_text_free(&html);
    nb_text_free(&scripts.data);
    nb_text_free(&scripts.revision);
    return done;
}

static bool put_animation(const nb_preview *preview, nb_job *job, nb_error *error) {
    nb_text bytes = {0};
    bool done = nb_animation_encode(preview->subjects, preview->count, &bytes, error) && put_file(job, &bytes, error);
    nb_text_free(&bytes);
    return done;
}

/* The picture is the job's input, and the job's sweep reports its own errors. */
static bool put_contact_sheet(const nb_preview *preview, nb_job *job, nb_error *error) {
    nb_job_input *input = &job->input;
    job->outputs.items = nb_allocate(1, sizeof(nb_output), error);
    if (!job->outputs.items ||
        !nb_contact_sheet_draw(preview->subjects, preview->count, preview->def.seeds.count, &input->loaded, error))
        return false;
    /* The name picks the container. */
    job->outputs.items[job->outputs.count++] = (nb_output){.name = "contact sheet.png", .path = job->path};
    input->kind = NB_INPUT_MEMORY;
    input->spec = input->loaded.info;
    input->scale.fit = true;
    job->wants_stats = false;
    nb_job_sweep(job);
    return true;
}

nb_status nb_preview_write(const nb_preview *preview, bool live) {
    nb_error error;
    nb_job job;
    nb_run_begin_job(preview->run, &job, preview->path);
    bool done = nb_strings_add(&job.outputs.main_files, job.path, &error) &&
                nb_strings_add(&job.outputs.files, job.path, &error) &&
                nb_strings_take(&job.outputs.identities, nb_path_canonical(job.path, &error), &error) &&
                (preview->kind == NB_PREVIEW_PAGE        ? put_page(preview, live, &job, &error)
                 : preview->kind == NB_PREVIEW_ANIMATION ? put_animation(preview, &job, &error)
                                                         : put_contact_sheet(preview, &job, &error));
    if (!done)
        nb_job_fail(&job.context, (nb_place){0}, &error);
    return nb_run_end_job(preview->run, &job);
}
