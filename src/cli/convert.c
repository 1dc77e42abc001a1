/* noisebake convert: the same voxels in another container, format or size. */
#include "cli/writing.h"

typedef struct {
    nb_writing_flags writing;
    nb_extent size;
} convert_settings;

static const nb_flag flags[] = {
    {"--size", "WxHxD", "resample to this size", nb_parse_extent, .offset = offsetof(convert_settings, size)},
    {0},
};

/* Loses nothing that the targets can hold: an sRGB tag stays, and NaNs pass if every target stores floats. */
static void keep_what_fits(nb_job *job) {
    nb_feed *feed = job->feed;
    feed->allow_non_finite = true;
    for (size_t i = 0; i < job->outputs.count; i++) {
        nb_output *output = &job->outputs.items[i];
        nb_voxel_format format = nb_output_format(output, &feed->info);
        feed->allow_non_finite &= nb_sample_is_float(format.type);
        if (feed->srgb && format.type == NB_UNORM8 && format.channels == 4 && !(output->options.given & NB_OPTION_SRGB))
            nb_output_override(output, &(nb_output_options){.given = NB_OPTION_SRGB, .srgb = true});
    }
}

static void convert(nb_run *run, const void *settings, const nb_strings *operands) {
    nb_extent size = ((const convert_settings *)settings)->size;
    nb_job job;
    nb_job_begin(&job, run, operands->items[0]);
    job.feed = nb_feed_open(job.input, &job.context);
    if (job.feed && size.side[0] && !nb_extent_equal(size, job.feed->info.size))
        job.feed = nb_feed_resize(job.feed, size);
    if (job.feed && nb_job_plan(&job, NULL, &job.feed->info)) {
        keep_what_fits(&job);
        nb_job_write(&job);
    }
    nb_job_end(&job);
}

static nb_status run(void *settings, const nb_strings *operands) {
    const nb_writing_flags *writing = settings;
    if (writing->run.outputs.paths.count == 0)
        return nb_print_failure(NB_USAGE, "convert needs -o FILE");
    return nb_run_writing_command(writing, operands, convert);
}

const nb_command nb_convert_command = {
    .name = "convert",
    .usage = "INPUT -o FILE... [flags]",
    .summary = "write a volume in another container, format or size",
    .description = "Writes the voxels of a volume file or a preset in another container, format or size. It does not\n"
                   "clamp, and loses nothing that the target can hold.",
    .examples = "noisebake convert shield.ktx2 -o shield.png --layout grid --sidecar godot\n"
                "noisebake convert smoke.raw --input-size 64x64x32 --input-format r16f -o smoke.ktx2\n"
                "noisebake convert shield.ktx2 --size 32 -o small.dds",
    .least_operands = 1,
    .most_operands = 1,
    .groups = {{nb_output_path_flags, 0},
               {flags, 0},
               {nb_writing_flag_table, 0},
               {nb_run_flags, 0},
               {nb_session_flag_table, 0}},
    .settings_size = sizeof(convert_settings),
    .run = run,
};
