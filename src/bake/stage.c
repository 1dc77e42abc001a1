#include "bake/stage.h"

#include "ops/rows.h"

#include <string.h>

static float *scratch_of(const nb_executor *self, int worker, int slot) {
    char *start = self->workers + (size_t)worker * (size_t)nb_worker_bytes(&self->pass, self->graph);
    return (float *)(void *)start + (size_t)slot * NB_BRICK_FLOATS;
}

nb_statistics *nb_worker_statistics(const nb_executor *executor, int worker, int index) {
    return (nb_statistics *)(void *)scratch_of(executor, worker, executor->pass.slot_count) + index;
}

/* Where the stage that computes an operation puts this brick of it. */
static float *place_of(const nb_executor *self, const nb_work *work, int index) {
    float *cache = self->storage[index].cache;
    if (cache && self->plan->cached_in[index] <= self->number)
        return cache + work->brick.first * nb_volume_sides(self->graph)[2] + (size_t)work->brick.z * NB_BRICK_WIDTH;
    return scratch_of(self, work->worker, self->pass.steps[index].slot);
}

static const float *values_of(const nb_stage *stage, const nb_work *work, const nb_op *op, int input) {
    const nb_executor *self = stage->executor;
    const nb_step *step = &self->pass.steps[op->index];
    if (step->is_cached || step->stage == stage->index)
        return place_of(self, work, op->index);
    float *values = scratch_of(self, work->worker, NB_FETCH_SLOT + input);
    if (!step->ring)
        op->type->fill(op, work, NULL, values);
    for (size_t slice = 0; step->ring && slice < work->brick.depth; slice++) {
        float *row = values + slice * NB_BRICK_WIDTH;
        memcpy(row, self->storage[op->index].slices[work->brick.z + slice] + work->brick.first,
               work->brick.count * sizeof *row);
        nb_prefetch_row(self->storage[op->index].slices[work->brick.z + slice], work->brick.first + NB_BRICK_WIDTH,
                        nb_slice_voxels(op->size));
        memset(row + work->brick.count, 0, (NB_BRICK_WIDTH - work->brick.count) * sizeof *row);
    }
    return values;
}

static void add_statistics(nb_statistics *sum, nb_statistics part, uint64_t times) {
    *sum = (nb_statistics){part.low, part.high, sum->count + part.count * times, sum->clipped + part.clipped * times};
}

/* What is the same in every slice is computed in one, and what is the same all over each slice in one lane of it. */
static void fill_once(const nb_op *op, const nb_work *work, const float *inputs[], float *values, bool needs_depth) {
    bool by_slices = op->axes == NB_ALONG_Z;
    size_t depth = work->brick.depth;
    nb_statistics part =
        work->statistics ? (nb_statistics){work->statistics->low, work->statistics->high, 0, 0} : (nb_statistics){0};
    nb_work once = *work;
    once.brick.depth = 1;
    once.brick.count = by_slices ? work->brick.depth : work->brick.count;
    once.count = NB_BRICK_WIDTH;
    once.statistics = work->statistics ? &part : NULL;
    _Alignas(64) float lanes[NB_MAX_INPUTS + 1][NB_BRICK_WIDTH];
    for (int i = 0; by_slices && i < NB_MAX_INPUTS; i++) {
        for (size_t z = 0; inputs[i] && z < NB_BRICK_WIDTH; z++)
            lanes[i][z] = z < depth ? inputs[i][z * NB_BRICK_WIDTH] : 0;
        inputs[i] = inputs[i] ? lanes[i] : NULL;
    }
    op->type->fill(op, &once, inputs, by_slices ? lanes[NB_MAX_INPUTS] : values);
    for (size_t z = 0; by_slices && z < depth; z++)
        work->rows->fill(values + z * NB_BRICK_WIDTH, NB_BRICK_WIDTH, lanes[NB_MAX_INPUTS][z]);
    for (size_t channel = 0; !by_slices && needs_depth && channel < (size_t)NB_MAX(op->type->channels, 1); channel++)
        work->rows->repeat(values + channel * NB_BRICK_FLOATS, work->count);
    if (work->statistics)
        add_statistics(work->statistics, part, by_slices ? work->brick.count : depth);
}

static bool repeats(const nb_op *op) {
    bool has_inputs = op->inputs[0] || op->inputs[1] || op->inputs[2];
    return !(op->axes & NB_ALONG_Z) || (op->axes == NB_ALONG_Z && has_inputs && op->type->channels <= 1);
}

