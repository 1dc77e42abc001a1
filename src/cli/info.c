/* noisebake info: size, format and statistics, for people or as JSON. */
#include "cli/print.h"
#include "cli/shared_flags.h"
#include "job/report.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    nb_run_def run;
    bool json;
} info_settings;

static const nb_flag flags[] = {
    {"--json", NULL, "print a list with one object for each input", nb_parse_switch,
     .offset = offsetof(info_settings, json)},
    {0},
};

static const char channel_names[] = "rgba";

static void print_param(const nb_param_info *param) {
    fputs("  params.", stdout);
    nb_print_escaped(stdout, param->name);
    printf(" = %s", param->value);
    if (!isnan(param->min) && !isnan(param->max))
        printf(" (%.9g to %.9g)", param->min, param->max);
    else if (!isnan(param->min) || !isnan(param->max))
        printf(" (%s %.9g)", isnan(param->max) ? "from" : "up to", isnan(param->max) ? param->min : param->max);
    fputs(param->comment ? ": " : "", stdout);
    nb_print_escaped(stdout, param->comment ? param->comment : "");
    putchar('\n');
}

static void print_description(const nb_job_input *input) {
    const nb_volume_spec *spec = &input->spec;
    char axes[4] = "";
    for (int axis = 0; axis < 3; axis++)
        if (spec->tile[axis])
            axes[strlen(axes)] = (char)('x' + axis);
    printf("  content %s, tile %s, as %s%s\n", nb_choice_name(nb_contents, (int)spec->content), *axes ? axes : "none",
           nb_choice_name(nb_texture_kinds, (int)input->texture_kind), spec->rows == NB_ROWS_UP ? ", flip-y" : "");
    if (spec->motion_scale)
        printf("  motion vectors, scale %g\n", (double)spec->motion_scale / NB_MOTION_UNIT);
}

static void print_table(const nb_job_input *input, const nb_volume_stats *stats) {
    const uint32_t *side = input->spec.size.side;
    nb_print_escaped(stdout, input->path);
    printf(": %ux%ux%u, %s%s", side[0], side[1], side[2], nb_voxel_format_name(input->spec.format),
           input->spec.content != NB_HOLDS_COLOR ? ""
           : input->spec.is_decoded              ? " (linear light)"
                                                 : " (sRGB)");
    if (input->codec)
        printf(" from %s", input->codec);
    printf("%s, %d mip level%s\n", input->spec.is_premultiplied ? ", premultiplied" : "", input->levels,
           input->levels == 1 ? "" : "s");
    print_description(input);
    printf("    %10s %10s %10s %10s  %7s %7s %7s\n", "min", "max", "mean", "deviation", "seam x", "seam y", "seam z");
    for (int i = 0; i < stats->channel_count; i++) {
        const nb_channel_stats *channel = &stats->channels[i];
        printf("  %c %10.4g %10.4g %10.4g %10.4g  %7.2f %7.2f %7.2f", channel_names[i], channel->min, channel->max,
               channel->mean, channel->deviation, channel->seam[0], channel->seam[1], channel->seam[2]);
        if (channel->nans > 0 || channel->infinities > 0)
            printf("  without %" PRIu64 " NaN and %" PRIu64 " infinite", channel->nans, channel->infinities);
        putchar('\n');
    }
    const nb_checked_preset *preset = nb_input_preset(input);
    for (size_t i = 0; preset && i < preset->param_count; i++)
        print_param(&preset->params[i]);
}

/* A preset's statistics are those of the file that it bakes to. */
static void describe(nb_run *run, const char *path, nb_text *json) {
    nb_job job;
    nb_run_begin_job(run, &job, path);
    bool is_open = nb_input_open(&job.input, path, &job.context);
    job.input.allow_non_finite = job.wants_stats = true;
    job.stats_are_unrounded = job.input.kind == NB_INPUT_FILE;
    bool measured = is_open && nb_job_sweep(&job);
    run->status = nb_status_worst(run->status, nb_print_diagnostics(&job.context.diagnostics));
    if (measured && json)
        nb_report_add_info(json, &job);
    else if (measured)
        print_table(&job.input, &job.stats);
    nb_run_end_job(run, &job);
}

static void info(nb_run *run, const void *settings, const nb_strings *operands) {
    const info_settings *self = settings;
    nb_text json = {0};
    for (size_t i = 0; i < operands->count; i++)
        describe(run, operands->items[i], self->json ? &json : NULL);
    nb_error error;
    if (self->json && nb_text_check(&json, &error))
        printf("[%s%s]\n", json.bytes, json.length > 0 ? "\n" : "");
    else if (self->json)
        nb_run_fail(run, &error);
    nb_text_free(&json);
}

const nb_command nb_info_command = {
    .name = "info",
    .usage = "INPUT... [flags]",
    .summary = "show a volume's size, format, statistics and seams",
    .description =
        "Describes volume files, or presets as they would be baked. A seam is the step from the last slice to\n"
        "the first over the largest step inside: about 1 or less on an axis that tiles.",
    .examples = "noisebake info out/shield.ktx2\n"
                "noisebake info shield.json --set seed=3 --json",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .flags = {flags, nb_set_flags, nb_common_flags},
    .settings_size = sizeof(info_settings),
    .work = info,
};
