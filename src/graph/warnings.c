#include "graph/warnings.h"

#include "graph/borders.h"
#include "graph/flatness.h"
#include "graph/operations.h"
#include "runtime/lattice.h"

#include <math.h>

static const char AXES[] = "xyz";

/* An axis of one voxel shows no spacing and no aliasing. */
static bool has_length(nb_extent size, int axis) {
    return size.side[axis] > 1;
}

static bool has_frequency(const nb_use *use) {
    return use->kind->type == &nb_op_noise && use->field->noise.type != NB_NOISE_WHITE;
}

static void check_aliasing(const nb_use *use, nb_diagnostics *list) {
    const nb_noise_def *def = use->kind->settings;
    double total = 0, too_fine = 0;
    int count = 0;
    for (int i = 0; i < def->octaves; i++) {
        nb_octave octave = nb_noise_octave(def, i);
        bool fine = false;
        for (int axis = 0; axis < 3; axis++)
            fine |= def->axes[axis] && has_length(use->kind->graph->recipe->info.size, axis) &&
                    2 * octave.frequency / def->scale[axis] > nb_volume_sides(use->kind)[axis];
        total += octave.amplitude;
        too_fine += fine ? octave.amplitude : 0;
        count += fine;
    }
    const char *lower = def->listed        ? "those octaves' \"frequency\" or \"amplitude\""
                        : def->octaves > 1 ? "\"frequency\", \"octaves\" or \"gain\""
                                           : "\"frequency\"";
    if (too_fine > 0.1 * total)
        nb_warn(list, use->field->place, NB_WARN_ALIASING,
                "%d %s under 2 voxels per cell and %.0f%% of the amplitude; raise \"size\", or lower %s", count,
                count == 1 ? "octave has" : "octaves have", 100 * too_fine / total, lower);
}

static void check_snapping(const nb_use *use, nb_diagnostics *list) {
    const nb_noise_def *def = use->kind->settings;
    nb_noise noise = nb_noise_make(def);
    for (int axis = 0; axis < 3; axis++) {
        double asked = nb_noise_octave(def, 0).frequency / def->scale[axis], used = noise.lattices[0].cells[axis];
        if (def->axes[axis] && has_length(use->kind->size, axis) && fabs(used - asked) > 0.35 * asked) {
            nb_warn(list, use->field->place, NB_WARN_SNAPPED,
                    "tiling made %s cells along %c into %s; raise \"frequency\", lower \"scale\", or take %c out of "
                    "\"tile\"",
                    nb_decimal_of(asked, 3).text, AXES[axis], nb_decimal_of(used, 3).text, AXES[axis]);
            return;
        }
    }
}

static void warn_of_clipping(const nb_field *field, double share, const char *remedy, nb_diagnostics *list) {
    int tenths = (int)(1000 * share + 0.5);
    nb_warn(list, field->place, NB_WARN_CLIPPING, "%d.%d%% of the voxels were clamped; %s", tenths / 10, tenths % 10,
            remedy);
}

void nb_warn_of_settings(const nb_graph *graph, nb_diagnostics *list) {
    for (const nb_use *use = graph->uses; use; use = use->next) {
        const nb_field *field = use->field;
        if (field->kind == NB_FIELD_CONSTANT && fabs(field->constant - 0.5) > NB_CLIPS_PAST)
            warn_of_clipping(field, 1, "use a number from 0 to 1", list);
        nb_error error;
        if (!nb_extent_check(use->kind->size, &error))
            nb_report(list, field->place, NB_INVALID,
                      "too much of this field scrolls into view along an axis on which it does not tile; give it "
                      "\"tile\": true, or lower \"scroll\"");
        if (has_frequency(use)) {
            check_aliasing(use, list);
            check_snapping(use, list);
        }
    }
}

/* Whether a channel has more than the noise of a lossy picture. */
static bool varies(const nb_graph *graph, const nb_loaded_volume *volume, int channel) {
    enum { RUN = 1024 };
    uint64_t count = nb_extent_voxels(volume->info.size);
    float values[RUN], low = FLT_MAX, high = -FLT_MAX;
    for (uint64_t first = 0; first < count && high - low < 0.01f; first += RUN) {
        size_t run = (size_t)NB_MIN(count - first, RUN);
        nb_decode_channel(graph->host->isa, volume->info.format, channel,
                          (const char *)volume->voxels + first * nb_voxel_bytes(volume->info.format), run, values);
        for (size_t i = 0; i < run; i++) {
            low = NB_MIN(low, values[i]);
            high = NB_MAX(high, values[i]);
        }
    }
    return high - low >= 0.01f;
}

