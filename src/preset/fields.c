#include "preset/fields.h"

#include "base/path.h"
#include "ops/operations.h"
#include "preset/formula.h"
#include "preset/hints.h"

#include <assert.h>
#include <string.h>

typedef struct {
    int level;                   /* 1 for a channel's own field, and for a named one */
    int outer_levels;            /* above the named field that it stands in */
    int *deepest;                /* takes the most levels in all that any field reaches */
    const nb_named_field *named; /* that it stands in, or NULL */
    uint64_t copies;             /* how often `warp` and `curl` have it baked */
    bool has_so_far;             /* it stands in a step */
} nb_depth;

/* A node while its keys are read. */
typedef struct {
    nb_loader *loader;
    nb_depth depth;
    nb_node *node;
    void *settings;
} reading;

static const nb_field *build_field(nb_loader *loader, const nb_key *key, const cJSON *json, nb_scope *scope,
                                   nb_depth depth);

static bool read_octaves(nb_loader *loader, const nb_object *holder, nb_noise_def *noise) {
    const nb_member *member = nb_object_member(holder, "octaves");
    const cJSON *json = member->json;
    if (nb_is_numeric(json)) {
        double count = 1;
        bool ok = nb_read_number(loader, member->key, json, &count);
        noise->octaves = (int)count;
        return ok;
    }
    int count = cJSON_IsArray(json) ? cJSON_GetArraySize(json) : 0;
    if (count == 0)
        return nb_refuse(loader, json, "must be a count or a list of octaves, not %s", nb_describe(loader, json));
    if (count > NB_MAX_OCTAVES)
        return nb_refuse(loader, json, "%d octaves are over the limit of %d", count, NB_MAX_OCTAVES);
    bool ok = noise->listed = true;
    noise->octaves = 0;
    nb_object object;
    for (const cJSON *item = json->child; item; item = item->next)
        ok &= nb_object_open(loader, item, member->scope, member->key, &object) &&
              nb_object_read(loader, &object, nb_op_noise.keys, &noise->list[noise->octaves++]);
    return ok;
}

static bool same_input(const nb_input *a, const nb_input *b) {
    return strcmp(a->path, b->path) == 0 && nb_extent_equal(a->hint.size, b->hint.size) &&
           a->hint.offset == b->hint.offset && memcmp(a->hint.grid, b->hint.grid, sizeof a->hint.grid) == 0 &&
           a->hint.format.type == b->hint.format.type && a->hint.format.channels == b->hint.format.channels;
}

static bool read_file(nb_loader *loader, const nb_object *object, nb_file_def *file) {
    const cJSON *path = nb_object_member(object, "file")->json;
    nb_input input = {.path = nb_read_input_path(loader, path), .place = nb_json_place(loader, path)};
    const nb_member *hint = nb_object_member(object, "input");
    nb_object part;
    if (hint && nb_object_open(loader, hint->json, hint->scope, hint->key, &part))
        nb_object_read(loader, &part, nb_input_keys, &input.hint);
    if (input.path && nb_path_has_extension(input.path, ".json"))
        nb_refuse(loader, path, "\"file\" reads a baked volume, not JSON; \"preset\" includes another preset");

    size_t *count = &loader->recipe->input_count;
    if (*count == loader->input_room) {
        nb_input *longer = nb_loader_allocate(loader, 2 * *count + 1, sizeof *longer);
        if (!longer)
            return false;
        loader->input_room = 2 * *count + 1;
        loader->recipe->inputs = loader->inputs =
            *count ? memcpy(longer, loader->inputs, *count * sizeof *longer) : longer;
    }
    if (!input.path)
        return false;
    while (file->input < *count && !same_input(&loader->inputs[file->input], &input))
        file->input++;
    if (file->input == *count && loader->skips_files)
        file->input = SIZE_MAX;
    else if (file->input == *count)
        loader->inputs[(*count)++] = input;
    return true;
}

static const char *describe_cycle(nb_loader *loader, const nb_named_field *named, const nb_named_field *start) {
    assert(named);
    const char *before = named == start ? "" : describe_cycle(loader, named->user, start);
    return nb_loader_format(loader, "%s%s -> ", before,
                            nb_excerpt_of(named->entry->string, strlen(named->entry->string)).text);
}

/* A named field is built once, however often it is used. */
static void build_named(nb_loader *loader, nb_named_field *named, nb_scope *scope, int outer_levels) {
    int deepest = outer_levels;
    bool skipped_files = loader->skips_files;
    loader->skips_files = loader->has_all_files;
    named->is_building = true;
    named->name.field =
        build_field(loader, nb_key_find("fields"), nb_resolve(loader, named->entry, NB_VALUE_FIELDS, scope), scope,
                    (nb_depth){1, outer_levels, &deepest, named, 1, false});
    named->levels = deepest - outer_levels;
    named->is_building = false;
    named->is_built = true;
    loader->skips_files = skipped_files;
}

