#include "library/memo.h"

#include "ops/operations.h"

#include <string.h>

typedef struct nb_memo_op {
    uint64_t hash;
    nb_memo_record *record; /* NULL if the operation is new */
    bool is_needed, feeds_change, is_measured;
    float *values; /* that this bake stores */
} nb_memo_op;

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, NB_MIN(size - at, sizeof word));
        hash = (hash ^ word ^ hash >> 31) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    return hash;
}

static uint64_t hash_of(const nb_memo *memo, const nb_op *op) {
    uint64_t hash = mix(mix(1, op, offsetof(nb_op, inputs)), nb_volume_sides(op->graph), sizeof(nb_extent));
    hash = op->lender ? mix(hash, &memo->ops[op->lender->index].hash, sizeof hash)
                      : mix(hash, op->settings, op->settings_size);
    for (int i = 0; i < NB_MAX_INPUTS; i++)
        hash = mix(hash, op->inputs[i] ? &memo->ops[op->inputs[i]->index].hash : &(uint64_t){0}, sizeof hash);
    if (op->type != &nb_op_file)
        return hash;
    const nb_loaded_volume *file = &op->graph->volumes[((const nb_file_def *)op->settings)->input];
    hash = mix(mix(hash, &file->info.size, sizeof file->info.size), &file->info.format, sizeof file->info.format);
    return mix(hash, file->voxels, (size_t)nb_extent_voxels(file->info.size) * nb_voxel_bytes(file->info.format));
}

static void drop_values(nb_memo *memo, nb_memo_record *record) {
    nb_host_free(record->values);
    memo->bytes -= record->bytes;
    record->values = NULL;
    record->bytes = 0;
}

/* NULL if this bake uses them all. */
static nb_memo_record *oldest(nb_memo *memo, bool with_values) {
    nb_memo_record *found = NULL;
    for (nb_memo_record *record = memo->records; record < memo->records + NB_MEMO_RECORDS; record++)
        if ((record->values || !with_values) && record->last_used < (found ? found->last_used : memo->bakes))
            found = record;
    return found;
}

static float *take_room(nb_memo *memo, uint64_t bytes) {
    for (nb_memo_record *old; memo->bytes + bytes > memo->most_bytes; drop_values(memo, old))
        if (bytes > memo->most_bytes || (old = oldest(memo, true)) == NULL)
            return NULL;
    float *values = nb_host_allocate(NULL, bytes, 1, &(nb_error){0});
    memo->bytes += values ? bytes : 0;
    return values;
}

static void see(nb_watcher *watcher, const nb_op *op, const nb_work *work, const float *values) {
    const nb_memo *memo = (const nb_memo *)watcher;
    float *kept = memo->ops[op->index].values;
    memo->watch->watcher.see(&memo->watch->watcher, op, work, values);
    if (kept)
        memcpy(kept + work->brick.first * op->size.side[2] + (size_t)work->brick.z * NB_BRICK_WIDTH, values,
               work->count * sizeof *values);
}

/* Of a field that is larger than the volume, a bake may compute only the part that each slab shows. */
static bool is_worth_keeping(const nb_op *op, const nb_memo_op *own) {
    bool can_be_cached = nb_extent_equal(op->size, op->graph->recipe->info.size) && op->axes & NB_ALONG_Z &&
                         op->axes & NB_ALONG_XY && op->type->channels <= 1 && !op->type->filter && !op->is_lent;
    bool is_costly = op->type->footprint == NB_WHOLE_FIELD || (op->type->is_noise && !own->is_measured);
    return can_be_cached && (own->record ? own->feeds_change && (op->holds_noise || op->sampled_inputs) : is_costly);
}

/* Goes from the results to what they read, and stops at what is known. */
static void find_needs(nb_memo *memo, const nb_graph *graph, bool is_whole) {
    for (int i = 0; i < graph->result_count; i++)
        memo->ops[graph->results[i]->index].is_needed = true;
    for (int i = graph->op_count - 1; i >= 0; i--) {
        nb_op *op = graph->ops[i];
        nb_memo_op *own = &memo->ops[i];
        op->known_values = own->is_needed && own->record && !op->is_lent ? own->record->values : NULL;
        op->is_known = !own->is_needed || op->known_values;
        if (op->is_known)
            continue;
        own->values = is_whole && is_worth_keeping(op, own) ? take_room(memo, nb_cache_bytes(op->size)) : NULL;
        for (int n = 0; n <= NB_MAX_INPUTS; n++) {
            const nb_op *input = n < NB_MAX_INPUTS ? op->inputs[n] : op->lender;
            nb_memo_op *theirs = input ? &memo->ops[input->index] : &(nb_memo_op){0};
            theirs->is_needed = true;
            theirs->feeds_change |= !own->record;
            theirs->is_measured |= op->type->footprint == NB_WHOLE_FIELD;
        }
    }
}

