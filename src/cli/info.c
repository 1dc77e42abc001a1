/* noisebake info: size, format and statistics, for people or as JSON. */
#include "cli/session.h"
#include "job/report.h"

#include <inttypes.h>

typedef struct {
    nb_session_flags session;
    bool json;
} info_settings;

static const nb_flag flags[] = {
    {"--json", NULL, "print a list with one object for each input", nb_parse_switch,
     .offset = offsetof(info_settings, json)},
    {0},
};

static const char channel_names[] = "rgba";

static void print_table(const nb_feed *feed, const nb_volume_stats *stats) {
    const uint32_t *side = feed->info.size.side;
    nb_print_escaped(stdout, feed->path);
    printf(": %ux%ux%u, %s%s, %d mip level%s\n", side[0], side[1], side[2], nb_voxel_format_name(feed->info.format),
           feed->srgb ? " (sRGB)" : "", feed->levels, feed->levels == 1 ? "" : "s");
    printf("    %10s %10s %10s %10s  %7s %7s %7s\n", "min", "max", "mean", "deviation", "seam x", "seam y", "seam z");
    for (int i = 0; i < stats->channel_count; i++) {
        const nb_channel_stats *channel = &stats->channels[i];
        printf("  %c %10.4g %10.4g %10.4g %10.4g  %7.2f %7.2f %7.2f", channel_names[i], channel->min, channel->max,
               channel->mean, channel->deviation, channel->seam[0], channel->seam[1], channel->seam[2]);
        if (channel->nans > 0 || channel->infinities > 0)
            printf("  without %" PRIu64 " NaN and %" PRIu64 " infinite", channel->nans, channel->infinities);
        putchar('\n');
    }
}

static nb_status describe(nb_session *session, const char *path, nb_text *json) {
    nb_feed *feed = nb_feed_open(path, &session->context);
    nb_volume_stats stats;
    bool measured = feed && nb_feed_measure(feed, &stats);
    nb_status status = nb_print_diagnostics(&session->diagnostics);
    if (measured && json)
        nb_report_add_info(json, feed, &stats);
    else if (measured)
        print_table(feed, &stats);
    nb_feed_close(feed);
    return status;
}

static nb_status run(void *settings, const nb_strings *operands) {
    const info_settings *self = settings;
    nb_session session;
    nb_error error;
    if (!nb_session_open(&session, &self->session, &error))
        return nb_print_error(&error);
    nb_text json = {0};
    nb_status status = NB_OK;
    for (size_t i = 0; i < operands->count; i++)
        status = nb_status_worst(status, describe(&session, operands->items[i], self->json ? &json : NULL));
    if (self->json && nb_text_check(&json, &error))
        printf("[%s%s]\n", json.bytes, json.length > 0 ? "\n" : "");
    else if (self->json)
        status = nb_print_error(&error);
    nb_text_free(&json);
    return nb_status_worst(status, nb_session_close(&session));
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
    .groups = {{flags, 0}, {nb_set_flags, 0}, {nb_session_flag_table, 0}},
    .settings_size = sizeof(info_settings),
    .run = run,
};