/* `json` is the value that names it. NULL after an error. */
static const nb_field *use_named(nb_loader *loader, nb_named_field *named, const cJSON *json, nb_scope *scope,
                                 nb_depth depth) {
    if (named->is_building) {
        nb_refuse(loader, json, "a field cannot use itself: %s%s", describe_cycle(loader, depth.named, named),
                  named->entry->string);
        return NULL;
    }
    int levels = depth.outer_levels + depth.level;
    if (!named->is_built && levels < NB_MAX_LEVELS_OF_USE) {
        named->user = depth.named;
        build_named(loader, named, scope, levels);
    }
    levels += named->is_built ? named->levels : 1;
    if (levels > NB_MAX_LEVELS_OF_USE) {
        nb_refuse(loader, json, "over the limit of %d levels of nesting, counted through \"use\"",
                  NB_MAX_LEVELS_OF_USE);
        loader->stopped = true;
    }
    *depth.deepest = NB_MAX(*depth.deepest, levels);
    return named->name.field;
}

typedef struct {
    nb_formula_place place;
    nb_depth depth;
} formula_context;

static const nb_field *use_in_formula(void *context, const char *name) {
    const formula_context *self = context;
    nb_named_field *named = self->place.scope->fields;
    while (named && !nb_names_equal(named->entry->string, name))
        named = named->next;
    return named ? use_named(self->place.loader, named, self->place.json, self->place.scope, self->depth) : NULL;
}

static bool read_formula(const reading *self, const cJSON *json, nb_scope *scope) {
    formula_context context = {{self->loader, nb_scope_of(self->loader, scope, json), json}, self->depth};
    nb_formula_names names = {context.place.scope->root, nb_formula_param, use_in_formula, &context,
                              self->depth.has_so_far};
    return nb_read_formula(self->loader, json, &names, self->settings);
}

/* A number in an adjustment's list is a setting, so it counts towards no limit. */
static bool read_operand(const reading *self, const nb_member *member, const cJSON *json, size_t index,
                         const char *path) {
    bool is_setting = member->key->type == NB_VALUE_FIELD_LIST && !member->key->is_kind && !cJSON_IsObject(json);
    nb_depth depth = self->depth;
    depth.level += !is_setting;
    depth.copies = nb_multiply(depth.copies, is_setting ? 0 : member->key->seed ? 3 : 1);
    const nb_field *field = build_field(self->loader, member->key, json, member->scope, depth);
    self->node->operands[index] = (nb_operand){field, path, member->key->seed};
    return field && !nb_origin_of(self->loader, json)->refused;
}

static bool read_operands(const reading *self, const nb_member *member, const char *path) {
    const nb_key *key = member->key;
    if (key->takes_one && !cJSON_IsArray(member->json))
        return read_operand(self, member, member->json, key->offset, path);
    if (key->least_items == key->most_items && !nb_is_list_of(member->json, key->least_items))
        return nb_refuse(self->loader, member->json, "must be two numbers or fields, [%s], not %s", key->items,
                         nb_describe(self->loader, member->json));
    bool ok = nb_check_list(self->loader, member->json, key->least_items, key->most_items, "fields") > 0;
    size_t index = 0;
    for (const cJSON *item = ok ? member->json->child : NULL; item; item = item->next, index++)
        ok &= read_operand(self, member, item, key->offset + index,
                           nb_loader_format(self->loader, "%s.%d", path, (int)index));
    return ok;
}

