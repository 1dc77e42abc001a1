#include "server/baking.h"

#include "base/memory.h"
#include "job/batch.h"
#include "os/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Global, since a run's listener has no context. While `is_running`, other threads touch only the atomics. */
static struct {
    unsigned number;
    nb_thread_group *thread;
    const nb_run_def *def;
    const nb_file_system *files;
    char *path;
    atomic_bool is_running, is_cancelled;
    atomic_uint permille;
    nb_status status;
    nb_text written, messages; /* JSON lists without their brackets */
} bake;

static void note_written(const char *path) {
    nb_text_add(&bake.written, bake.written.length ? "," : "");
    nb_text_add_json(&bake.written, path);
}

static void note_message(const char *text, bool is_error) {
    nb_text_printf(&bake.messages, "%s{\"isError\":%s,\"text\":", bake.messages.length ? "," : "",
                   is_error ? "true" : "false");
    nb_text_add_json(&bake.messages, text);
    nb_text_add(&bake.messages, "}");
}

static nb_status note_diagnostics(nb_diagnostics *list) {
    for (size_t i = 0; i < list->count; i++) {
        nb_text line = {0};
        nb_diagnostic_format(&list->items[i], list->strict, &line);
        note_message(line.failed ? "out of memory" : line.bytes,
                     nb_counts_as_error(list->items[i].warning, list->strict));
        nb_text_free(&line);
    }
    nb_status status = list->status;
    nb_diagnostics_clear(list);
    return status;
}

static void note_progress(nb_progress *progress) {
    if (progress->total > 0)
        bake.permille = (unsigned)(1000 * NB_MIN((double)progress->done / (double)progress->total, 1));
    progress->is_cancelled = bake.is_cancelled;
}

static void work(void *unused) {
    (void)unused;
    nb_run run;
    nb_error error;
    nb_run_listener listener = {note_written, note_diagnostics, .progress.changed = note_progress};
    if (nb_run_start(&run, bake.def, listener, &error)) {
        run.context.files = bake.files;
        nb_bake_presets(&run, &(nb_strings){&bake.path, 1}, (nb_seed_range){0});
        bake.status = nb_run_finish(&run);
    } else {
        note_message(error.message, true);
        bake.status = error.status;
    }
    bake.is_running = false;
}

void nb_baking_cancel(unsigned number) {
    if (number != bake.number || !bake.thread)
        return;
    bake.is_cancelled = true;
    nb_thread_group_destroy(bake.thread);
    bake.thread = NULL;
}

bool nb_baking_start(const nb_run_def *def, const nb_file_system *files, const char *path, nb_error *error) {
    if (bake.is_running && strcmp(path, bake.path) != 0)
        return nb_fail(error, NB_DIFFERENT, "%s is still being baked", bake.path);
    nb_baking_cancel(bake.number);
    nb_text_free(&bake.written);
    nb_text_free(&bake.messages);
    free(bake.path);
    bake.number++;
    bake.def = def;
    bake.files = files;
    bake.status = NB_SYSTEM;
    bake.permille = 0;
    bake.is_cancelled = false;
    bake.path = nb_copy_string(path, error);
    bake.thread = bake.path ? nb_thread_group_create(work, NULL, error) : NULL;
    if (!bake.thread)
        return false;
    bake.is_running = true;
    if (nb_thread_group_add(bake.thread))
        return true;
    bake.is_running = false;
    return nb_fail(error, NB_SYSTEM, "the system refused a thread for the bake");
}

void nb_baking_describe(nb_text *json) {
    nb_text_printf(json, "{\"number\":%u,\"permille\":%u,", bake.number, (unsigned)bake.permille);
    if (bake.is_running) {
        nb_text_add(json, "\"state\":\"running\",\"written\":[],\"messages\":[]}");
        return;
    }
    const char *state = bake.status == NB_OK ? "done" : bake.status == NB_CANCELLED ? "cancelled" : "failed";
    nb_text_printf(json, "\"state\":\"%s\",\"written\":[%s],\"messages\":[%s]}", state,
                   bake.written.length ? bake.written.bytes : "", bake.messages.length ? bake.messages.bytes : "");
    json->failed |= bake.written.failed || bake.messages.failed;
}
