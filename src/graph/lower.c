#include "graph/lower.h"

#include "runtime/lattice.h"

#include <assert.h>
#include <string.h>

/* Only named fields and steps can come to so many, by being used under ever more seeds and moves. The depth is that of
 * the recursion, and keeps it well within a thread's stack. */
enum { MOST_FIELDS = 4096, MOST_DEPTH = 2048, MOST_OPS = 65536, BUCKETS = 512 };

/* The seeds above a field, nearest first, and without those that are 0. */
typedef struct nb_seeds {
    const struct nb_seeds *parent;
    uintptr_t seed;
} nb_seeds;

_Static_assert(sizeof(nb_site) == sizeof(nb_domain) + 8 * sizeof(void *), "a site has no padding");

typedef struct entry {
    struct entry *next;
    uint32_t hash;
    size_t key_size, extra_size;
    _Alignas(double) char bytes[];
} entry;

typedef struct nb_lowering {
    nb_error *error;
    bool failed;
    nb_op nothing;
    nb_instance *current, **last_instance;
    int field_count, depth;
    entry *buckets[BUCKETS];
} nb_lowering;

static void *allocate(nb_graph *graph, size_t bytes) {
    nb_lowering *self = graph->lowering;
    void *memory = self->failed ? NULL : nb_arena_allocate(&graph->memory, bytes, 1, self->error);
    self->failed = !memory;
    return memory;
}

static uint32_t hash_of(uint32_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it cannot follow the bytes of a pointer */
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619u;
    return hash;
}

/* The one object of `size` bytes that starts with `key` and is followed by `extra`. The rest of a new one is zeroed. */
static void *intern(nb_graph *graph, size_t size, const void *key, size_t key_size, const void *extra,
                    size_t extra_size) {
    uint32_t hash = nb_mix(hash_of(hash_of(0, key, key_size), extra, extra_size));
    entry **bucket = &graph->lowering->buckets[hash % BUCKETS], *found = *bucket;
    while (found && !(found->hash == hash && found->key_size == key_size && found->extra_size == extra_size &&
                      memcmp(found->bytes, key, key_size) == 0 && memcmp(found->bytes + size, extra, extra_size) == 0))
        found = found->next;
    if (!found && (found = allocate(graph, sizeof *found + size + extra_size)) != NULL) {
        *found = (entry){*bucket, hash, key_size, extra_size};
        memcpy(found->bytes, key, key_size);
        memcpy(found->bytes + size, extra, extra_size);
        *bucket = found;
    }
    return graph->lowering->failed ? NULL : found->bytes;
}

nb_op *nb_lower_fail(const nb_site *site, nb_status status, const char *message) {
    nb_lowering *self = site->graph->lowering;
    self->failed = self->failed || !nb_fail(self->error, status, "%s", message);
    return &self->nothing;
}

static void put_under(nb_site *site, uint32_t seed) {
    if (seed)
        site->seeds = intern(site->graph, sizeof(nb_seeds), &(nb_seeds){site->seeds, seed}, sizeof(nb_seeds), "", 0);
}

/* The field's own seed comes first, and a parent without one changes nothing. So such a field looks as it does when it
 * is baked alone, and a parent's seed 1 is not a child's. */
uint32_t nb_seed_at(const nb_site *site) {
    uint32_t seed = site->field->seed;
    for (const nb_seeds *above = site->seeds; above; above = above->parent)
        seed = nb_reseed(seed, (uint32_t)above->seed);
    return seed;
}

bool nb_field_has(const nb_field *field, const nb_op_type *type) {
    const nb_node *node = field->last;
    while (node && node->type != type)
        node = node->input;
    return node != NULL;
}

