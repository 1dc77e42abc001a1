#include "graph/borders.h"

#include "graph/file_tiling.h"
#include "graph/operations.h"
#include "graph/probes.h"
#include "runtime/lattice.h"

#include <math.h>

/* A seam is a step across the border that is this much larger than the steps beside it, and that 8 bits would show. */
static const double SEAM_RATIO = 1.3, LEAST_STEP = 1.0 / 255;
/* Below this, a step across the border may go with that of its suspected cause by chance. */
static const double LEAST_CORRELATION = 1.0 / 3;
/* Streaks show where a warp typically reaches this many widths past a border whose values deviate this much. */
static const double LEAST_SMEAR = 0.02, LEAST_DEVIATION = 0.03;

static const char UNTILED[] = "this field does not tile there; add the axis to its \"tile\"";

static const nb_op_type *const moves[3] = {&nb_op_move_x, &nb_op_move_y, &nb_op_move_z};

static unsigned border_bit(int channel, int axis) {
    return 1u << (3 * channel + axis);
}

/* Sets `shows_at` of each operation. A move with wrapping takes what lay on a border inside, where it is no seam. */
static void trace_borders(const nb_graph *graph) {
    for (int channel = 0; channel < NB_MAX_CHANNELS && graph->fields[channel]; channel++)
        graph->fields[channel]->shows_at |= 7u << 3 * channel;
    for (int index = graph->op_count - 1; index >= 0; index--) {
        const nb_op *op = graph->ops[index];
        unsigned shown = op->shows_at;
        for (int axis = 0; axis < 3; axis++)
            if ((op->type == moves[axis] && op->tile[axis]) || (op->type == &nb_op_polar && axis < 2))
                shown &= ~(01111u << axis);
        for (int i = 0; i < NB_MAX_INPUTS; i++)
            if (op->inputs[i])
                op->inputs[i]->shows_at |= shown;
    }
}

static bool is_whole(double number) {
    return number == (double)nb_floor(number);
}

/* The first operation of a field that may not wrap on an axis, why, and what to do about it. */
typedef struct {
    nb_op *op;
    const char *cause; /* NULL if there is no suspect */
} suspect;

static const char *cause_in_kind(const nb_use *use, int axis) {
    const nb_field *field = use->field;
    if (field->kind == NB_FIELD_SHAPE && field->shape.axes[axis])
        return field->shape.kind == NB_SHAPE_RAMP ? "a ramp does not wrap; fade it out with a mask"
               : field->shape.kind == NB_SHAPE_SPHERE
                   ? "the border cuts the sphere; change its \"center\" or \"radius\""
                   : "the border cuts the box; change its \"center\" or \"radius\"";
    if (field->kind == NB_FIELD_FILE)
        return "the file must tile, and have the scale \"fit\" or one that repeats it a whole number of times";
    return use->kind->type->is_noise && !use->placement.tile[axis] ? UNTILED : NULL;
}

static const char *cause_in_adjustments(const nb_use *use, int axis) {
    const nb_field *field = use->field;
    for (int along = 0; axis == 2 && along < 2; along++) {
        if (field->scroll[along] != 0 && !use->placement.tile[along])
            return "it scrolls along an axis on which it does not tile; give this field \"tile\": true";
        if (!is_whole(field->scroll[along]))
            return "only a whole number in \"scroll\" comes back to the start";
    }
    if (axis == 2 && field->wave.form != NB_WAVE_NONE && !is_whole(field->wave.cycles))
        return "only a whole number of \"cycles\" comes back to the start";
    if (axis < 2 && field->polar)
        return "\"polar\" reaches the border; fade it out with a mask";
    return field->warp_by && field->warp_amount[axis] != 0 && !use->placement.tile[axis] ? UNTILED : NULL;
}

static suspect suspect_in(const nb_graph *graph, const nb_use *use, int channel, int axis) {
    if (!graph->recipe->info.tile[axis])
        return (suspect){0};
    const char *cause = cause_in_adjustments(use, axis);
    if (cause || !(use->kind->shows_at & border_bit(channel, axis)))
        return (suspect){use->result, cause};
    return (suspect){nb_extent_equal(use->kind->size, use->result->size) ? use->kind : use->result,
                     cause_in_kind(use, axis)};
}