/* `prefix` is the key that holds the object, with a dot. */
static bool read_keys(const reading *self, const nb_object *object, const char *prefix) {
    nb_loader *loader = self->loader;
    bool ok = nb_object_read(loader, object, self->node->type->keys, self->settings);
    for (const nb_key *key = self->node->type->keys; key->name; key++) {
        const nb_member *member = nb_object_member(object, key->name);
        if (key->type == NB_VALUE_OCTAVES)
            ((nb_noise_def *)self->settings)->octaves = 1;
        if (!member || member->key != key || key->type <= NB_VALUE_COLORS || key->inner == NB_IN_INPUT)
            continue;
        const char *path = nb_loader_format(loader, "%s%s%s", prefix, key->name, key->inner ? "." : "");
        nb_object inner;
        nb_named_field *named = NULL;
        if (key->type == NB_VALUE_FIELD_NAME &&
            (named = nb_scope_find_field(loader, member->scope, member->json)) != NULL)
            self->node->operands[0] =
                (nb_operand){use_named(loader, named, member->json, member->scope, self->depth), path, 0};
        bool is_short = key->takes_one && key->inner && !cJSON_IsObject(member->json);
        for (const nb_key *part = key + 1; is_short && part->name; part++)
            nb_read_fallback(loader, part, self->settings);
        ok &= is_short                           ? nb_read_value(loader, key + 1, member->json, self->settings)
              : key->type == NB_VALUE_FORMULA    ? read_formula(self, member->json, member->scope)
              : key->type == NB_VALUE_FIELD      ? read_operand(self, member, member->json, key->offset, path)
              : key->type == NB_VALUE_FIELD_LIST ? read_operands(self, member, path)
              : key->type == NB_VALUE_OCTAVES    ? read_octaves(loader, object, self->settings)
              : key->type == NB_VALUE_INPUT_PATH ? read_file(loader, object, self->settings)
              : key->type == NB_VALUE_OBJECT
                  ? nb_object_open(loader, member->json, member->scope, key, &inner) && read_keys(self, &inner, path)
                  : named != NULL;
    }
    return ok;
}

/* Of several keys that are wrong together, the one that was set last. They are named in order of suspicion. */
static void report_problem(nb_loader *loader, const nb_object *object, const nb_op_type *type,
                           const nb_problem *problem) {
    const nb_member *newest = NULL;
    for (const char *name = problem->keys; name && *name; name += strspn(name, " ")) {
        const nb_member *member = nb_object_member(object, nb_excerpt_of(name, strcspn(name, " ")).text);
        newest = member && (!newest || member->age < newest->age) ? member : newest;
        name += strcspn(name, " ");
    }
    if (problem->keys)
        nb_complain(loader, newest ? newest->json : object->layers[0].json, "%s", problem->error.message);
    else
        nb_refuse(loader, nb_object_member(object, type->keys->name)->json, "%s", problem->error.message);
}

static bool has_keys_of(const nb_object *object, const nb_op_type *type) {
    for (const nb_key *key = type->keys; key->name; key++)
        for (size_t i = 0; i < object->member_count; i++)
            if (object->members[i].key == key)
                return true;
    return false;
}

/* Gives `input` if the object does not ask for this type, or leaves its only key at the default. */
static nb_node *read_node(nb_loader *loader, const nb_object *object, const nb_op_type *type, nb_node *input,
                          nb_depth depth) {
    nb_node *node = type->is_implied || has_keys_of(object, type)
                        ? nb_loader_allocate(loader, 1, sizeof *node + 2 * type->settings_size)
                        : NULL;
    if (!node)
        return input;
    *node = (nb_node){type, node + 1, .input = input};
    char *settings = (char *)(node + 1), *defaults = settings + type->settings_size;
    nb_problem problem = {0};
    bool ok = read_keys(&(reading){loader, depth, node, settings}, object, "");
    const nb_member *alpha = type->channels > 1 && !type->keys->is_kind ? nb_object_member(object, "alpha") : NULL;
    ok &= !alpha ||
          read_operand(&(reading){loader, depth, node, settings}, alpha, alpha->json, alpha->key->offset, "alpha");
    bool is_known = !type->keys->is_kind || nb_object_member(object, type->keys->name);
    if ((ok || type->channels > 1) && is_known && type->settle && !type->settle(node, &loader->recipe->info, &problem))
        report_problem(loader, object, type, &problem);
    if (!type->keys->fallback || type->is_implied || type->settings_size == 0)
        return node;
    nb_read_fallback(loader, type->keys, defaults);
    return memcmp(settings, defaults, type->settings_size) == 0 ? input : node;
}

/* Counts a field before its children are looked at, so that a tree which doubles is never walked to its end. */
static nb_field *new_field(nb_loader *loader, const cJSON *json, nb_depth depth) {
    loader->field_count = nb_add(loader->field_count, depth.level > 0 ? depth.copies : 0);
    *depth.deepest = NB_MAX(*depth.deepest, depth.outer_levels + depth.level);
    if (depth.level > NB_MAX_NESTING) {
        nb_complain(loader, json, "over the limit of %d levels of nesting", NB_MAX_NESTING);
        return NULL;
    }
    if (loader->field_count > NB_MAX_FIELDS) {
        nb_complain(loader, json,
                    "over the limit of %d fields, counting each use of a preset and three copies under warp and curl",
                    NB_MAX_FIELDS);
        loader->stopped = true;
    }
    nb_field *field = loader->stopped ? NULL : nb_loader_allocate(loader, 1, sizeof *field);
    if (field)
        field->place = nb_json_place(loader, json);
    return field;
}

