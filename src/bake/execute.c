#include "bake/execute.h"

#include <assert.h>

static const nb_statistics NOTHING_MEASURED = {HUGE_VALF, -HUGE_VALF, 0, 0};

/* Brings a window up to the slab that ends at `slab_end`. */
static bool advance_window(nb_executor *self, int index, int64_t slab_end, nb_error *error) {
    const nb_step *step = &self->pass.steps[index];
    nb_storage *window = &self->storage[index];
    nb_extent size = nb_window_extent(step, self->graph->ops[index]);
    int64_t depth = size.side[2], ring = step->ring, end = slab_end + step->after;
    if (!step->wraps || ring == depth) {
        window->next_z = NB_MAX(window->next_z, 0);
        end = NB_MIN(end, depth);
    }
    while (window->next_z < end) {
        int64_t z = (window->next_z + depth) % depth, count = NB_MIN(end - window->next_z, depth - z);
        for (int64_t i = 0; i < count; i++)
            window->slices[z + i] =
                window->window + (size_t)((window->next_z + i + depth) % ring) * (size_t)nb_window_stride(size);
        nb_stage stage = {self,        self->graph->ops, index,
                          (uint32_t)z, (uint32_t)count,  .is_repeat = z != window->next_z};
        window->next_z += count;
        const nb_op *op = self->graph->ops[index];
        nb_window_part part = {window->slices, NULL, stage.z, stage.depth};
        part.input = op->sampled_inputs ? (const float *const *)self->storage[op->inputs[0]->index].slices : NULL;
        if (!nb_run_stage(&stage, error) || (op->type->filter && !op->type->filter(op, &part, error)))
            return false;
    }
    return true;
}

static nb_statistics sum_statistics(const nb_executor *self, int index) {
    nb_statistics sum = NOTHING_MEASURED;
    for (int worker = 0; worker < self->graph->host->workers; worker++) {
        const nb_statistics *part = nb_worker_statistics(self, worker, index);
        sum = (nb_statistics){NB_MIN(sum.low, part->low), NB_MAX(sum.high, part->high), sum.count + part->count,
                              sum.clipped + part->clipped};
    }
    return sum;
}

/* Also tells each worker of the extremes that the others have found. */
static bool find_coarse_bounds(const nb_stage *main, nb_error *error) {
    const nb_executor *self = main->executor;
    int target = self->pass.targets[0]->index;
    nb_statistics sum = sum_statistics(self, target);
    for (int worker = 0; worker < self->graph->host->workers; worker++) {
        nb_worker_statistics(self, worker, target)->low = sum.low;
        nb_worker_statistics(self, worker, target)->high = sum.high;
    }
    uint32_t step = main->coarse->step[2], depth = (uint32_t)nb_divide_up(main->depth, step);
    return nb_run_stage(
        &(nb_stage){self, main->coarse->ops, main->index, main->z / step, depth, .visit = nb_coarse_take}, error);
}

static bool run_slabs(nb_executor *self, nb_stage main, nb_error *error) {
    nb_pass *pass = &self->pass;
    uint32_t end = pass->first + pass->count, slab_depth = main.coarse ? NB_BRICK_DEPTH : pass->slab_depth;
    for (main.z = pass->first; main.z < end; main.z += slab_depth) {
        main.depth = NB_MIN(slab_depth, end - main.z);
        nb_pass_place_views(pass, self->graph, main.z);
        for (int i = 0; i < self->graph->op_count; i++)
            if (pass->steps[i].ring && !advance_window(self, i, main.z + main.depth, error))
                return false;
        if (main.sink) {
            main.sink->z = main.z;
            main.sink->depth = main.depth;
        }
        if ((main.coarse && !find_coarse_bounds(&main, error)) || !nb_run_stage(&main, error) ||
            (main.sink && !main.sink->end_slab(main.sink, error)))
            return false;
    }
    return true;
}