nb_op *nb_add_op(const nb_site *site, const nb_op_type *type, const void *settings, size_t size,
                 nb_op *const inputs[NB_MAX_INPUTS]) {
    nb_graph *graph = site->graph;
    nb_op key = {site->domain.size, .type = type, .graph = graph};
    memcpy(key.origin, site->domain.origin, sizeof key.origin);
    memcpy(key.inputs, inputs, sizeof key.inputs);
    bool samples = type->footprint == NB_NEIGHBOURS || type->footprint == NB_MOVES_SPACE;
    const nb_op *read = samples ? inputs[0] : &key;
    assert(read);
    for (int axis = 0; axis < 3; axis++)
        key.tile[axis] =
            site->domain.tile[axis] && read->size.side[axis] == nb_volume_sides(graph)[axis] && read->origin[axis] == 0;
    nb_op *op = intern(graph, sizeof *op, &key, offsetof(nb_op, settings), size ? settings : "", size);
    if (!op || op->settings)
        return op ? op : &graph->lowering->nothing;

    if (graph->op_count == MOST_OPS)
        return nb_lower_fail(site, NB_INVALID, "over the limit of 65536 operations, counting each scattered copy");
    /* The array's capacity is the next power of two. */
    size_t count = (size_t)graph->op_count;
    nb_op **ops = count & (count - 1) ? graph->ops : allocate(graph, (2 * count + 1) * sizeof(nb_op *));
    if (!ops)
        return &graph->lowering->nothing;
    graph->ops = count > 0 && ops != graph->ops ? memcpy(ops, graph->ops, count * sizeof(nb_op *)) : ops;
    op->settings = op + 1;
    op->settings_size = size;
    op->sampled_inputs = samples;
    op->axes = samples ? NB_ALONG_XY : inputs[0] || inputs[1] || inputs[2] ? 0 : NB_ALONG_XYZ;
    op->bounds[1] = 1;
    op->index = graph->op_count++;
    op->holds_noise = type->is_noise;
    op->should_vary = type->is_noise || type->is_pattern;
    for (int i = 0; i < NB_MAX_INPUTS; i++) {
        op->axes |= inputs[i] ? inputs[i]->axes : 0;
        op->has_minus_zero |= inputs[i] && inputs[i]->has_minus_zero;
        op->holds_noise |= inputs[i] && inputs[i]->holds_noise;
        op->should_vary |= inputs[i] && inputs[i]->should_vary;
    }
    return ops[count] = op;
}

static void list_instance(nb_graph *graph, nb_instance *instance) {
    struct {
        const nb_node *node;
        nb_instance *last;
    } *of_node = intern(graph, sizeof *of_node, &instance->site.node, sizeof(nb_node *), "", 0);
    *graph->lowering->last_instance = instance;
    graph->lowering->last_instance = &instance->next;
    instance->is_first_of_node = of_node && !of_node->last;
    if (of_node && of_node->last)
        of_node->last->next_of_node = instance;
    if (of_node)
        of_node->last = instance;
}

nb_op *nb_lower_site(const nb_site *site) {
    nb_lowering *self = site->graph->lowering;
    nb_instance *parent = self->current, *instance = intern(site->graph, sizeof *instance, site, sizeof *site, "", 0);
    if (!instance)
        return &self->nothing;
    if (parent && parent->site.field == site->field)
        parent->input = instance;
    if (instance->op)
        return instance->op;
    instance->op = &self->nothing;
    assert(instance->site.field);
    if (nb_is_field(instance) && ++self->field_count > MOST_FIELDS)
        return nb_lower_fail(
            site, NB_INVALID,
            "over the limit of 4096 fields, counting a named field again for each different seed or move");
    if (++self->depth > MOST_DEPTH)
        return nb_lower_fail(site, NB_INVALID, "over the limit of 2048 operations that each work on the one before");
    list_instance(site->graph, instance);
    self->current = instance;
    instance->op = site->node->type->lower ? site->node->type->lower(site) : NB_ADD_NODE(site, nb_lower_input(site));
    self->current = parent;
    self->depth--;
    return instance->op;
}

nb_op *nb_lower_input(const nb_site *site) {
    nb_site before = *site;
    before.node = site->node->input;
    return before.node ? nb_lower_site(&before) : NULL;
}

/* Takes a site into a field. A step notes how it stands, since the picture before it is the same wherever in the step
 * it is read, whatever the seeds and the tiling are there. */