static void compute(const nb_stage *stage, nb_work *work, const nb_op *op) {
    const nb_executor *self = stage->executor;
    const float *inputs[NB_MAX_INPUTS] = {0};
    for (int i = 0; i < NB_MAX_INPUTS; i++) {
        if (op->inputs[i] && i < op->sampled_inputs)
            work->slices[i] = (const float *const *)self->storage[op->inputs[i]->index].slices;
        else if (op->inputs[i])
            inputs[i] = values_of(stage, work, op->inputs[i], i);
    }
    if (op->sampled_inputs)
        work->view = self->pass.steps[op->inputs[0]->index].view;
    const nb_step *step = &self->pass.steps[op->index];
    bool visits = stage->visit && op->index == self->pass.targets[0]->index;
    bool is_new = self->plan->first_pass[op->index] == self->number && !stage->is_repeat;
    bool measures = visits || (is_new && !self->plan->costs[op->index].reductions);
    work->statistics = measures ? nb_worker_statistics(self, work->worker, op->index) : NULL;
    float *values = place_of(self, work, op->index);
    if (!visits && work->brick.depth > 1 && repeats(op))
        fill_once(op, work, inputs, values, step->needs_depth || step->ring || self->storage[op->index].cache);
    else
        (visits ? stage->visit : op->type->fill)(op, work, inputs, values);
    if (is_new && !visits)
        self->watcher->see(self->watcher, op, work, values);
}

static nb_extent size_of(const nb_stage *stage) {
    const nb_executor *self = stage->executor;
    return stage->ops[stage->index < self->graph->op_count ? stage->index : self->pass.targets[0]->index]->size;
}

/* The part of each slice that a stage fills, as runs of voxels that follow each other in memory. */
typedef struct {
    size_t first, length, count, pitch, bricks_in_run;
} runs;

static runs runs_of(const nb_stage *stage) {
    const nb_executor *self = stage->executor;
    nb_extent size = size_of(stage);
    bool is_narrowed = self->pass.steps[stage->index].viewer != NB_NO_STAGE;
    nb_view view = is_narrowed ? self->pass.steps[stage->index].view : (nb_view){.side = {size.side[0], size.side[1]}};
    size_t width = size.side[0], count = view.side[0] == width ? 1 : view.side[1];
    size_t length = (size_t)view.side[0] * (view.side[0] == width ? view.side[1] : 1);
    return (runs){view.origin[1] * width + view.origin[0], length, count, width,
                  (size_t)nb_divide_up(length, NB_BRICK_WIDTH)};
}

static void run_brick(void *context, size_t index, int worker) {
    const nb_stage *stage = context;
    const nb_executor *self = stage->executor;
    const nb_graph *graph = self->graph;
    runs all = runs_of(stage);
    size_t across = all.count * all.bricks_in_run;
    /* The bricks follow the order of the memory that they fill: slices, or else the columns of a cache. */
    size_t layers = (size_t)nb_divide_up(stage->depth, NB_BRICK_DEPTH);
    bool by_slices = stage->sink || self->pass.window_bytes;
    size_t number = by_slices ? index % across : index / layers;
    size_t run = number / all.bricks_in_run, start = number % all.bricks_in_run * NB_BRICK_WIDTH;
    uint32_t slice = (uint32_t)(by_slices ? index / across : index % layers) * NB_BRICK_DEPTH;
    nb_brick brick = {all.first + run * all.pitch + start, (uint32_t)NB_MIN(all.length - start, NB_BRICK_WIDTH),
                      stage->z + slice, NB_MIN(stage->depth - slice, NB_BRICK_DEPTH)};
    nb_work work = {brick, (size_t)brick.depth * NB_BRICK_WIDTH, worker, .rows = nb_row_kernels_for(graph->host->isa)};
    if (stage->coarse &&
        nb_coarse_rules_out(stage->coarse, &brick, nb_worker_statistics(self, worker, self->pass.targets[0]->index)))
        return;
    for (int i = self->pass.steps[stage->index].first; i >= 0; i = self->pass.steps[i].next)
        compute(stage, &work, stage->ops[i]);

    if (stage->index < graph->op_count) {
        brick.first = run * all.length + start;
        work.rows->put(place_of(self, &work, stage->index), &brick, self->storage[stage->index].slices,
                       all.count * all.length);
    } else if (stage->sink) {
        const float *channels[NB_MAX_CHANNELS] = {0};
        for (int i = 0; i < graph->result_count; i++)
            channels[i] = values_of(stage, &work, graph->results[i], i);
        for (int i = 1; i < graph->results[0]->type->channels; i++)
            channels[i] = channels[i - 1] + NB_BRICK_FLOATS;
        stage->sink->take(stage->sink, &brick, channels);
    }
}

bool nb_run_stage(const nb_stage *stage, nb_error *error) {
    const nb_executor *self = stage->executor;
    double work = 0;
    for (int i = self->pass.steps[stage->index].first; i >= 0; i = self->pass.steps[i].next)
        work += self->plan->costs[i].work;
    runs all = runs_of(stage);
    size_t voxels = all.count * all.length;
    size_t tasks = all.count * all.bricks_in_run * (size_t)nb_divide_up(stage->depth, NB_BRICK_DEPTH);
    work = NB_MAX(work, 0.01) * (double)voxels * stage->depth / (double)tasks;
    return nb_host_run_cancellable(self->graph->host, tasks, NB_MAX(work, 1), run_brick, (void *)stage, error);
}
