#include "job/run.h"

#include "base/checked.h"
#include "job/depfile.h"
#include "job/guard.h"
#include "job/report.h"
#include "os/file.h"
#include "os/paths.h"
#include "os/pool.h"
#include "os/process.h"

#include <string.h>

void nb_run_tell(nb_run *run) {
    run->status = nb_status_worst(run->status, run->listener.tell_diagnostics(&run->context.diagnostics));
}

void nb_run_fail(nb_run *run, const nb_error *error) {
    nb_job_fail(&run->context, (nb_place){0}, error);
    nb_run_tell(run);
}

/* Lines of text would spoil a file that goes the same way. */
static bool is_standard_output(const char *path) {
    return path && (strcmp(path, "-") == 0 || nb_path_is_stream(path, stdout));
}

static nb_staging make_staging(void) {
    nb_staging staging = nb_staging_make();
    staging.may_replace = nb_check_not_preset;
    return staging;
}

/* `--report *.json` takes the first preset for its value, and should not cost a whole bake to find that out. */
static bool check_flag_path(const char *flag, const char *path, nb_error *error) {
    if (is_standard_output(path) || !path || nb_check_not_preset(path, error))
        return true;
    nb_error reason = *error;
    return nb_fail(error, reason.status, "%s %.2000s", flag, reason.message);
}

bool nb_run_start(nb_run *run, const nb_run_def *def, nb_run_listener listener, nb_error *error) {
    if (!check_flag_path("--depfile", def->depfile, error) || !check_flag_path("--report", def->report, error))
        return false;
    int threads = (int)NB_MIN(def->threads, NB_MAX_THREADS);
    *run = (nb_run){
        .def = def,
        .listener = listener,
        .quiet = def->quiet || is_standard_output(def->report) || is_standard_output(def->depfile),
        .context = {.host = nb_pool_create(threads, def->isa_given ? def->isa : nb_isa_best(), error),
                    .files = &nb_disk,
                    .progress = listener.progress.changed && !def->quiet ? &run->listener.progress : NULL,
                    .preset = {.settings = (const char *const *)def->settings.items,
                               .setting_count = def->settings.count,
                               .format = def->outputs.options.codec || def->outputs.options.motion
                                             ? (nb_voxel_format){0}
                                             : def->outputs.options.format},
                    .hint = def->hint,
                    .diagnostics = {.strict = def->strict, .silenced = def->silenced}},
    };
    return run->context.host != NULL;
}

void nb_run_begin_job(const nb_run *run, nb_job *job, const char *path) {
    *job = (nb_job){.path = path,
                    .context = run->context,
                    .request = &run->def->outputs,
                    .staging = make_staging(),
                    .wants_stats = run->def->report != NULL,
                    .clock = nb_seconds()};
    job->context.diagnostics = (nb_diagnostics){.strict = run->def->strict, .silenced = run->def->silenced};
    job->context.files_read = (nb_strings){0};
}

typedef struct {
    const nb_run *run;
    const nb_job *job;
    nb_text reports;
} committed_files;

static void note_file(void *context, const char *path, uint64_t size, bool changed) {
    committed_files *files = context;
    if (changed && !files->run->quiet)
        files->run->listener.tell_written(path);
    if (files->run->def->report)
        nb_report_add_file(&files->reports, files->job, path, &size, changed);
}

static bool remove_stale_frames(const nb_run *run, const nb_job *job, nb_error *error) {
    for (size_t i = 0; i < job->outputs.stale.count; i++) {
        if (!nb_file_remove(job->outputs.stale.items[i], error))
            return false;
        if (!run->quiet && run->listener.tell_removed)
            run->listener.tell_removed(job->outputs.stale.items[i]);
    }
    return true;
}

void nb_run_commit_job(nb_run *run, nb_job *job) {
    for (size_t i = 0; i < job->outputs.count; i++)
        run->quiet |= is_standard_output(job->outputs.items[i].path);
    nb_error error;
    committed_files files = {.run = run, .job = job};
    job->clock = nb_seconds();
    nb_input_close_files(&job->input);
    if (job->context.diagnostics.status == NB_OK &&
        !(nb_staging_commit(&job->staging, job->request->if_changed, note_file, &files, &error) &&
          remove_stale_frames(run, job, &error)))
        nb_job_fail(&job->context, job->input.place, &error);
    nb_staging_free(&job->staging);
    nb_job_clock(job, NB_PHASE_COMMIT);
    run->context.flags_used |= job->context.flags_used;

    if ((run->def->depfile || run->def->report) &&
        !(nb_strings_add_all(&run->targets, &job->outputs.main_files, &error) &&
          nb_strings_add_all(&run->identities, &job->outputs.identities, &error) &&
          nb_strings_add_all(&run->context.files_read, &job->context.files_read, &error)))
        nb_job_fail(&job->context, (nb_place){0}, &error);
    if (run->def->report)
        nb_report_add_job(&run->job_reports, job, &files.reports);
    nb_text_free(&files.reports);
    nb_input_close(&job->input);
    nb_output_plan_free(&job->outputs);
    nb_strings_free(&job->context.files_read);
}

