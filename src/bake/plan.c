/* The planner walks through the operations as the bake will, and keeps count of the memory. */
#include "bake/plan.h"

#include "bake/coarse.h"

#include <limits.h>

/* Enough for the floats of four 256^3 layers. A volume that does not fit is computed again instead. */
static const uint64_t MOST_CACHE_BYTES = 257 * NB_MIB;
/* The work of simple arithmetic, of writing a voxel to fresh memory and reading it back, and of repeating one. */
static const double ARITHMETIC_WORK = 0.1, CACHE_WORK = 0.5, REPEATING_WORK = 0.03;
/* An operation that needs more volumes' worth of windows and caches than this is cached itself. */
static const double MOST_VOLUMES = 2.5;

typedef struct {
    nb_bake_plan *plan;
    const nb_graph *graph;
    uint64_t peak;
    int64_t most_cache_bytes;
    bool *is_wanted;    /* for each operation: a later pass needs it */
    double *work_to_do; /* for each operation: its work, and that of all under it which is not cached */
} planner;

nb_pass nb_plan_pass(const nb_bake_plan *plan, const nb_graph *graph, int number) {
    int index = number / NB_PASSES_PER_OP;
    uint32_t depth = graph->recipe->info.size.side[2];
    nb_pass pass = index < graph->op_count ? (nb_pass){&graph->ops[index], 1, 0, depth, depth, .steps = plan->steps}
                                           : (nb_pass){graph->results, graph->result_count, plan->first,
                                                       plan->count,    plan->slab_depth,    .steps = plan->steps};
    nb_pass_lay_out(&pass, graph, plan->costs, plan->cached_in, number);
    return pass;
}

static bool is_computed(const nb_step *step) {
    return step->stage != NB_NO_STAGE && !step->is_cached;
}

static bool has_cache(const nb_bake_plan *plan, int index, int number) {
    return plan->cached_in[index] <= number && plan->last_pass[index] >= number;
}

static int64_t cache_cost(const nb_op *op) {
    return (int64_t)nb_cache_bytes(op->size) + NB_BLOCK_OVERHEAD;
}

/* Finds what later passes need. Where they would have to repeat work of this pass, it takes new caches of up to `room`
 * bytes. Returns the bytes that it took. */
static int64_t choose_caches(planner *self, int number, int64_t room) {
    const nb_graph *graph = self->graph;
    nb_bake_plan *plan = self->plan;
    int target = number / NB_PASSES_PER_OP;
    int64_t taken = 0;
    for (int i = 0; i < graph->op_count; i++) {
        self->is_wanted[i] = i >= target;
        plan->cached_in[i] = plan->cached_in[i] == number && i != target ? INT_MAX : plan->cached_in[i];
    }
    for (int i = 0; i < graph->result_count; i++)
        self->is_wanted[graph->results[i]->index] = true;
    for (int i = graph->op_count - 1; i >= 0; i--) {
        if (self->is_wanted[i] && i < target && is_computed(&plan->steps[i]) && self->work_to_do[i] > CACHE_WORK &&
            !graph->ops[i]->type->filter && taken + cache_cost(graph->ops[i]) <= room) {
            plan->cached_in[i] = number;
            taken += cache_cost(graph->ops[i]);
        }
        for (int n = 0; self->is_wanted[i] && plan->cached_in[i] > number && n < NB_MAX_INPUTS; n++)
            if (graph->ops[i]->inputs[n])
                self->is_wanted[graph->ops[i]->inputs[n]->index] = true;
    }
    return taken;
}

/* The last operation that the main stage caches may write over a cache that dies in this pass, since a brick of that is
 * read only for the same brick. Fresh pages cost as much as an octave or two. */
static bool overwrite_a_cache(planner *self, int number) {
    nb_bake_plan *plan = self->plan;
    int main = self->graph->op_count, last = number / NB_PASSES_PER_OP - (number % NB_PASSES_PER_OP != NB_CACHING_PASS);
    while (last >= 0 && !(is_computed(&plan->steps[last]) && plan->steps[last].stage == main))
        last--;
    for (int i = 0; last >= 0 && plan->cached_in[last] == number && i < last; i++) {
        if (plan->steps[i].is_cached && plan->steps[i].stage == main && !self->is_wanted[i] &&
            !self->graph->ops[i]->is_lent && plan->cached_in[i] >= 0) {
            plan->overwrites[last] = i;
            return true;
        }
    }
    return false;
}