/* The warp of a field that does not wrap on this axis, if it moves voxels along it by a pattern. */
static nb_op *open_warp(const nb_use *use, int axis) {
    if (!use->field->warp_by || use->placement.tile[axis])
        return NULL;
    nb_op *op = use->result;
    while (op->type != &nb_op_warp)
        op = op->inputs[0];
    const nb_op *by = op->inputs[1 + axis];
    return by && by->type != &nb_op_constant ? op : NULL;
}

/* Whether the field's borders on this axis reach those of the channel. */
static bool reaches(const nb_graph *graph, const nb_use *use, int channel, int axis) {
    return graph->recipe->info.size.side[axis] >= 4 && use->result->shows_at & border_bit(channel, axis);
}

static bool reads_marked(const nb_op *op) {
    bool found = false;
    for (int i = 0; i < NB_MAX_INPUTS; i++)
        found = found || (op->inputs[i] && op->inputs[i]->is_marked);
    return found;
}

/* Any blend between a suspect and its channel may be a mask that hides the seam. */
static bool probe_blends(nb_graph *graph, int axis, nb_error *error) {
    for (int index = 0; index < graph->op_count; index++) {
        nb_op *op = graph->ops[index];
        if (op->type == &nb_op_blend && reads_marked(op) && op->shows_at & 01111u << axis && op->size.side[axis] >= 4 &&
            !nb_probe_border(graph, op, axis, error))
            return false;
        op->is_marked = op->borders[axis] || reads_marked(op);
    }
    return true;
}

bool nb_probe_suspects(nb_graph *graph, nb_error *error) {
    trace_borders(graph);
    bool ok = true;
    for (const nb_use *use = graph->uses; use; use = use->next) {
        for (int n = 0; ok && n < 3 * NB_MAX_CHANNELS; n++) {
            int channel = n / 3, axis = n % 3;
            if (!reaches(graph, use, channel, axis))
                continue;
            suspect found = suspect_in(graph, use, channel, axis);
            const nb_op *warp = open_warp(use, axis);
            ok = (!(found.cause || warp) || nb_probe_border(graph, graph->fields[channel], axis, error)) &&
                 (!found.cause || (nb_probe_border(graph, found.op, axis, error) &&
                                   nb_probe_border(graph, use->result, axis, error))) &&
                 (!warp || (nb_probe_border(graph, warp->inputs[0], axis, error) &&
                            nb_probe_border(graph, warp->inputs[1 + axis], axis, error)));
        }
    }
    for (int axis = 0; ok && axis < 3; axis++)
        ok = probe_blends(graph, axis, error);
    return ok;
}

/* Each line counts by the square of the step that `guide` has in it, so that a small cut is not lost in a large face.
 * Without a guide all count alike. Lines are matched by their number, which is only approximate between canvases. */
static bool has_step(const nb_op *op, const nb_op *guide, int axis) {
    double squares[3] = {0}, weights = 0;
    for (int n = 0; n < nb_border_line_count(op, axis); n++) {
        const float *line = op->borders[axis]->lines[n], *cause = guide ? guide->borders[axis]->lines[n] : NULL;
        double step = cause ? (double)cause[0] - cause[3] : 1;
        for (int i = 0; i < 3; i++) { /* into the last voxel, across the border, and out of the first */
            double difference = step * ((double)line[(i + 3) % 4] - line[(i + 2) % 4]);
            squares[i] += difference * difference;
        }
        weights += step * step;
    }
    /* What is continuous steps across the border by the mean of the steps beside it, even if it has a crease there. */
    return sqrt(squares[1]) > SEAM_RATIO * (sqrt(squares[0]) + sqrt(squares[2])) / 2 &&
           squares[1] > LEAST_STEP * LEAST_STEP * weights;
}

/* The same test on the part of each step that goes with the guide's. Grain, which can drown a step, cancels out here.
 */
static bool follows_step(const nb_op *op, const nb_op *guide, int axis) {
    double products[3] = {0}, squares = 0, weights = 0;
    for (int n = 0; n < nb_border_line_count(op, axis); n++) {
        const float *line = op->borders[axis]->lines[n], *cause = guide->borders[axis]->lines[n];
        double step = (double)cause[0] - cause[3], across = (double)line[0] - line[3];
        for (int i = 0; i < 3; i++)
            products[i] += step * ((double)line[(i + 3) % 4] - line[(i + 2) % 4]);
        squares += across * across;
        weights += step * step;
    }
    double least = NB_MAX(LEAST_CORRELATION * sqrt(squares), LEAST_STEP * sqrt(nb_border_line_count(op, axis)));
    return fabs(products[1]) > SEAM_RATIO * (fabs(products[0]) + fabs(products[2])) / 2 &&
           fabs(products[1]) > least * sqrt(weights);
}

