#include "lint/borders.h"

#include "ops/operations.h"

/* A seam is a step that 8 bits would show. */
static const double LEAST_STEP = 1.0 / 255;
/* Below this, a step across the border may go with that of its suspected cause by chance. */
static const double LEAST_CORRELATION = 1.0 / 3;
/* Streaks show where a warp typically reaches this many widths past a border whose values deviate this much. */
static const double LEAST_SMEAR = 0.02, LEAST_DEVIATION = 0.03;

static unsigned border_bit(int channel, int axis) {
    return 1u << (3 * channel + axis);
}

static nb_watched *about(const nb_watch *watch, const nb_op *op) {
    return &watch->ops[op->index];
}

/* Sets `shows_at` of each operation. A move with wrapping takes what lay on a border inside, where it is no seam. */
static void trace_borders(const nb_watch *watch) {
    const nb_graph *graph = watch->graph;
    for (int channel = 0; channel < NB_MAX_CHANNELS && graph->fields[channel]; channel++)
        about(watch, graph->fields[channel])->shows_at |= 7u << 3 * channel;
    for (int index = graph->op_count - 1; index >= 0; index--) {
        const nb_op *op = graph->ops[index];
        unsigned shown = watch->ops[index].shows_at;
        for (int axis = 0; axis < 3; axis++)
            shown &= op->hides_border[axis] ? ~(01111u << axis) : ~0u;
        for (int i = 0; i < NB_MAX_INPUTS; i++)
            if (op->inputs[i])
                about(watch, op->inputs[i])->shows_at |= shown;
    }
}

/* The operation of a field in which a seam would show first, why there may be one, and what to do about it. */
typedef struct {
    const nb_op *op;
    const char *cause; /* NULL if there is no suspect */
} suspect;

static suspect suspect_in(const nb_watch *watch, const nb_instance *field, int channel, int axis) {
    suspect found = {field->op, NULL};
    for (const nb_instance *node = field; node && watch->graph->recipe->info.tile[axis]; node = node->input) {
        const nb_op_type *type = node->site.node->type;
        bool is_source = !node->input;
        if (!type->seam_cause ||
            (is_source && (found.cause || !(about(watch, node->op)->shows_at & border_bit(channel, axis)))))
            continue;
        const char *cause = type->seam_cause(node, axis);
        found.cause = cause ? cause : found.cause;
        found.op = is_source && nb_extent_equal(node->op->size, field->op->size) ? node->op : found.op;
    }
    return found;
}

/* The operation of a field that does not wrap on this axis, if it moves voxels along it by a pattern. */
static const nb_op *open_warp(const nb_instance *field, int axis) {
    for (const nb_instance *node = field; node && !field->site.domain.tile[axis]; node = node->input) {
        const nb_op *op = node->op;
        if (op->type == node->site.node->type && op->displaces[axis] != 0 && op->inputs[1 + axis] &&
            op->inputs[1 + axis]->should_vary)
            return op;
    }
    return NULL;
}

/* Whether this is a field whose borders on this axis reach those of the channel. */
static bool reaches(const nb_watch *watch, const nb_instance *field, int channel, int axis) {
    return nb_is_field(field) && nb_volume_sides(watch->graph)[axis] >= 4 &&
           about(watch, field->op)->shows_at & border_bit(channel, axis);
}

static bool reads_marked(const nb_watch *watch, const nb_op *op) {
    bool found = false;
    for (int i = 0; i < NB_MAX_INPUTS; i++)
        found = found || (op->inputs[i] && about(watch, op->inputs[i])->is_marked);
    return found;
}

/* Any blend between a suspect and its channel may be a mask that hides the seam. */
static bool probe_blends(const nb_watch *watch, int axis, nb_error *error) {
    for (int index = 0; index < watch->graph->op_count; index++) {
        const nb_op *op = watch->graph->ops[index];
        nb_watched *own = &watch->ops[index];
        if (op->type->layers > 1 && reads_marked(watch, op) && own->shows_at & 01111u << axis &&
            op->size.side[axis] >= 4 && !nb_probe_border(watch, op, axis, error))
            return false;
        own->is_marked = own->borders[axis] || reads_marked(watch, op);
    }
    return true;
}