static void lend_spans(const nb_memo *memo, const nb_graph *graph) {
    int count = 0;
    for (int i = 0; i < graph->op_count; i++)
        count += graph->ops[i]->type == &nb_op_renormalize;
    for (int i = graph->op_count - 1, left = count; count == memo->span_count && i >= 0; i--) {
        if (graph->ops[i]->type == &nb_op_renormalize) {
            graph->ops[i]->statistics = memo->spans[--left];
            graph->ops[i]->is_known = true;
        }
    }
}

bool nb_memo_recall(nb_memo *memo, nb_watch *watch, bool is_whole, nb_error *error) {
    nb_graph *graph = watch->graph;
    memo->watcher.see = see;
    memo->watch = watch;
    memo->bakes++;
    if ((memo->ops = nb_arena_allocate(&graph->memory, (uint64_t)graph->op_count, sizeof *memo->ops, error)) == NULL)
        return false;
    for (int i = 0; i < graph->op_count; i++) {
        nb_memo_op *own = &memo->ops[i];
        own->hash = hash_of(memo, graph->ops[i]);
        for (nb_memo_record *record = memo->records; !own->record && record < memo->records + NB_MEMO_RECORDS; record++)
            own->record = record->hash == own->hash ? record : NULL;
        if (own->record)
            own->record->last_used = memo->bakes;
    }
    find_needs(memo, graph, is_whole);
    if (memo->is_draft && !is_whole)
        lend_spans(memo, graph);
    return true;
}

/* Copies what the warnings have measured from a record to the watch, or the other way. */
static void exchange(nb_memo *memo, nb_op *op, nb_memo_record *record) {
    nb_watch *watch = memo->watch;
    op->statistics = record->statistics = op->is_known ? record->statistics : op->statistics;
    watch->spreads[op->index] = record->spread = op->is_known ? record->spread : watch->spreads[op->index];
    for (int axis = 0; axis < 3; axis++) {
        nb_border *probed = watch->ops[op->index].borders[axis], **kept = &record->borders[axis];
        if (probed && !*kept && !op->is_known)
            *kept = nb_host_allocate(NULL, 1, sizeof **kept, &(nb_error){0});
        if (probed && *kept)
            memcpy(op->is_known ? probed : *kept, op->is_known ? *kept : probed, sizeof *probed);
    }
}

static nb_memo_record *new_record(nb_memo *memo, uint64_t hash) {
    nb_memo_record *record = oldest(memo, false);
    if (!record)
        return NULL;
    drop_values(memo, record);
    for (int axis = 0; axis < 3; axis++)
        nb_host_free(record->borders[axis]);
    *record = (nb_memo_record){hash, .last_used = memo->bakes};
    return record;
}

static void note_span(nb_memo *memo, const nb_op *op) {
    nb_op_cost cost = op->type->cost ? op->type->cost(op) : (nb_op_cost){0};
    if (op->type == &nb_op_renormalize && memo->span_count < NB_MEMO_SPANS && op->statistics.count > 0)
        memo->spans[memo->span_count++] = op->statistics;
    else if (cost.reductions || cost.before || (op->type->is_noise && cost.setup_work > 0))
        memo->can_draft = false;
}

void nb_memo_keep(nb_memo *memo, bool is_complete) {
    const nb_graph *graph = memo->ops ? memo->watch->graph : &(nb_graph){0};
    memo->span_count = 0;
    memo->can_draft = is_complete;
    for (int i = 0; i < graph->op_count; i++) {
        nb_op *op = graph->ops[i];
        nb_memo_op *own = &memo->ops[i];
        nb_memo_record *record = !is_complete                  ? NULL
                                 : own->record || op->is_known ? own->record
                                                               : new_record(memo, own->hash);
        nb_memo_record stored = {.bytes = own->values ? nb_cache_bytes(op->size) : 0, .values = own->values};
        if (record && own->values) {
            record->values = stored.values;
            record->bytes = stored.bytes;
        } else {
            drop_values(memo, &stored);
        }
        if (record)
            exchange(memo, op, record);
        if (is_complete)
            note_span(memo, op);
    }
    memo->ops = NULL;
}