static void add_pass(planner *self, int number) {
    const nb_graph *graph = self->graph;
    nb_bake_plan *plan = self->plan;
    nb_pass pass = nb_plan_pass(plan, graph, number);
    int target = number / NB_PASSES_PER_OP;
    int64_t caches = 0;
    bool is_coarse = false, is_reduction = target < graph->op_count && number % NB_PASSES_PER_OP != NB_CACHING_PASS;
    uint64_t bytes =
        pass.window_bytes + (uint64_t)graph->host->workers * nb_worker_bytes(&pass, graph) + NB_BLOCK_OVERHEAD;
    for (int i = 0; i <= NB_MIN(target, graph->op_count - 1); i++) {
        const nb_op *op = graph->ops[i];
        double work = is_computed(&plan->steps[i]) ? plan->costs[i].work : 0;
        /* Reading one cache is the least that a later pass can do, but each further one adds to it. */
        self->work_to_do[i] = plan->steps[i].is_cached ? CACHE_WORK / 2 : work;
        for (int n = 0; work > 0 && n < NB_MAX_INPUTS; n++)
            self->work_to_do[i] += op->inputs[n] ? self->work_to_do[op->inputs[n]->index] : 0;
        caches += has_cache(plan, i, number) ? cache_cost(op) : 0;
        bytes += plan->last_pass[i] >= number ? plan->costs[i].memory + NB_BLOCK_OVERHEAD : 0;
    }
    if (target < graph->op_count && number % NB_PASSES_PER_OP != NB_LATER_REDUCTION) {
        /* There is room for one more if it can be written over another. */
        int64_t room = self->most_cache_bytes - caches, one = cache_cost(graph->ops[target]);
        bool may_be_coarse = number % NB_PASSES_PER_OP == NB_FIRST_REDUCTION && nb_can_be_coarse(&pass, graph);
        room = may_be_coarse && nb_coarse_costs_under(&pass, plan->costs, CACHE_WORK) ? 0 : room;
        int64_t taken = choose_caches(self, number, room + one);
        if (overwrite_a_cache(self, number))
            taken -= one;
        else if (taken > room)
            taken = choose_caches(self, number, room);
        caches += taken;
        /* A cache needs every brick. */
        is_coarse = may_be_coarse && taken == 0;
        plan->is_coarse[target] |= is_coarse;
        bytes += is_coarse ? nb_coarse_memory(&pass, graph, plan->costs) : 0;
        for (int i = 0; i < target; i++)
            plan->last_pass[i] =
                self->is_wanted[i] || graph->ops[i]->is_lent ? plan->last_pass[i] : NB_MIN(plan->last_pass[i], number);
    }
    for (int i = 0; i <= NB_MIN(target, graph->op_count - 1); i++) {
        const nb_op *op = graph->ops[i];
        if (!is_computed(&plan->steps[i]))
            continue;
        double share = 1 + (is_coarse ? nb_coarse_share(op->size) : 0);
        plan->work += share * plan->costs[i].work * (double)nb_slice_voxels(op->size) * pass.count;
        if (!is_coarse && !(is_reduction && i == target))
            plan->first_pass[i] = NB_MIN(plan->first_pass[i], number);
    }
    self->peak = NB_MAX(self->peak, bytes + (uint64_t)caches);
}

static bool needs_much_memory(const planner *self, int index) {
    const nb_op *op = self->graph->ops[index];
    if (op->type->channels > 1 || op->type->filter || op->is_known || !(op->inputs[1] || op->sampled_inputs))
        return false;
    nb_pass pass = nb_plan_pass(self->plan, self->graph, NB_PASSES_PER_OP * index + NB_CACHING_PASS);
    uint64_t bytes = pass.window_bytes;
    for (int i = 0; i < index; i++)
        bytes += pass.steps[i].is_cached && pass.steps[i].stage != NB_NO_STAGE
                     ? nb_cache_bytes(self->graph->ops[i]->size)
                     : 0;
    return (double)bytes > MOST_VOLUMES * (double)nb_cache_bytes(op->size);
}

static uint64_t plan_with(planner *self, uint64_t most_cache_bytes) {
    const nb_graph *graph = self->graph;
    nb_bake_plan *plan = self->plan;
    self->most_cache_bytes = (int64_t)most_cache_bytes;
    self->peak = 0;
    plan->work = 0;
    int last_to_add_memory = 0;
    for (int i = 0; i < graph->op_count; i++) {
        plan->first_pass[i] = plan->last_pass[i] = INT_MAX;
        plan->cached_in[i] = graph->ops[i]->known_values ? -1 : INT_MAX;
        plan->overwrites[i] = -1;
        plan->is_coarse[i] = false;
        plan->work += plan->costs[i].setup_work;
        if (graph->ops[i]->sampled_inputs ||
            (plan->costs[i].reductions && most_cache_bytes >= (uint64_t)cache_cost(graph->ops[i])))
            last_to_add_memory = i;
    }
    for (int i = 0; i < graph->op_count; i++) {
        for (int reduction = 0; reduction < plan->costs[i].reductions; reduction++)
            add_pass(self, NB_PASSES_PER_OP * i + NB_MIN(reduction, NB_LATER_REDUCTION));
        if (i < last_to_add_memory && needs_much_memory(self, i))
            add_pass(self, plan->cached_in[i] = NB_PASSES_PER_OP * i + NB_CACHING_PASS);
    }
    add_pass(self, NB_PASSES_PER_OP * graph->op_count);
    return self->peak + graph->memory.bytes;
}