static bool misses_shape_in_alpha(const nb_graph *graph, const nb_file_def *file) {
    const nb_loaded_volume *volume = &graph->volumes[file->input];
    for (const nb_use *use = graph->uses; use; use = use->next)
        if (use->field->kind == NB_FIELD_FILE && use->field->file.input == file->input && use->field->file.channel == 3)
            return false;
    return volume->info.channels == 4 && !varies(graph, volume, file->channel) && varies(graph, volume, 3);
}

void nb_check_files(const nb_graph *graph, nb_diagnostics *list) {
    for (const nb_use *use = graph->uses; use; use = use->next) {
        if (use->field->kind != NB_FIELD_FILE || !use->is_first_of_field)
            continue;
        const nb_file_def *file = &use->field->file;
        const char *path = graph->recipe->inputs[file->input].path;
        nb_voxel_format format = graph->volumes[file->input].info.format;
        if (file->channel >= format.channels)
            nb_report(list, use->field->place, NB_INVALID, "%s has no channel \"%c\": it is %s", path,
                      "rgba"[file->channel], nb_voxel_format_name(format));
        else if (misses_shape_in_alpha(graph, file))
            nb_warn(list, use->field->place, NB_WARN_FLAT,
                    "channel %c of %s is the same everywhere, and its shape is in alpha; add \"channel\": \"a\"",
                    "rgba"[file->channel], path);
    }
}

/* The copies that `warp` and `vector` make of a field count together. */
static void check_clipping(const nb_use *first, nb_diagnostics *list) {
    const nb_field *field = first->field;
    if (field->kind == NB_FIELD_BLEND && (field->blend.mode == NB_BLEND_ADD || field->blend.mode == NB_BLEND_SUBTRACT))
        return;
    uint64_t count = 0, clipped = 0;
    for (const nb_use *use = first; use; use = use->next_of_field) {
        count += use->clamp->tally.count;
        clipped += use->clamp->tally.clipped;
    }
    if (clipped * 100 > count)
        warn_of_clipping(field, (double)clipped / (double)count,
                         first->kind->graph->recipe->is_combine
                             ? "only two float layers keep values beyond 0 to 1, and not in screen, overlay or divide"
                         : field->kind == NB_FIELD_NOISE ? "set \"renormalize\": true, or lower \"amplitude\""
                                                         : "set \"renormalize\": true",
                         list);
}

/* Equal red, green and blue are meant in a colour, and beside an alpha of its own. */
static bool is_grey(const nb_graph *graph, unsigned differing) {
    enum { AMONG_COLORS = 1 << 4 | 3 << 8, ALPHA_FROM_RED = 1 << 12 };
    return graph->recipe->info.content == NB_HOLDS_COLOR || (!(differing & AMONG_COLORS) && differing & ALPHA_FROM_RED);
}

void nb_warn_of_voxels(const nb_graph *graph, unsigned differing, nb_diagnostics *list) {
    for (const nb_use *use = graph->uses; use; use = use->next) {
        if (use->is_first_of_field && use->clamp && use->clamp->type == &nb_op_clamp)
            check_clipping(use, list);
    }
    const nb_op *result = graph->results[0];
    if (result->type == &nb_op_colors && result->tally.clipped * 2 > result->tally.count)
        warn_of_clipping(graph->recipe->fields[0], (double)result->tally.clipped / (double)result->tally.count,
                         "\"colors\" ends at 0 and 1, so keep \"range\" between those", list);
    nb_warn_of_flatness(graph, list);
    nb_warn_of_borders(graph, list);
    for (int b = 1; b < graph->result_count && !is_grey(graph, differing); b++) {
        int a = 0;
        while (a < b && (differing & 1u << (4 * b + a) || !graph->results[a]->holds_noise))
            a++;
        if (a < b && graph->results[b]->holds_noise)
            nb_warn(list, graph->recipe->fields[b]->place, NB_WARN_SAME_CHANNELS,
                    "channels %c and %c are identical; give each its own \"seed\"", "RGBA"[a], "RGBA"[b]);
    }
}