static bool has_seam(const nb_op *op, const nb_op *guide, int axis) {
    return has_step(op, NULL, axis) || (guide && (has_step(op, guide, axis) || follows_step(op, guide, axis)));
}

/* Whether the suspect has a seam that is still there after its field's adjustments, and in the channel. */
static bool is_guilty(suspect found, const nb_use *use, const nb_op *result, int axis) {
    return found.cause && has_seam(found.op, NULL, axis) && has_seam(use->result, found.op, axis) &&
           has_seam(result, use->result, axis) &&
           !(found.op->type == &nb_op_file && nb_file_wraps(found.op, axis, SEAM_RATIO));
}

/* Whether a field's seam is still there after each blend, on some way to `result`. If not, a step in the result belongs
 * to another layer, which happens to be steep at the border. */
static bool passes_blends(const nb_graph *graph, const nb_op *field, const nb_op *result, int axis) {
    for (int index = 0; index <= result->index; index++) {
        nb_op *op = graph->ops[index];
        bool may_hide = op->type == &nb_op_blend && op->borders[axis] && nb_extent_equal(op->size, field->size);
        op->is_marked = op == field || (reads_marked(op) && (!may_hide || has_seam(op, field, axis)));
    }
    return result->is_marked;
}

/* Whether the first or the last face has a pattern on it. */
static bool has_patterned_face(const nb_op *op, int axis) {
    int count = nb_border_line_count(op, axis);
    for (int face = 0; face < 4; face += 3) {
        double sum = 0, squares = 0;
        for (int n = 0; n < count; n++) {
            double value = op->borders[axis]->lines[n][face];
            sum += value;
            squares += value * value;
        }
        if (squares / count - (sum / count) * (sum / count) > LEAST_DEVIATION * LEAST_DEVIATION)
            return true;
    }
    return false;
}

/* How many widths the warp reaches past the first and the last face, as a root mean square over both. */
static double overreach(const nb_op *by, double amount, int axis) {
    int count = nb_border_line_count(by, axis);
    double squares = 0;
    for (int n = 0; n < count; n++) {
        const float *line = by->borders[axis]->lines[n];
        double before = NB_MAX((1 - 2.0 * line[0]) * amount, 0), after = NB_MAX((2.0 * line[3] - 1) * amount, 0);
        squares += before * before + after * after;
    }
    return sqrt(squares / (2 * count));
}

static bool smears(const nb_use *use, const nb_op *result, int axis) {
    const nb_op *warp = open_warp(use, axis);
    double widths = warp ? overreach(warp->inputs[1 + axis], use->field->warp_amount[axis], axis) : 0;
    return warp && widths > LEAST_SMEAR && widths * result->size.side[axis] > 1 &&
           has_patterned_face(warp->inputs[0], axis) && has_patterned_face(result, axis);
}

static void warn_of_seam(const nb_graph *graph, const nb_use *use, const char *cause, int axis, nb_diagnostics *list) {
    if (graph->recipe->is_combine)
        nb_warn(list, use->field->place, NB_WARN_SEAM, "there is a seam along %c: %s", "xyz"[axis], cause);
    else
        nb_warn(list, use->field->place, NB_WARN_SEAM,
                "there is a seam along %c: %s, or take %c out of the volume's \"tile\"", "xyz"[axis], cause,
                "xyz"[axis]);
}

void nb_warn_of_borders(const nb_graph *graph, nb_diagnostics *list) {
    for (const nb_use *use = graph->uses; use; use = use->next) {
        bool is_smeared = false;
        for (int n = 0; n < 3 * NB_MAX_CHANNELS; n++) {
            int channel = n / 3, axis = n % 3;
            if (!reaches(graph, use, channel, axis))
                continue;
            suspect found = suspect_in(graph, use, channel, axis);
            if (is_guilty(found, use, graph->fields[channel], axis) &&
                passes_blends(graph, use->result, graph->fields[channel], axis))
                warn_of_seam(graph, use, found.cause, axis, list);
            is_smeared = is_smeared || smears(use, graph->fields[channel], axis);
        }
        if (is_smeared)
            nb_warn(list, use->field->place, NB_WARN_SMEAR,
                    "the warp reaches past a border that does not wrap, and draws it out in streaks; give this field "
                    "\"tile\": true, lower \"amount\", or fade the border out with a mask");
    }
}