/* The workers' memory and the windows are one block, and each new cache is one of its own. */
static bool allocate_pass(nb_executor *self, nb_error *error) {
    const nb_graph *graph = self->graph;
    uint64_t worker_bytes = (uint64_t)graph->host->workers * nb_worker_bytes(&self->pass, graph);
    self->workers = nb_host_allocate(graph->host, worker_bytes + self->pass.window_bytes, 1, error);
    if (!self->workers)
        return false;
    char *next = self->workers + worker_bytes;
    for (int i = 0; i < graph->op_count; i++) {
        const nb_step *step = &self->pass.steps[i];
        nb_storage *own = &self->storage[i];
        nb_extent size = graph->ops[i]->size, held = nb_window_extent(step, graph->ops[i]);
        for (int worker = 0; worker < graph->host->workers; worker++)
            *nb_worker_statistics(self, worker, i) = NOTHING_MEASURED;
        own->window = (float *)(void *)next;
        own->slices = (float **)(void *)(own->window + step->ring * nb_window_stride(held));
        own->next_z = (int64_t)self->pass.first - step->before;
        next += step->ring ? nb_window_bytes(held, step->ring) : 0;
        if (self->plan->cached_in[i] != self->number)
            continue;
        int other = self->plan->overwrites[i];
        own->cache =
            other >= 0 ? self->storage[other].cache : nb_host_allocate(graph->host, nb_cache_bytes(size), 1, error);
        if (!own->cache)
            return false;
    }
    return true;
}

static void release(nb_executor *self, nb_op *op) {
    if (!op->known_values)
        nb_host_free(self->storage[op->index].cache);
    self->storage[op->index].cache = NULL;
    if (op->state && op->type->destroy)
        op->type->destroy(op);
    else
        nb_host_free(op->state);
    op->state = NULL;
}

static bool run_pass(nb_executor *self, int number, nb_op_fill *visit, nb_brick_sink *sink, nb_error *error) {
    const nb_bake_plan *plan = self->plan;
    const nb_graph *graph = self->graph;
    self->number = number;
    self->pass = nb_plan_pass(plan, graph, number);
    assert(nb_pass_is_sound(plan, graph, &self->pass, number));
    nb_coarse coarse = {0};
    bool is_coarse =
        visit && number % NB_PASSES_PER_OP == NB_FIRST_REDUCTION && plan->is_coarse[number / NB_PASSES_PER_OP];
    bool done = allocate_pass(self, error) && (!is_coarse || nb_coarse_open(&coarse, &self->pass, graph, error)) &&
                run_slabs(self,
                          (nb_stage){self, graph->ops, graph->op_count, .visit = visit,
                                     .coarse = coarse.ops ? &coarse : NULL, .sink = sink},
                          error);
    nb_coarse_close(&coarse, graph);
    /* Later operations come first, so that a cache has changed hands before its old owner is released. */
    for (int i = graph->op_count - 1; i >= 0; i--) {
        if (done && sum_statistics(self, i).count > 0)
            graph->ops[i]->statistics = sum_statistics(self, i);
        if (plan->cached_in[i] == number && plan->overwrites[i] >= 0 && self->storage[i].cache)
            self->storage[plan->overwrites[i]].cache = NULL;
        if (plan->last_pass[i] == number)
            release(self, self->graph->ops[i]);
    }
    nb_host_free(self->workers);
    return done;
}

static bool run_reduction(nb_reduction *reduction, nb_op_fill *visit, nb_error *error) {
    nb_executor *self = (nb_executor *)reduction;
    int number = self->number, first = number - number % NB_PASSES_PER_OP;
    assert(self->plan->costs[number / NB_PASSES_PER_OP].reductions > number - first);
    bool done = run_pass(self, number, visit, NULL, error);
    self->number = first + NB_LATER_REDUCTION;
    return done;
}

uint64_t nb_executor_memory(const nb_graph *graph) {
    return (uint64_t)graph->op_count * sizeof(nb_storage) + NB_BLOCK_OVERHEAD;
}

bool nb_execute(const nb_graph *graph, const nb_bake_plan *plan, nb_watcher *watcher, nb_brick_sink *sink,
                nb_error *error) {
    nb_arena memory = {.host = graph->host};
    nb_executor self = {{run_reduction}, graph, plan, .watcher = watcher};
    self.storage = nb_arena_allocate(&memory, (uint64_t)graph->op_count, sizeof *self.storage, error);
    bool done = self.storage != NULL;
    for (int i = 0; done && i < graph->op_count; i++) {
        nb_op *op = graph->ops[i];
        int first = self.number = NB_PASSES_PER_OP * i;
        self.storage[i].cache = op->known_values;
        done = (!op->type->prepare || op->is_known || op->type->prepare(op, &self.reduction, error)) &&
               (plan->cached_in[i] != first + NB_CACHING_PASS ||
                run_pass(&self, first + NB_CACHING_PASS, NULL, NULL, error));
    }
    done = done && run_pass(&self, NB_PASSES_PER_OP * graph->op_count, NULL, sink, error);
    for (int i = 0; self.storage && i < graph->op_count; i++)
        release(&self, graph->ops[i]);
    nb_arena_free(&memory);
    return done;
}