bool nb_probe_suspects(const nb_watch *watch, nb_error *error) {
    trace_borders(watch);
    bool ok = true;
    for (const nb_instance *field = watch->graph->instances; field; field = field->next) {
        for (int n = 0; ok && n < 3 * NB_MAX_CHANNELS; n++) {
            int channel = n / 3, axis = n % 3;
            if (!reaches(watch, field, channel, axis))
                continue;
            suspect found = suspect_in(watch, field, channel, axis);
            const nb_op *warp = open_warp(field, axis);
            ok = (!(found.cause || warp) || nb_probe_border(watch, watch->graph->fields[channel], axis, error)) &&
                 (!found.cause ||
                  (nb_probe_border(watch, found.op, axis, error) && nb_probe_border(watch, field->op, axis, error))) &&
                 (!warp || (nb_probe_border(watch, warp->inputs[0], axis, error) &&
                            nb_probe_border(watch, warp->inputs[1 + axis], axis, error)));
        }
    }
    for (int axis = 0; ok && axis < 3; axis++)
        ok = probe_blends(watch, axis, error);
    return ok;
}

/* What was probed of an operation along one axis. */
typedef struct {
    const nb_border *border;
    int count;
} probed;

static probed probed_of(const nb_watch *watch, const nb_op *op, int axis) {
    return (probed){about(watch, op)->borders[axis], nb_border_line_count(op, axis)};
}

/* Each line counts by the square of the step that `guide` has in it, so that a small cut is not lost in a large face.
 * Without a guide all count alike. Lines are matched by their number, which is only approximate between domains. */
static bool has_step(probed own, const nb_border *guide) {
    double squares[3] = {0}, weights = 0;
    for (int n = 0; n < own.count; n++) {
        const float *line = own.border->lines[n], *cause = guide ? guide->lines[n] : NULL;
        double step = cause ? (double)cause[0] - cause[3] : 1;
        for (int i = 0; i < 3; i++) { /* into the last voxel, across the border, and out of the first */
            double difference = step * ((double)line[(i + 3) % 4] - line[(i + 2) % 4]);
            squares[i] += difference * difference;
        }
        weights += step * step;
    }
    /* What is continuous steps across the border by the mean of the steps beside it, even if it has a crease there. */
    return sqrt(squares[1]) > NB_SEAM_RATIO * (sqrt(squares[0]) + sqrt(squares[2])) / 2 &&
           squares[1] > LEAST_STEP * LEAST_STEP * weights;
}

/* The same test on the part of each step that goes with the guide's. Grain, which can drown a step, cancels out here.
 */
static bool follows_step(probed own, const nb_border *guide) {
    double products[3] = {0}, squares = 0, weights = 0;
    for (int n = 0; n < own.count; n++) {
        const float *line = own.border->lines[n], *cause = guide->lines[n];
        double step = (double)cause[0] - cause[3], across = (double)line[0] - line[3];
        for (int i = 0; i < 3; i++)
            products[i] += step * ((double)line[(i + 3) % 4] - line[(i + 2) % 4]);
        squares += across * across;
        weights += step * step;
    }
    double least = NB_MAX(LEAST_CORRELATION * sqrt(squares), LEAST_STEP * sqrt(own.count));
    return fabs(products[1]) > NB_SEAM_RATIO * (fabs(products[0]) + fabs(products[2])) / 2 &&
           fabs(products[1]) > least * sqrt(weights);
}

/* `guide` may be NULL. */
static bool has_seam(const nb_watch *watch, const nb_op *op, const nb_op *guide, int axis) {
    probed own = probed_of(watch, op, axis);
    const nb_border *cause = guide ? about(watch, guide)->borders[axis] : NULL;
    return has_step(own, NULL) || (cause && (has_step(own, cause) || follows_step(own, cause)));
}

