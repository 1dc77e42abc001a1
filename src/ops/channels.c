/* A preset whose channels are each a field. */
#include "ops/math.h"
#include "ops/operations.h"

static const nb_key keys[] = {
    {"channels", NB_IN_CHANNELS, NB_VALUE_FIELD_LIST, 0, "Channels", "One to four fields, for R, G, B and A.",
     .items = "red, green, blue, alpha", .least_items = 1, .most_items = NB_MAX_CHANNELS, .is_kind = true},
    {0},
};

static bool settle(nb_node *node, nb_volume_spec *volume, nb_problem *problem) {
    (void)problem;
    while (volume->channels < NB_MAX_CHANNELS && node->operands[volume->channels].key)
        volume->channels++;
    if (volume->channels == 1) /* The path "" leads to it too. */
        node->operands[1] = (nb_operand){node->operands[0].field, "", 0};
    return true;
}

static nb_op *lower(const nb_site *site) {
    nb_graph *graph = site->graph;
    graph->result_count = graph->recipe->info.channels;
    for (int i = 0; i < graph->result_count; i++)
        graph->results[i] = graph->fields[i] = nb_lower_operand(site, i, 0);
    return graph->results[0];
}

nb_op *nb_lower_alpha(const nb_site *site) {
    nb_op **fields = site->graph->fields, *alpha = nb_lower_operand(site, NB_ALPHA_OPERAND, 0);
    if (alpha && (alpha->bounds[0] < 0 || alpha->bounds[1] > 1))
        alpha = NB_MATH(site, CLAMP, NB_OP(alpha), NB_NUMBER(0), NB_NUMBER(1)).op;
    return fields[fields[1] ? 3 : 1] = alpha;
}

const nb_op_type nb_op_channels = {"channels",       NB_POINTWISE,   keys,
                                   .settle = settle, .lower = lower, .channels = NB_MAX_CHANNELS};
