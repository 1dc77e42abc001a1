#include "base/diagnostics.h"

#include <string.h>

const nb_choice nb_warnings[] = {
    {"clipping", NB_WARN_CLIPPING, "over 1% of a field's voxels were clamped"},
    {"aliasing", NB_WARN_ALIASING, "octaves finer than 2 voxels a cell carry over 10% of the amplitude"},
    {"seam", NB_WARN_SEAM, "the voxels have a step where a tiled axis wraps"},
    {"snapped", NB_WARN_SNAPPED, "tiling moved the first octave's cell count by over 35%"},
    {"smear", NB_WARN_SMEAR, "a warp draws a border that does not wrap out in streaks"},
    {"flat", NB_WARN_FLAT, "a noise came out constant, or the result nearly so"},
    {"same-channels", NB_WARN_SAME_CHANNELS, "two noise channels are identical"},
    {"sheet", NB_WARN_SHEET, "a picture that is read as one slice has the shape of a sheet"},
    {"placeholder", NB_WARN_PLACEHOLDER, "{seed} stands in an output path without bake --seeds"},
    {"large-image", NB_WARN_LARGE_IMAGE, "a texture is larger than engines take"},
    {"few-mips", NB_WARN_FEW_MIPS, "a flipbook's frames cannot be halved often enough to stay apart in its mips"},
    {"block-size", NB_WARN_BLOCK_SIZE, "a block-compressed KTX file has a side that is no multiple of 4"},
    {"stale-frames", NB_WARN_STALE_FRAMES, "files that noisebake did not write continue a sequence's numbers"},
    {"precision", NB_WARN_PRECISION, "Godot will cut a 16-bit PNG to 8 bits"},
    {"lost-values", NB_WARN_LOST_VALUES, "an output's format cannot hold the values"},
    {"unused-flag", NB_WARN_UNUSED_FLAG, "a flag applied to no input and no output"},
    {0},
};

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool is_listed(const nb_diagnostics *list, nb_place place, const char *message) {
    for (size_t i = 0; i < list->count; i++) {
        const nb_diagnostic *item = &list->items[i];
        if (item->place.line == place.line && item->place.column == place.column &&
            same_text(item->place.file, place.file) && same_text(item->place.key, place.key) &&
            same_text(item->message, message))
            return true;
    }
    return false;
}

static const char *keep(nb_diagnostics *list, const char *string) {
    nb_error error;
    char *copy = string ? nb_arena_allocate(&list->memory, strlen(string) + 1, 1, &error) : NULL;
    list->incomplete |= string && !copy;
    return copy ? memcpy(copy, string, strlen(string) + 1) : NULL;
}

static bool add_entry(nb_diagnostics *list, nb_place place, nb_warning warning, const char *message) {
    nb_diagnostic item = {
        {keep(list, place.file), place.line, place.column, keep(list, place.key), keep(list, place.name)},
        warning,
        keep(list, message)};
    /* The capacity is the next power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        nb_error error;
        nb_diagnostic *items = nb_arena_allocate(&list->memory, 2 * list->count + 1, sizeof *items, &error);
        if (!items)
            return false;
        list->items = list->count ? memcpy(items, list->items, list->count * sizeof *items) : items;
    }
    if (!list->incomplete)
        list->items[list->count++] = item;
    return !list->incomplete;
}

NB_PRINTF(5, 0)
static void add(nb_diagnostics *list, nb_place place, nb_status status, nb_warning warning, const char *format,
                va_list arguments) {
    nb_text message = {.host = list->memory.host};
    nb_text_vprintf(&message, format, arguments);
    /* Differences never repeat, and there may be one for each of thousands of slices. */
    bool is_repeat = !message.failed && status != NB_DIFFERENT && is_listed(list, place, message.bytes);
    if (message.failed || (!is_repeat && !add_entry(list, place, warning, message.bytes))) {
        list->incomplete = true;
        status = NB_SYSTEM;
    }
    list->status = nb_status_worst(list->status, status);
    nb_text_free(&message);
}

void nb_report(nb_diagnostics *list, nb_place place, nb_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(list, place, status, NB_NO_WARNING, format, arguments);
    va_end(arguments);
}

void nb_report_error(nb_diagnostics *list, nb_place place, const nb_error *error) {
    nb_report(list, place, error->status, "%s", error->message);
}

void nb_warn(nb_diagnostics *list, nb_place place, nb_warning warning, const char *format, ...) {
    if (list->silenced & 1u << warning)
        return;
    va_list arguments;
    va_start(arguments, format);
    add(list, place, nb_counts_as_error(warning, list->strict) ? NB_INVALID : NB_OK, warning, format, arguments);
    va_end(arguments);
}

void nb_diagnostics_copy(const nb_diagnostics *from, nb_diagnostics *to) {
    for (size_t i = 0; i < from->count; i++) {
        const nb_diagnostic *item = &from->items[i];
        if (item->warning == NB_NO_WARNING)
            nb_report(to, item->place, from->status, "%s", item->message);
        else
            nb_warn(to, item->place, item->warning, "%s", item->message);
    }
    to->status = nb_status_worst(to->status, from->status);
    to->incomplete |= from->incomplete;
}

void nb_diagnostic_format(const nb_diagnostic *diagnostic, bool strict, nb_text *text) {
    const nb_place *place = &diagnostic->place;
    nb_text_add(text, place->file ? place->file : "noisebake");
    if (place->line > 0)
        nb_text_printf(text, ":%d:%d", place->line, place->column);
    nb_text_add(text, nb_counts_as_error(diagnostic->warning, strict) ? ": error: " : ": warning: ");
    if (place->key && *place->key && place->name)
        nb_text_printf(text, "%s (%s): ", place->key, place->name);
    else if (place->key && *place->key)
        nb_text_printf(text, "%s: ", place->key);
    nb_text_add(text, diagnostic->message);
    if (diagnostic->warning != NB_NO_WARNING)
        nb_text_printf(text, " [%s]", nb_choice_name(nb_warnings, (int)diagnostic->warning));
}

void nb_diagnostics_clear(nb_diagnostics *list) {
    nb_arena_free(&list->memory);
    *list = (nb_diagnostics){.memory = list->memory, .silenced = list->silenced, .strict = list->strict};
}