static void enter(nb_site *site, const nb_field *field) {
    site->field = field;
    site->node = field->last;
    if (field->has_tile)
        memcpy(site->domain.tile, field->tile, sizeof field->tile);
    if (!field->before)
        return;
    nb_site step = {.field = field->before, .seeds = site->seeds, .step = site->step};
    memcpy(step.domain.tile, site->domain.tile, sizeof step.domain.tile);
    site->step = intern(site->graph, sizeof step, &step, sizeof step, "", 0);
}

static nb_op *lower_field(nb_site *site, const nb_field *field) {
    while (field->step_keys[0] && !field->is_enabled)
        field = field->before;
    enter(site, field);
    return nb_lower_site(site);
}

nb_op *nb_lower_inner(const nb_site *site, const nb_field *field, uint32_t seed) {
    nb_site inner = *site;
    put_under(&inner, site->field->seed);
    put_under(&inner, seed);
    return field ? lower_field(&inner, field) : NULL;
}

nb_op *nb_lower_operand(const nb_site *site, int index, uint32_t copy) {
    return nb_lower_inner(site, site->node->operands[index].field, site->node->operands[index].seed + copy);
}

nb_op *nb_lower_so_far(const nb_site *site) {
    nb_site before = *site;
    if (!site->step)
        return nb_lower_fail(site, NB_USAGE, "this field reads v, so it cannot be baked alone");
    before.seeds = site->step->seeds;
    before.step = site->step->step;
    memcpy(before.domain.tile, site->step->domain.tile, sizeof before.domain.tile);
    return lower_field(&before, site->step->field);
}

/* The rest of a key path that starts with `key`, or NULL. The key "" takes nothing away. */
static const char *after(const char *path, const char *key) {
    size_t length = key ? strlen(key) : 0;
    if (!key || strncmp(path, key, length) != 0 || (length > 0 && path[length] != 0 && path[length] != '.'))
        return NULL;
    return path + length + (path[length] == '.');
}

/* The field has the seeds and the tiling of its place. What moves the fields above it does not move it. "steps" alone
 * is a field before its steps. */
static nb_op *lower_path(nb_site site, const nb_field *field, const char *path) {
    const char *rest = *path ? NULL : path;
    while (!rest && field->step_keys[0] && !(rest = after(path, field->step_keys[0])) &&
           !(rest = after(path, field->step_keys[1])))
        field = field->before;
    path = rest ? rest : path;
    if (field->source->type->channels <= 1 && (!*path || strcmp(path, "steps") == 0))
        return lower_field(&site, field);
    enter(&site, field);
    put_under(&site, field->seed);
    for (const nb_field_name *name = field->names; name; name = name->next)
        if (name->field && (rest = after(path, name->key)) != NULL)
            return lower_path(site, name->field, rest);
    for (const nb_node *node = field->last; node; node = node->input) {
        for (int i = NB_MAX_INPUTS - 1; i >= 0; i--) {
            if (node->operands[i].field && (rest = after(path, node->operands[i].key)) != NULL) {
                put_under(&site, node->operands[i].seed);
                return lower_path(site, node->operands[i].field, rest);
            }
        }
    }
    return NULL;
}

bool nb_lower(nb_graph *graph, const nb_recipe *recipe, const char *path, const nb_host *host, nb_error *error) {
    nb_lowering self = {error, .nothing = {recipe->info.size, .type = &(nb_op_type){.name = "nothing"}},
                        .last_instance = &graph->instances};
    *graph = (nb_graph){.host = host, .recipe = recipe, .memory = {.host = host}, .result_count = 1, .lowering = &self};
    nb_site site = {{.size = recipe->info.size}, .graph = graph};
    memcpy(site.domain.tile, recipe->info.tile, sizeof recipe->info.tile);
    graph->results[0] = path ? lower_path(site, recipe->root, path) : lower_field(&site, recipe->root);
    graph->fields[0] = graph->fields[0] ? graph->fields[0] : graph->results[0];
    graph->lowering = NULL;
    return !self.failed && (graph->results[0] || nb_fail(error, NB_USAGE, "there is no field at \"%.200s\"", path));
}