bool nb_plan_bake(nb_bake_plan *plan, nb_graph *graph, uint64_t budget, nb_error *error) {
    size_t count = (size_t)graph->op_count;
    planner self = {.plan = plan, .graph = graph};
    self.is_wanted = nb_arena_allocate(&graph->memory, count, sizeof(bool), error);
    self.work_to_do = nb_arena_allocate(&graph->memory, count, sizeof(double), error);
    plan->costs = nb_arena_allocate(&graph->memory, count, sizeof *plan->costs, error);
    plan->steps = nb_arena_allocate(&graph->memory, count + 1, sizeof *plan->steps, error);
    plan->is_coarse = nb_arena_allocate(&graph->memory, count, sizeof(bool), error);
    int *numbers = nb_arena_allocate(&graph->memory, 4 * count, sizeof *numbers, error);
    if (!self.is_wanted || !self.work_to_do || !plan->costs || !plan->steps || !plan->is_coarse || !numbers)
        return false;
    plan->cached_in = numbers;
    plan->overwrites = numbers + count;
    plan->first_pass = numbers + 2 * count;
    plan->last_pass = numbers + 3 * count;
    for (size_t i = 0; i < count; i++) {
        const nb_op *op = graph->ops[i];
        plan->costs[i] =
            op->type->cost ? op->type->cost(op) : (nb_op_cost){.work = NB_MAX(op->type->work, ARITHMETIC_WORK)};
        plan->costs[i].reductions *= !op->is_known;
        plan->costs[i].setup_work *= !op->is_known;
        if (!(op->axes & NB_ALONG_Z) && plan->costs[i].work > 0 && !op->type->filter)
            plan->costs[i].work = plan->costs[i].work / NB_MIN(op->size.side[2], NB_BRICK_DEPTH) + REPEATING_WORK;
    }

    plan->least_memory = plan_with(&self, 0);
    uint64_t caches = NB_MIN(MOST_CACHE_BYTES, budget), one = nb_cache_bytes(graph->recipe->info.size);
    while (plan_with(&self, caches) > budget && caches > 0)
        caches = caches > one ? caches / 4 * 3 : 0;
    return true;
}

/* Whether nothing writes over the input's brick of scratch before the reader has it. */
static bool keeps_slot(const nb_pass *pass, int input, int reader) {
    int index = pass->steps[input].next;
    while (index >= 0 && index != reader && pass->steps[index].slot != pass->steps[input].slot)
        index = pass->steps[index].next;
    return index == reader;
}

static bool finds_input(const nb_bake_plan *plan, const nb_pass *pass, const nb_op *op, int n) {
    const nb_op *input = op->inputs[n];
    const nb_step *from = &pass->steps[input->index], *stage = &pass->steps[pass->steps[op->index].stage];
    const nb_op_cost reach = n < op->sampled_inputs ? plan->costs[op->index] : (nb_op_cost){0};
    if (n >= op->sampled_inputs && !nb_extent_equal(input->size, op->size))
        return false;
    if (n >= op->sampled_inputs && (from->is_cached || from->stage == pass->steps[op->index].stage))
        return from->is_cached || keeps_slot(pass, input->index, op->index);
    if (!from->ring)
        return n >= op->sampled_inputs && plan->costs[input->index].work == 0;
    return from->ring == input->size.side[2] ||
           (from->before >= stage->before + reach.before && from->after >= stage->after + reach.after &&
            from->ring >= pass->slab_depth + from->before + from->after);
}

bool nb_pass_is_sound(const nb_bake_plan *plan, const nb_graph *graph, const nb_pass *pass, int number) {
    bool is_sound = true;
    for (int i = 0; i < graph->op_count; i++) {
        int overwritten = plan->cached_in[i] == number ? plan->overwrites[i] : -1;
        is_sound &= pass->steps[i].stage == NB_NO_STAGE || plan->last_pass[i] >= number;
        is_sound &= overwritten < 0 || plan->last_pass[overwritten] == number;
        for (int n = 0; is_computed(&pass->steps[i]) && n < NB_MAX_INPUTS; n++)
            is_sound &= !graph->ops[i]->inputs[n] || finds_input(plan, pass, graph->ops[i], n);
    }
    return is_sound;
}
