#include "lint/warnings.h"

#include "lint/borders.h"

void nb_check_settings(const nb_graph *graph, nb_diagnostics *list) {
    for (const nb_instance *instance = graph->instances; instance; instance = instance->next)
        if (instance->site.node->type->check_settings)
            instance->site.node->type->check_settings(instance, list);
}

void nb_check_volumes(const nb_graph *graph, nb_diagnostics *list) {
    for (const nb_instance *instance = graph->instances; instance; instance = instance->next)
        if (instance->site.node->type->check_volume && instance->is_first_of_node)
            instance->site.node->type->check_volume(instance, list);
}

static const nb_instance *source_of(const nb_instance *instance) {
    return instance->input ? source_of(instance->input) : instance;
}

/* Whether the node made its operation, and did not only pass on another's. */
static bool is_maker(const nb_instance *instance) {
    return instance->op->type == instance->site.node->type && !(instance->input && instance->input->op == instance->op);
}

/* The copies that `warp` and `vector` make of a field count together. A ramp's ends are often passed on purpose. */
static void check_clipping(const nb_instance *first, nb_diagnostics *list) {
    const nb_op *source = source_of(first)->op;
    const nb_op_type *type = source_of(first)->site.node->type;
    uint64_t count = 0, clipped = 0;
    for (const nb_instance *instance = first; instance; instance = instance->next_of_node) {
        count += instance->op->statistics.count;
        clipped += instance->op->statistics.clipped;
    }
    if (clipped * (type->channels > 1 ? 2 : 100) <= count || type->clips_on_purpose ||
        (source->clips_on_purpose && source->type == type))
        return;
    int tenths = (int)(1000 * (double)clipped / (double)count + 0.5);
    nb_warn(list, first->site.field->place, NB_WARN_CLIPPING, "%d.%d%% of the voxels were clamped; %s", tenths / 10,
            tenths % 10,
            source->graph->recipe->is_combine
                ? "only two float layers keep values beyond 0 to 1, and not in screen, overlay or divide"
            : type->clipping_advice ? type->clipping_advice
                                    : "set \"renormalize\": true");
}

/* What to say if the field's source came out as one value, or else NULL. */
static const char *constant_source(const nb_instance *field) {
    const nb_instance *source = source_of(field), *measured = field;
    while (measured && !(is_maker(measured) && measured->op->statistics.count > 0))
        measured = measured->input;
    bool is_constant = measured && measured->op->statistics.low >= measured->op->statistics.high &&
                       nb_extent_voxels(source->op->size) > 1;
    return is_constant && is_maker(source) && source->op->type->flat_advice
               ? source->op->type->flat_advice(source->op, true)
               : NULL;
}

/* The first operation on the way to this flat one from which on all is flat. A flat opacity, level or displacement
 * flattens nothing. */
static const nb_op *cause_of_flatness(const nb_watch *watch, const nb_op *op) {
    for (int i = 0; i < NB_MAX(op->type->layers, 1); i++)
        if (nb_is_flat(watch, op->inputs[i], &(double){0}))
            return cause_of_flatness(watch, op->inputs[i]);
    return op;
}

static void check_flatness(const nb_watch *watch, const nb_op *result, nb_diagnostics *list) {
    const nb_graph *graph = watch->graph;
    /* A narrow `range` is asked for, and floats can hold it. A ramp makes one colour of it. */
    bool is_ramp = graph->results[0]->type->channels > 1 && graph->recipe->info.content == NB_HOLDS_COLOR;
    result = result->type->is_rescaling && !is_ramp ? result->inputs[0] : result;
    double deviation;
    if (!nb_is_flat(watch, result, &deviation))
        return;
    const nb_op *cause = cause_of_flatness(watch, result);
    const nb_instance *owner = NULL;
    for (const nb_instance *field = graph->instances; field; field = field->next)
        for (const nb_instance *node = field; nb_is_field(field) && node; node = node->input)
            owner = node->op == cause && is_maker(node) ? field : owner;
    if (owner && !constant_source(owner))
        nb_warn(list, owner->site.field->place, NB_WARN_FLAT,
                "the result is nearly constant, with a deviation of 0.%04d, because this \"%s\" leaves no pattern; %s",
                (int)(10000 * deviation + 0.5), cause->type->name,
                cause->type->flat_advice ? cause->type->flat_advice(cause, false)
                                         : "change it, or the range of what it is given");
}

/* Equal red, green and blue are meant in a colour, and beside an alpha of its own. */
static bool is_grey(const nb_graph *graph, unsigned differing) {
    enum { AMONG_COLORS = 1 << 4 | 3 << 8, ALPHA_FROM_RED = 1 << 12 };
    return graph->recipe->info.content == NB_HOLDS_COLOR || (!(differing & AMONG_COLORS) && differing & ALPHA_FROM_RED);
}

void nb_warn_of_voxels(const nb_watch *watch, unsigned differing, nb_diagnostics *list) {
    const nb_graph *graph = watch->graph;
    for (const nb_instance *instance = graph->instances; instance; instance = instance->next)
        if (instance->is_first_of_node && is_maker(instance))
            check_clipping(instance, list);
    for (const nb_instance *instance = graph->instances; instance; instance = instance->next)
        if (nb_is_field(instance) && constant_source(instance))
            nb_warn(list, instance->site.field->place, NB_WARN_FLAT, "%s", constant_source(instance));
    for (int channel = 0; channel < NB_MAX_CHANNELS && graph->fields[channel]; channel++)
        check_flatness(watch, graph->fields[channel], list);
    nb_warn_of_borders(watch, list);
    for (int b = 1; b < graph->result_count && !is_grey(graph, differing); b++) {
        int a = 0;
        while (a < b && (differing & 1u << (4 * b + a) || !graph->results[a]->holds_noise))
            a++;
        if (a < b && graph->results[b]->holds_noise)
            nb_warn(list, graph->recipe->root->source->operands[b].field->place, NB_WARN_SAME_CHANNELS,
                    "channels %c and %c are identical; give each its own \"seed\"", "RGBA"[a], "RGBA"[b]);
    }
}
