/* usage: print_plan PRESET BUDGET    Bakes a preset that reads no file, and prints its graph and its passes:
 *
 *   op INDEX NAME INPUT...
 *   pass reduce|cache|last INDEX [coarse]
 *     INDEX read|computed [stage=INDEX] [ring=SLICES] [cached] [over=INDEX]
 *   bricks COUNT, of operation 0 in all passes
 *
 * A reduction that runs again is printed once. BUDGET is in bytes, and 0 gives the least. */
#include "bake/execute.h"
#include "graph/lower.h"
#include "job/preset_file.h"
#include "os/file.h"

#include <stdio.h>
#include <stdlib.h>

/* Stands in for the first operation's type, to count the bricks that it fills. */
static nb_op_type counting_type;
static nb_op_fill *real_fill;
static const nb_op *counted;
static long bricks;

static void counting_fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    bricks += op == counted;
    real_fill(op, work, inputs, values);
}

static void see(nb_watcher *watcher, const nb_op *op, const nb_work *work, const float *values) {
    (void)watcher, (void)op, (void)work, (void)values;
}

static void take(nb_brick_sink *sink, const nb_brick *brick, const float *const channels[]) {
    (void)sink, (void)brick, (void)channels;
}

static bool end_slab(nb_brick_sink *sink, nb_error *error) {
    (void)sink, (void)error;
    return true;
}

static void print_pass(const nb_bake_plan *plan, const nb_graph *graph, int index, int kind) {
    int number = NB_PASSES_PER_OP * index + kind;
    bool is_last = index == graph->op_count;
    nb_pass pass = nb_plan_pass(plan, graph, number);
    printf("pass %s %d%s\n",
           is_last                   ? "last"
           : kind == NB_CACHING_PASS ? "cache"
                                     : "reduce",
           index, !is_last && kind == NB_FIRST_REDUCTION && plan->is_coarse[index] ? " coarse" : "");
    for (int i = 0; i < graph->op_count; i++) {
        const nb_step *step = &pass.steps[i];
        if (step->stage == NB_NO_STAGE)
            continue;
        printf("  %d %s", i, step->is_cached ? "read" : "computed");
        if (step->stage != graph->op_count)
            printf(" stage=%d", step->stage);
        if (step->ring)
            printf(" ring=%u", step->ring);
        if (plan->cached_in[i] == number)
            printf(plan->overwrites[i] < 0 ? " cached" : " cached over=%d", plan->overwrites[i]);
        puts("");
    }
}

static bool print_and_bake(nb_graph *graph, uint64_t budget, nb_error *error) {
    uint32_t depth = nb_volume_sides(graph)[2];
    nb_bake_plan plan = {.count = depth, .slab_depth = depth};
    if (!nb_plan_bake(&plan, graph, budget, error))
        return false;
    for (int i = 0; i < graph->op_count; i++) {
        printf("op %d %s", i, graph->ops[i]->type->name);
        for (int n = 0; n < NB_MAX_INPUTS; n++)
            if (graph->ops[i]->inputs[n])
                printf(" %d", graph->ops[i]->inputs[n]->index);
        puts("");
    }
    for (int i = 0; i < graph->op_count; i++) {
        if (plan.costs[i].reductions > 0)
            print_pass(&plan, graph, i, NB_FIRST_REDUCTION);
        if (plan.cached_in[i] == NB_PASSES_PER_OP * i + NB_CACHING_PASS)
            print_pass(&plan, graph, i, NB_CACHING_PASS);
    }
    print_pass(&plan, graph, graph->op_count, 0);

    counted = graph->ops[0];
    counting_type = *counted->type;
    real_fill = counting_type.fill;
    counting_type.fill = counting_fill;
    graph->ops[0]->type = &counting_type;
    bool baked =
        nb_execute(graph, &plan, &(nb_watcher){see}, &(nb_brick_sink){.take = take, .end_slab = end_slab}, error);
    printf("bricks %ld\n", bricks);
    return baked;
}

int main(int argc, char **argv) {
    static const nb_host host = {.workers = 1};
    nb_diagnostics diagnostics = {0};
    nb_preset *preset = argc == 3 ? nb_preset_file_open(&nb_disk, argv[1], NULL, &diagnostics) : NULL;
    const nb_checked_preset *checked = nb_preset_checked(preset);
    nb_graph graph = {0};
    nb_error error;
    bool ok = checked->valid && checked->recipe.input_count == 0 &&
              nb_lower(&graph, &checked->recipe, NULL, &host, &error) &&
              print_and_bake(&graph, strtoull(argv[2], NULL, 10), &error);
    nb_arena_free(&graph.memory);
    nb_preset_destroy(preset);
    nb_diagnostics_clear(&diagnostics);
    return !ok;
}