nb_status nb_run_tell_job(nb_run *run, nb_job *job) {
    nb_status status = run->listener.tell_diagnostics(&job->context.diagnostics);
    run->status = nb_status_worst(run->status, status);
    return status;
}

nb_status nb_run_end_job(nb_run *run, nb_job *job) {
    nb_run_commit_job(run, job);
    return nb_run_tell_job(run, job);
}

static bool names_any(const char *path, const nb_strings *paths) {
    for (size_t i = 0; i < paths->count; i++)
        if (nb_paths_name_one_file(path, paths->items[i]))
            return true;
    return false;
}

/* A depfile or a report may have any name, so one slip could cost an input, or pass for a baked volume. */
static bool check_own_file(const nb_run *run, const char *flag, const char *path, nb_error *error) {
    if (nb_path_kind_of(path) != NB_PATH_FILE || nb_path_is_stream(path, stdout))
        return true;
    bool is_input = names_any(path, &run->context.files_read);
    return !(is_input || names_any(path, &run->identities)) ||
           nb_fail(error, NB_USAGE, "%s %s would replace an %s of this call; give it a file of its own", flag, path,
                   is_input ? "input" : "output");
}

bool nb_write_text_file(const char *path, nb_text *text, bool if_changed, nb_error *error) {
    nb_staging staging = make_staging();
    bool written = nb_text_check(text, error) &&
                   nb_file_save(&staging.destination, path, text->bytes, text->length, error) &&
                   nb_staging_commit(&staging, if_changed, NULL, NULL, error);
    nb_staging_free(&staging);
    return written;
}

static bool write_depfile(nb_run *run, nb_error *error) {
    const char *path = run->def->depfile;
    nb_text text = {0};
    nb_strings_sort(&run->identities);
    nb_strings_sort_distinct(&run->context.files_read);
    bool written = check_own_file(run, "--depfile", path, error) &&
                   nb_depfile_format(&run->targets, &run->context.files_read, &run->identities, &text, error) &&
                   nb_write_text_file(path, &text, run->def->outputs.if_changed, error);
    nb_text_free(&text);
    return written && nb_strings_take(&run->identities, nb_path_canonical(path, error), error);
}

static bool write_report(const nb_run *run, nb_error *error) {
    const char *path = run->def->report;
    nb_text text = {0};
    nb_report_format(run->status, run->context.host, &run->job_reports, &text);
    bool is_printed = strcmp(path, "-") == 0;
    bool written = is_printed
                       ? nb_text_check(&text, error)
                       : check_own_file(run, "--report", path, error) && nb_write_text_file(path, &text, false, error);
    if (written && is_printed)
        run->listener.tell_report(text.bytes);
    nb_text_free(&text);
    return written;
}

/* A job that failed may be the one that a flag was meant for. */
static void warn_of_unused_flags(nb_run *run) {
    unsigned given = run->def->flags_given | nb_flags_asking(&run->def->outputs.options, &run->def->hint);
    if (run->status <= NB_DIFFERENT)
        nb_warn_of_unused_flags(given & ~run->context.flags_used, &run->context.diagnostics);
    nb_run_tell(run);
}

nb_status nb_run_finish(nb_run *run) {
    nb_error error;
    nb_run_tell(run);
    warn_of_unused_flags(run);
    if (run->def->depfile && !run->def->outputs.check && run->status == NB_OK && !write_depfile(run, &error))
        nb_run_fail(run, &error);
    if (run->def->report && !write_report(run, &error))
        nb_run_fail(run, &error);
    nb_pool_destroy((nb_host *)run->context.host);
    nb_strings_free(&run->context.files_read);
    nb_strings_free(&run->targets);
    nb_strings_free(&run->identities);
    nb_text_free(&run->job_reports);
    return run->status;
}
