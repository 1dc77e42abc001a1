/* The program's own writers, into memory. */
#include "format/writer.h"
#include "library/preset.h"
#include "library/result.h"
#include "preset/keys.h"
#include "volume/motion.h"
#include "web/engine/engine.h"

typedef struct {
    const nb_volume_spec *spec;
    nb_sink *writer;
    nb_error error;
} export_job;

static const nb_host host = {.workers = 1};

bool nb_web_has_option(const char *path, const char *key) {
    const nb_key *row = nb_key_in(key, NB_IN_OUTPUT);
    return row && (row->option & nb_output_options_of(path));
}

static bool write_slices(void *context, const nb_slices *slices) {
    export_job *job = context;
    nb_slab slab = nb_slab_of(slices, job->spec, false);
    return job->writer->write(job->writer, &slab, &job->error);
}

static bool check(const nb_output *output, const nb_volume_spec *spec, const nb_file_system *files) {
    nb_diagnostics list = {0};
    bool passed = nb_output_check(output, spec, files, &list);
    for (size_t i = 0; i < list.count; i++) {
        nb_message message = nb_message_of(&list.items[i], "");
        nb_web_tell(&message);
    }
    nb_diagnostics_clear(&list);
    return passed;
}

void nb_web_check_outputs(const nb_preset *preset) {
    const nb_checked_preset *checked = nb_preset_checked(preset);
    nb_memory_files memory;
    nb_memory_files_init(&memory);
    for (size_t i = 0; i < checked->output_count; i++)
        check(&checked->outputs[i], &checked->recipe.info, &memory.files);
    nb_memory_files_free(&memory);
}

static bool bake_into(const nb_preset *preset, nb_sink *sink, export_job *job) {
    nb_bake_def def = nb_web_bake_def();
    def.format = NB_FORMAT_FLOAT_PLANES;
    def.on_slices = write_slices;
    def.context = job;
    job->writer = sink;
    bool baked = sink && nb_bake(preset, &def) == NB_RESULT_OK && nb_sinks_finish(&sink, 1, &job->error);
    nb_sink_destroy(sink);
    return baked;
}

/* Here the preset has the frames in between, and the output's `size` says how many are the real ones. */
static bool write_motion(const nb_preset *preset, const nb_output *output, nb_destination *destination,
                         export_job *job) {
    nb_volume_spec spec = *job->spec;
    nb_motion motion;
    uint32_t steps = spec.size.side[2] / output->options.size.side[2];
    bool found = bake_into(preset, nb_motion_open(&motion, &spec, steps, &host, &job->error), job) &&
                 nb_motion_find(&motion, output->options.green, &host, &job->error);
    spec.motion_scale = motion.scale;
    nb_sink *writer = found ? nb_writer_open(output, &spec, destination, &host, &job->error) : NULL;
    bool written = writer && nb_motion_write(&motion, writer, &job->error);
    nb_sink_destroy(writer);
    nb_motion_free(&motion);
    return written;
}

static bool write_output(const nb_preset *preset, const nb_output *output, nb_destination *destination) {
    export_job job = {.spec = &nb_preset_checked(preset)->recipe.info};
    bool written = output->options.motion
                       ? write_motion(preset, output, destination, &job)
                       : bake_into(preset, nb_writer_open(output, job.spec, destination, &host, &job.error), &job);
    if (job.error.status != NB_OK)
        nb_web_fail(job.error.message);
    return written;
}

bool nb_web_write(const nb_preset *preset) {
    const nb_checked_preset *checked = nb_preset_checked(preset);
    nb_memory_files memory;
    nb_memory_files_init(&memory);
    bool written = checked->valid && check(checked->outputs, &checked->recipe.info, &memory.files) &&
                   write_output(preset, checked->outputs, &memory.destination);
    for (const nb_memory_file *file = memory.newest; written && file; file = file->next)
        if (!file->is_spool)
            nb_page_bytes(file->writer.written.path, file->bytes, (size_t)file->writer.written.size);
    nb_memory_files_free(&memory);
    return written;
}
