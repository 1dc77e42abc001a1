/* The signed distance to the outline v = 0.5, by the transform of Felzenszwalb and Huttenlocher (2012): along each axis
 * in turn, the squared distance is the lower envelope of parabolas. The outline is where the lines of voxels cross 0.5,
 * found between voxels, so that a soft edge gives a smooth one. */
#include "ops/lines.h"
#include "ops/operations.h"
#include "ops/points.h"

#include <string.h>

typedef struct {
    double range;
    bool axes[3];
} given;

static const nb_key keys[] = {
    {"distance", NB_ADJUSTS, NB_VALUE_OBJECT, 0, "Distance",
     "Gives how far the outline is, with 0.5 on it: for dissolves, outlines and bevels.",
     .example = "{\"range\": 0.1, \"axes\": \"xy\"}", .takes_one = true, .inner = NB_IN_DISTANCE},
    {"range", NB_IN_DISTANCE, NB_VALUE_NUMBER, offsetof(given, range), "Range",
     "How far inside it is white, and how far outside black, in widths.", .fallback = "0.25", .range = NB_POSITIVE,
     .slider = NB_LINEAR(0.01, 0.5)},
    {"axes", NB_IN_DISTANCE, NB_VALUE_AXES, offsetof(given, axes), "Axes",
     "The axes along which it measures. With xy, each frame is measured alone.", .fallback = "xyz"},
    {0},
};

typedef struct {
    nb_line_filter lines;
    double range;
} settings;

/* In voxels along the line. It is the lowest from where the one before it ends. */
typedef struct {
    double apex, height, start;
} parabola;

static inline parabola *add_parabola(parabola *first, parabola *end, double apex, double height) {
    double start = -HUGE_VAL;
    for (; end > first; end--) {
        const parabola *last = end - 1;
        if (apex == last->apex && height >= last->height)
            return end;
        start =
            apex == last->apex ? -HUGE_VAL : 0.5 * (apex + last->apex + (height - last->height) / (apex - last->apex));
        if (start > last->start)
            break;
    }
    *end = (parabola){apex, height, end > first ? start : -HUGE_VAL};
    return end + 1;
}

/* Between the axes, the values are squared distances in ranges, and 1 is out of range. */
static void filter_line(const nb_strip *strip, size_t line, bool is_first) {
    double reach = ((const settings *)strip->op->settings)->range * nb_volume_sides(strip->op->graph)[strip->axis];
    bool wraps = strip->op->tile[strip->axis];
    int length = (int)strip->length, margin = wraps ? (int)NB_MIN(reach, length / 2.0) + 1 : 0;
    parabola *first = strip->scratch, *end = first;
    for (int i = -margin, at = (length - margin % length) % length; i < length + margin; i++) {
        int next = at + 1 < length ? at + 1 : wraps ? 0 : at;
        float here = strip->input[at][line], there = strip->input[next][line], known = strip->values[at][line];
        if (!is_first && known < 1)
            end = add_parabola(first, end, i, known * reach * reach);
        if ((here > 0.5f) != (there > 0.5f))
            end = add_parabola(first, end, i + (double)(float)((0.5 - here) / ((double)there - here)), 0);
        at = next;
    }
    const double scale = 1 / (reach * reach);
    for (int i = 0; i < length; i++) {
        while (end - first > 1 && first[1].start < i)
            first++;
        double squared = end > first ? ((i - first->apex) * (i - first->apex) + first->height) * scale : 1;
        strip->values[i][line] = (float)NB_MIN(squared, 1);
    }
}

static void filter(const nb_strip *strip) {
    uint32_t axes = ((const nb_line_filter *)strip->op->settings)->axes;
    for (size_t line = 0; line < NB_STRIP; line++)
        filter_line(strip, line, axes % (1u << strip->axis) == 0);
    for (size_t i = 0; axes >> strip->axis == 1 && i < strip->length; i++)
        for (size_t line = 0; line < NB_STRIP; line++)
            strip->values[i][line] =
                0.5f + (strip->input[i][line] > 0.5f ? 0.5f : -0.5f) * sqrtf(strip->values[i][line]);
}

/* A line and its margins have a parabola for each voxel, and one for each crossing. */
static nb_op *lower(const nb_site *site) {
    const given *asked = site->node->settings;
    if (site->at[0])
        return nb_sample_grid(site);
    settings own;
    memset(&own, 0, sizeof own);
    own.lines.filter = filter;
    own.lines.axes = nb_axes_of(asked->axes);
    own.lines.scratch_bytes = 4 * sizeof(parabola);
    own.lines.work = 5;
    own.range = NB_MIN(NB_MAX(asked->range, 1e-9), 1e9);
    return nb_add_line_filter(site, &own.lines, sizeof own, true);
}

const nb_op_type nb_op_distance = {"distance", NB_NEIGHBOURS, keys, sizeof(given), .lower = lower};