/* Whether the suspect has a seam that is still there after its field's adjustments, and in the channel. */
static bool is_guilty(const nb_watch *watch, suspect found, const nb_op *field, const nb_op *result, int axis) {
    return found.cause && has_seam(watch, found.op, NULL, axis) && has_seam(watch, field, found.op, axis) &&
           has_seam(watch, result, field, axis);
}

/* Whether a field's seam is still there after each blend, on some way to `result`. If not, a step in the result belongs
 * to another layer, which happens to be steep at the border. */
static bool passes_blends(const nb_watch *watch, const nb_op *field, const nb_op *result, int axis) {
    for (int index = 0; index <= result->index; index++) {
        const nb_op *op = watch->graph->ops[index];
        bool may_hide =
            op->type->layers > 1 && watch->ops[index].borders[axis] && nb_extent_equal(op->size, field->size);
        watch->ops[index].is_marked =
            op == field || (reads_marked(watch, op) && (!may_hide || has_seam(watch, op, field, axis)));
    }
    return about(watch, result)->is_marked;
}

/* Whether the first or the last face has a pattern on it. */
static bool has_patterned_face(probed own) {
    int count = own.count;
    for (int face = 0; face < 4; face += 3) {
        double sum = 0, squares = 0;
        for (int n = 0; n < count; n++) {
            double value = own.border->lines[n][face];
            sum += value;
            squares += value * value;
        }
        if (squares / count - (sum / count) * (sum / count) > LEAST_DEVIATION * LEAST_DEVIATION)
            return true;
    }
    return false;
}

/* How many widths the warp reaches past the first and the last face, as a root mean square over both. */
static double overreach(probed own, double amount) {
    int count = own.count;
    double squares = 0;
    for (int n = 0; n < count; n++) {
        const float *line = own.border->lines[n];
        double before = NB_MAX((1 - 2.0 * line[0]) * amount, 0), after = NB_MAX((2.0 * line[3] - 1) * amount, 0);
        squares += before * before + after * after;
    }
    return sqrt(squares / (2 * count));
}

static bool smears(const nb_watch *watch, const nb_instance *field, const nb_op *result, int axis) {
    const nb_op *warp = open_warp(field, axis);
    double widths = warp ? overreach(probed_of(watch, warp->inputs[1 + axis], axis), warp->displaces[axis]) : 0;
    return warp && widths > LEAST_SMEAR && widths * result->size.side[axis] > 1 &&
           has_patterned_face(probed_of(watch, warp->inputs[0], axis)) &&
           has_patterned_face(probed_of(watch, result, axis));
}

static void warn_of_seam(const nb_graph *graph, nb_place place, const char *cause, int axis, nb_diagnostics *list) {
    if (graph->recipe->is_combine)
        nb_warn(list, place, NB_WARN_SEAM, "there is a seam along %c: %s", "xyz"[axis], cause);
    else
        nb_warn(list, place, NB_WARN_SEAM, "there is a seam along %c: %s, or take %c out of the volume's \"tile\"",
                "xyz"[axis], cause, "xyz"[axis]);
}

void nb_warn_of_borders(const nb_watch *watch, nb_diagnostics *list) {
    for (const nb_instance *field = watch->graph->instances; field; field = field->next) {
        bool is_smeared = false;
        for (int n = 0; n < 3 * NB_MAX_CHANNELS; n++) {
            int channel = n / 3, axis = n % 3;
            if (!reaches(watch, field, channel, axis))
                continue;
            const nb_op *result = watch->graph->fields[channel];
            suspect found = suspect_in(watch, field, channel, axis);
            if (is_guilty(watch, found, field->op, result, axis) && passes_blends(watch, field->op, result, axis))
                warn_of_seam(watch->graph, field->site.field->place, found.cause, axis, list);
            is_smeared = is_smeared || smears(watch, field, result, axis);
        }
        if (is_smeared)
            nb_warn(list, field->site.field->place, NB_WARN_SMEAR,
                    "the warp reaches past a border that does not wrap, and draws it out in streaks; give this field "
                    "\"tile\": true, lower \"amount\", or fade the border out with a mask");
    }
}