/* A source that only passes a finished field on does not clamp it again, unless it is adjusted. */
static void read_nodes(nb_loader *loader, const nb_object *object, nb_depth depth, nb_field *field) {
    static const nb_op_type *const sources[] =
    { NB_SOURCES(NB_LIST_OP) },
                                   *const adjustments[] = {
                                       NB_ADJUSTMENTS(NB_LIST_OP)
                                   };
    nb_node *node = NULL;
    for (size_t i = 0; i < NB_COUNT(sources); i++)
        node = read_node(loader, object, sources[i], node, depth);
    if (!node && (node = nb_loader_allocate(loader, 1, sizeof *node)) != NULL)
        node->type = &nb_op_so_far;
    field->source = node;
    field->is_unclamped =
        node && (node->type == &nb_op_formula ? field->is_unclamped : object->owners & (NB_IN_USE | NB_IN_STEP));
    for (size_t i = 0; object->owners & NB_ADJUSTS && i < NB_COUNT(adjustments); i++) {
        field->is_unclamped &= !has_keys_of(object, adjustments[i]);
        node = read_node(loader, object, adjustments[i], node, depth);
    }
    field->last = node;
}

static const nb_field *add_steps(nb_loader *loader, const nb_member *member, const nb_field *field, nb_depth depth) {
    bool is_list = nb_check_list(loader, member->json, 0, NB_MAX_STEPS, "steps") >= 0,
         skipped_files = loader->skips_files;
    int index = 0;
    depth.has_so_far = true;
    for (const cJSON *item = is_list ? member->json->child : NULL; item; item = item->next, index++) {
        nb_object object;
        nb_field *step =
            nb_object_open(loader, item, member->scope, member->key, &object) ? new_field(loader, item, depth) : NULL;
        if (!step)
            continue;
        const nb_member *name = nb_object_member(&object, "name");
        *step = (nb_field){step->place, .seed = field->seed, .has_tile = field->has_tile, .before = field};
        memcpy(step->tile, field->tile, sizeof step->tile);
        step->step_keys[0] = nb_loader_format(loader, "steps.%d", index);
        step->step_keys[1] =
            name && name->json->valuestring ? nb_loader_format(loader, "steps.%s", name->json->valuestring) : NULL;
        nb_object_read(loader, &object, nb_field_keys, step);
        loader->skips_files = skipped_files || !step->is_enabled;
        read_nodes(loader, &object, depth, step);
        field = step;
    }
    loader->skips_files = skipped_files;
    return field;
}

static const nb_field *build_object(nb_loader *loader, const nb_object *object, nb_depth depth, bool is_unclamped) {
    nb_field *field = new_field(loader, object->layers[0].json, depth);
    if (!field)
        return NULL;
    field->is_unclamped = is_unclamped;
    const nb_member *tile = nb_object_member(object, "tile"), *steps = nb_object_member(object, "steps");
    nb_object_read(loader, object, nb_field_keys, field);
    field->has_tile = tile && tile->key->owners & NB_IN_FIELD;
    for (int layer = object->layer_count - 1; layer >= !(object->owners & NB_IN_VOLUME); layer--) {
        for (nb_named_field *named = object->layers[layer].scope->fields; named; named = named->next) {
            named->name.next = field->names;
            field->names = &named->name;
        }
    }
    read_nodes(loader, object, depth, field);
    return steps ? add_steps(loader, steps, field, depth) : field;
}

/* The key under which a text that is no formula was probably meant to stand, or NULL. */
static const char *meant_key(nb_loader *loader, const char *text, const nb_scope *scope) {
    if (nb_json_named(nb_json_member(loader, scope->root, "fields"), text))
        return NULL;
    return nb_choice_find(nb_noise_types, text)              ? "noise"
           : nb_choice_find(nb_op_shape.keys->choices, text) ? "shape"
           : nb_path_has_extension(text, ".json")            ? "preset"
           : nb_is_like_path(text)                           ? "file"
                                                             : NULL;
}

/* It is the same as an object with only `formula`. */
static void build_formula(nb_loader *loader, const cJSON *json, nb_scope *scope, nb_depth depth, nb_field *field) {
    const char *key = meant_key(loader, json->valuestring, nb_scope_of(loader, scope, json));
    nb_node *nodes = nb_loader_allocate(loader, 1, 2 * sizeof *nodes + sizeof(nb_formula));
    if (key)
        nb_refuse(loader, json, "a field is a number, a formula or an object; did you mean {\"%s\": %s}?", key,
                  nb_describe(loader, json));
    if (key || !nodes)
        return;
    field->source = &nodes[0];
    field->last = &nodes[1];
    nodes[0] = (nb_node){&nb_op_formula, .settings = nodes + 2};
    nodes[1] = (nb_node){&nb_op_clamp, .input = nodes};
    read_formula(&(reading){loader, depth, nodes, nodes + 2}, json, scope);
}

