/* noisebake preview */
#include "job/preview.h"

#include "base/checked.h"
#include "cli/session.h"

#include <string.h>

typedef struct {
    const char *output;
    nb_seed_range seeds;
    bool watch, if_changed;
    nb_voxel_format format;
    nb_session_flags session;
} preview_settings;

static bool parse_seed(const char **text, uint64_t *seed) {
    const char *start = *text;
    for (*seed = 0; **text >= '0' && **text <= '9'; ++*text)
        *seed = nb_add(nb_multiply(*seed, 10), (uint64_t)(**text - '0'));
    return *text != start;
}

static bool parse_seeds(const nb_flag *flag, const char *text, void *value, nb_error *error) {
    (void)flag;
    const char *at = text;
    uint64_t first, last = 0;
    bool has_dots = parse_seed(&at, &first) && strncmp(at, "..", 2) == 0;
    at += has_dots ? 2 : 0;
    if (!has_dots || !parse_seed(&at, &last) || *at != 0 || last < first)
        return nb_fail(error, NB_USAGE, "expected a rising range such as 1..16, not \"%s\"", text);
    if (last > UINT32_MAX)
        return nb_fail(error, NB_USAGE, "a seed is at most %u", UINT32_MAX);
    if (last - first >= NB_MAX_PREVIEW_SUBJECTS)
        return nb_fail(error, NB_USAGE, "%s is over the limit of %d seeds", text, NB_MAX_PREVIEW_SUBJECTS);
    *(nb_seed_range *)value = (nb_seed_range){(uint32_t)first, (uint32_t)(last - first + 1)};
    return true;
}

#define AT(member) .offset = offsetof(preview_settings, member)

static const nb_flag flags[] = {
    {"--output", "FILE", "a .html, .gif or .png (default: out/NAME.html)", nb_parse_text, AT(output), .letter = "-o"},
    {"--seeds", "A..B", "show each of these seeds (default output: out/NAME-seeds.png)", parse_seeds, AT(seeds)},
    {"--watch", NULL, "bake again at every save, until Ctrl-C; the open page follows", nb_parse_switch, AT(watch)},
    {"--format", "F", "bake presets in this voxel format", nb_parse_voxel_format, AT(format)},
    {"--if-changed", NULL, "leave an identical file untouched", nb_parse_switch, AT(if_changed)},
    {0},
};

/* The page says so itself, and a contact sheet is thumbnails anyway. */
static void mention_shrinking(const nb_preview *preview) {
    for (size_t i = 0; preview->kind == NB_PREVIEW_ANIMATION && i < preview->count; i++) {
        const nb_miniature *miniature = &preview->subjects[i].miniature;
        const uint32_t *side = miniature->size.side;
        if (nb_extent_equal(miniature->size, miniature->full.size))
            continue;
        nb_print_escaped(stderr, preview->subjects[i].path);
        fprintf(stderr, ": note: shrunk to %ux%ux%u for the animation\n", side[0], side[1], side[2]);
    }
}

static nb_status write_preview(const nb_preview *preview, bool live, bool if_changed, bool quiet) {
    nb_error error;
    nb_staging *staging = nb_staging_create(&error);
    bool written = staging && nb_preview_stage(preview, live, staging, &error) &&
                   nb_staging_commit(staging, if_changed, NULL, NULL, &error);
    if (staging)
        nb_staging_destroy(staging);
    if (!written)
        return nb_print_error(&error);
    if (!quiet) {
        mention_shrinking(preview);
        nb_print_written(preview->path);
    }
    return NB_OK;
}

static bool all_baked(const nb_preview *preview) {
    for (size_t i = 0; i < preview->count; i++)
        if (preview->subjects[i].diagnostics.status != NB_OK)
            return false;
    return true;
}

/* A watched page is written whatever happened, since it shows the errors. */
static nb_status publish(const nb_preview *preview, const preview_settings *settings) {
    bool baked = all_baked(preview), live = preview->kind == NB_PREVIEW_PAGE;
    return baked || live ? write_preview(preview, live, settings->if_changed, settings->session.quiet || !baked)
                         : NB_OK;
}

/* Ends only by a signal. One that comes between two bakes waits until the page stands alone again. */
static void watch(nb_preview *preview, const preview_settings *settings, nb_diagnostics *diagnostics) {
    if (!settings->session.quiet)
        fputs("Watching for changes. Ctrl-C stops.\n", stderr);
    for (;;) {
        nb_hold_signals();
        nb_watch_pause();
        if (nb_ending_signal_waits() && preview->kind == NB_PREVIEW_PAGE)
            write_preview(preview, false, false, true);
        nb_release_signals();

        bool changed = false;
        for (size_t i = 0; i < preview->count; i++) {
            if (nb_preview_is_stale(preview, i)) {
                nb_preview_bake(preview, i);
                changed = true;
            }
        }
        if (changed) {
            nb_print_diagnostics(diagnostics);
            publish(preview, settings);
        }
    }
}

static nb_status make_preview(nb_preview *preview, const preview_settings *settings, nb_diagnostics *diagnostics) {
    for (size_t i = 0; i < preview->count; i++)
        nb_preview_bake(preview, i);
    /* No save can mend wrong usage. */
    bool misused = false;
    for (size_t i = 0; i < preview->count; i++)
        misused |= preview->subjects[i].diagnostics.status == NB_USAGE;
    nb_status status = nb_print_diagnostics(diagnostics);
    if (!settings->watch || misused)
        return status != NB_OK ? status : write_preview(preview, false, settings->if_changed, settings->session.quiet);
    status = publish(preview, settings);
    if (status == NB_OK)
        watch(preview, settings, diagnostics);
    return status;
}

static nb_status run(void *untyped_settings, const nb_strings *operands) {
    const preview_settings *settings = untyped_settings;
    nb_error error;
    nb_session session;
    if (!nb_session_open(&session, &settings->session, &error))
        return nb_print_error(&error);
    session.context.preset.format = settings->format;
    nb_preview_def def = {operands, settings->output, settings->seeds, settings->watch};
    nb_preview *preview = nb_preview_create(&def, &session.context, &error);
    nb_status status = preview ? make_preview(preview, settings, &session.diagnostics) : nb_print_error(&error);
    nb_preview_destroy(preview);
    return nb_status_worst(status, nb_session_close(&session));
}

const nb_command nb_preview_command = {
    .name = "preview",
    .usage = "INPUT... [-o FILE] [flags]",
    .summary = "look at presets or volumes: a page, an animation or a sheet of seeds",
    .description = "Shows presets or volume files, side by side if there are several. A .html page plays, slices and\n"
                   "turns them, offline. A .gif is one loop along z. A .png has one slice for each of --seeds.",
    .examples = "noisebake preview shield.json --watch\n"
                "noisebake preview spherical.json fuzzy.json shield.json -o layers.html\n"
                "noisebake preview shield.json -o shield.gif\n"
                "noisebake preview shield.json --seeds 1..16",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = {{flags, 0},
               {nb_set_flags, offsetof(preview_settings, session)},
               {nb_session_flag_table, offsetof(preview_settings, session)}},
    .settings_size = sizeof(preview_settings),
    .run = run,
};