/* `key` has the range of a constant. */
static const nb_field *build_field(nb_loader *loader, const nb_key *key, const cJSON *json, nb_scope *scope,
                                   nb_depth depth) {
    if (loader->stopped || nb_origin_of(loader, json)->refused)
        return NULL;
    if (cJSON_IsObject(json)) {
        nb_object object;
        nb_object_open_field(loader, json, scope, &object);
        return build_object(loader, &object, depth, key->is_unclamped);
    }
    nb_field *field = new_field(loader, json, depth);
    nb_node *node = field ? nb_loader_allocate(loader, 1, sizeof *node + sizeof(double)) : NULL;
    if (!node)
        return NULL;
    *node = (nb_node){&nb_op_constant, .settings = node + 1};
    field->source = field->last = node;
    field->is_unclamped = key->is_unclamped;
    if (nb_is_numeric(json))
        nb_read_number(loader, key, json, (double *)(void *)(node + 1));
    else if (cJSON_IsString(json))
        build_formula(loader, json, scope, depth, field);
    else
        nb_refuse(loader, json, "must be a field, which is a number, a formula or an object, not %s",
                  nb_describe(loader, json));
    return field;
}

/* A field that was meant to replace another, and has not, would do nothing. */
static void check_unused(nb_loader *loader, const nb_scope *scope, const cJSON *entry) {
    const cJSON *written = nb_json_member(loader, scope->document->parsed, "fields");
    const nb_scope *owner = scope->inherited;
    while (owner && !nb_json_named(nb_json_member(loader, owner->root, "fields"), entry->string))
        owner = owner->inherited;
    nb_excerpt name = nb_excerpt_of(entry->string, strlen(entry->string));
    if (owner)
        nb_refuse_key(loader, entry,
                      "names are local to their file; to replace this field of %s, write \"set\": {\"fields.%s\": ...}",
                      owner->document->path, name.text);
    else if (nb_origin_of(loader, entry)->document != scope->document && !nb_json_named(written, entry->string))
        nb_refuse_key(loader, entry, "%s has no field \"%s\"%s", scope->document->path, name.text,
                      nb_hint_of_name(loader, written, entry->string, "fields"));
}

/* The fields that nothing has used are checked too, and can be baked alone unless they read a file. */
static void finish_named_fields(nb_loader *loader) {
    nb_scope *top = NULL;
    for (nb_scope *scope = loader->scopes; scope; top = scope, scope = scope->next)
        for (const nb_named_field *named = scope->fields; named && !loader->stopped; named = named->next)
            if (!named->is_built && loader->diagnostics->status == NB_OK)
                check_unused(loader, scope, named->entry);
    loader->has_all_files = true;
    for (nb_named_field *named = top ? top->fields : NULL; named; named = named->next)
        if (!named->is_built)
            build_named(loader, named, top, 0);
}

const nb_field *nb_build_root(nb_loader *loader, const nb_object *object) {
    static const nb_op_type *const packers[] = { NB_PACKERS(NB_LIST_OP) };
    bool has_channels = object->kind == nb_op_channels.keys;
    nb_depth depth = {!has_channels, 0, &(int){0}, NULL, 1, false};
    nb_node *packer = NULL;
    for (size_t i = 0; i < NB_COUNT(packers); i++)
        packer = read_node(loader, object, packers[i], packer, (nb_depth){0, 0, depth.deepest, NULL, 1, true});
    depth.copies = packer && packer->operands[0].seed ? 3 : 1;
    const nb_field *field = build_object(loader, object, depth, false);
    finish_named_fields(loader);
    nb_field *root = packer && field ? nb_loader_allocate(loader, 1, sizeof *root) : NULL;
    if (!root)
        return field;
    packer->operands[0] = (nb_operand){field, "", packer->operands[0].seed};
    *root = (nb_field){nb_json_place(loader, object->layers[0].json), packer, packer, .is_part = true};
    for (int i = 1; i < NB_MAX_INPUTS; i++) { /* The preset's seed reaches these too, and their v is its field. */
        packer->operands[i].seed = field->seed;
        root->before = packer->operands[i].field ? field : root->before;
    }
    return root;
}
