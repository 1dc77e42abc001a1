#include "preset/object.h"

#include "preset/document.h"

#include <string.h>

const nb_member *nb_object_member(const nb_object *object, const char *name) {
    for (size_t i = 0; i < object->member_count; i++)
        if (strcmp(object->members[i].node->name, name) == 0)
            return &object->members[i];
    return NULL;
}

static void drop(nb_object *object, const nb_member *member) {
    size_t index = (size_t)(member - object->members);
    memmove(&object->members[index], member + 1, (--object->member_count - index) * sizeof *member);
}

static void add_cycle(const nb_trail *trail, const nb_document *start, nb_text *text) {
    if (trail->document != start)
        add_cycle(trail->outer, start, text);
    nb_text_printf(text, "%s -> ", trail->document->path);
}

static bool check_cycle(nb_loader *loader, nb_node *preset, const nb_trail *trail, const nb_document *included) {
    const nb_trail *step = trail;
    while (step && step->document != included)
        step = step->outer;
    if (!step)
        return true;
    nb_text cycle = {0};
    add_cycle(trail, included, &cycle);
    if (cycle.failed)
        nb_loader_out_of_memory(loader);
    else
        nb_refuse(loader, preset, "a preset cannot include itself: %s%s", cycle.bytes, included->path);
    nb_text_free(&cycle);
    return false;
}

static bool follow_presets(nb_loader *loader, nb_object *object) {
    for (;;) {
        const nb_trail *trail = &object->layers[object->layer_count - 1].trail;
        nb_node *preset = nb_node_child(object->layers[object->layer_count - 1].node, "preset");
        if (!preset || (preset->type == NB_JSON_NULL && preset->document->setting))
            return true;
        const nb_document *included = nb_document_include(loader, preset);
        if (!included || !check_cycle(loader, preset, trail, included))
            return false;
        if (object->layer_count > NB_MAX_NESTING)
            return nb_refuse(loader, preset, "over the limit of %d presets that include each other in a row",
                             NB_MAX_NESTING);
        object->layers[object->layer_count].node = included->root;
        object->layers[object->layer_count++].trail = (nb_trail){included, trail};
    }
}

static bool is_inherited(const char *name, bool top_level) {
    return top_level ? strcmp(name, "outputs") != 0 : !nb_key_in(name, NB_IN_VOLUME);
}

/* Adds the keys that no earlier layer has. */
static void merge_layer(nb_loader *loader, nb_object *object, int layer, bool top_level) {
    const nb_node *holder = object->layers[layer].node, *seen[NB_MAX_KEYS] = {0};
    bool includes = nb_node_child(holder, "preset") != NULL;
    for (nb_node *node = holder->first; node && !loader->stopped; node = node->next) {
        if (!node->name)
            continue;
        const nb_node **first = &seen[nb_key_in(node->name, NB_IN_ANY) - nb_keys];
        if (*first && (*first)->document->setting)
            nb_refuse_key(loader, node, "this key is given twice");
        else if (*first)
            nb_refuse_key(loader, node, "this key is given twice; the first is at line %d, column %d",
                          (*first)->key_at.line, (*first)->key_at.column);
        if (*first)
            continue;
        *first = node;
        if (node->type == NB_JSON_NULL && !includes && !node->document->setting && !node->refused)
            nb_refuse(loader, node, "null is no value; give one, or leave the key out");
        if ((layer == 0 || is_inherited(node->name, top_level)) && !nb_object_member(object, node->name))
            object->members[object->member_count++] =
                (nb_member){node, NULL, &object->layers[layer].trail, node->document->setting ? 0 : layer + 1};
    }
}

static void merge_layers(nb_loader *loader, nb_object *object, bool top_level) {
    for (int layer = 0; layer < object->layer_count; layer++)
        merge_layer(loader, object, layer, top_level);
    /* A null has hidden what it would have inherited, which was its whole job. */
    for (size_t i = object->member_count; i-- > 0;)
        if (object->members[i].node->type == NB_JSON_NULL && !object->members[i].node->refused)
            drop(object, &object->members[i]);
}

/* The kind is the first that the innermost preset names. Further out, only --set and `channels` may name it again. */
static void find_kind(nb_loader *loader, nb_object *object, bool top_level) {
    for (int layer = object->layer_count - 1; layer >= 0; layer--) {
        const nb_node *holder = object->layers[layer].node;
        bool includes = layer < object->layer_count - 1 || object->partial;
        for (nb_node *node = holder->first; node; node = node->next) {
            const nb_kind *kind = node->type != NB_JSON_NULL ? nb_kind_named(node->name) : NULL;
            const nb_member *member = kind ? nb_object_member(object, kind->name) : NULL;
            if (!member)
                continue;
            bool is_channels = kind->owners == NB_IN_CHANNELS;
            if (is_channels && !top_level && layer > 0) {
                nb_refuse(loader, nb_node_child(object->node, "preset"),
                          "%s has \"channels\", so it is not one field; give the channel a preset of its own, or read "
                          "the baked volume with \"file\" and \"channel\"",
                          holder->document->path);
                object->partial = true;
            } else if (is_channels && !top_level) {
                nb_refuse_key(loader, node, "this key belongs at the top level of a preset");
                object->partial = true;
            } else if (includes && !is_channels && !node->document->setting) {
                nb_refuse_key(loader, node, "cannot stand beside \"preset\", which decides what kind of field this is");
            } else if (object->kind && object->kind != kind) {
                nb_refuse_key(loader, node, "there is \"%s\" already, and only one of the two can stand here%s",
                              object->kind->name, is_channels ? "" : "; \"blend\" combines two fields");
            } else {
                object->kind = kind;
                continue;
            }
            if (kind != object->kind)
                drop(object, member);
        }
    }
}

static unsigned owners_of_kind(const nb_object *object) {
    const nb_kind *kind = object->kind;
    const nb_node *node = nb_object_member(object, kind->name)->node;
    if (!kind->special || node->type != NB_JSON_STRING || node->refused ||
        !nb_choice_find(nb_key_in(kind->name, kind->owners)->choices, node->string))
        return kind->owners;
    return nb_names_equal(node->string, kind->special) ? kind->special_owner : kind->owners & ~kind->special_owner;
}

static void refuse_unknown(nb_loader *loader, nb_node *node, unsigned owners) {
    node->meant = nb_key_nearest(node->key, owners);
    if (node->meant) {
        nb_refuse_key(loader, node, "unknown key; did you mean \"%s\"?", node->meant);
        return;
    }
    nb_text names = {0};
    for (const nb_key *key = nb_keys; key->name; key++)
        if (nb_key_in(key->name, owners) == key && key->type != NB_VALUE_IGNORED)
            nb_text_printf(&names, "%s%s", names.length ? ", " : "", key->name);
    if (names.failed)
        nb_loader_out_of_memory(loader);
    else
        nb_refuse_key(loader, node, "unknown key; the keys here are %s", names.bytes);
    nb_text_free(&names);
}

static void refuse_misplaced(nb_loader *loader, nb_node *node, unsigned owners) {
    unsigned homes = 0;
    for (const nb_key *key = nb_keys; key->name; key++)
        homes |= strcmp(key->name, node->name) == 0 ? key->owners : 0;
    homes &= homes & NB_IN_VOLUME ? NB_IN_VOLUME : homes & NB_IN_FIELD ? NB_IN_FIELD : NB_IN_ANY;
    const char *here = nb_owners_phrase(owners & ~(unsigned)NB_IN_VOLUME);
    node->meant = nb_key_nearest(node->key, owners);
    if (homes == NB_IN_VOLUME)
        nb_refuse_key(loader, node, "this key belongs at the top level of a preset");
    else if (owners & NB_IN_CHANNELS && homes & NB_IN_FIELD && !(owners & NB_IN_FIELD))
        nb_refuse_key(loader, node, "cannot stand beside \"channels\"; put it in a channel's field");
    else if (node->meant && nb_key_in(node->meant, owners)->required)
        nb_refuse_key(loader, node, "%s does not have this key; did you mean \"%s\"?", here, node->meant);
    else
        nb_refuse_key(loader, node, "%s does not have this key; it belongs to %s", here, nb_owners_phrase(homes));
}

static void match_keys(nb_loader *loader, nb_object *object) {
    for (int layer = 0; layer < object->layer_count; layer++)
        for (nb_node *node = object->layers[layer].node->first; node && !loader->stopped; node = node->next)
            if (!node->name && !node->refused)
                refuse_unknown(loader, node, object->owners | (layer > 0 ? NB_IN_VOLUME : 0));

    const nb_kind *kind = object->kind;
    int kind_age = kind ? nb_object_member(object, kind->name)->age : 0;
    for (size_t i = object->member_count; i-- > 0;) {
        nb_member *member = &object->members[i];
        member->key = nb_key_in(member->node->name, object->owners);
        if (member->key)
            continue;
        /* After --set noise=perlin, the preset's Worley keys are no mistake. */
        bool left_over = kind && kind_age < member->age && nb_key_in(member->node->name, kind->owners);
        if (!left_over && !member->node->refused)
            refuse_misplaced(loader, member->node, object->owners);
        drop(object, member);
    }
}

static void settle_conflicts(nb_loader *loader, nb_object *object) {
    for (const nb_conflict *conflict = nb_conflicts; conflict->name; conflict++) {
        const nb_member *first = nb_object_member(object, conflict->name);
        const nb_member *other = nb_object_member(object, conflict->other);
        if (!first || !other || (conflict->if_list && first->node->type != NB_JSON_LIST))
            continue;
        if (conflict->mutual && other->age < first->age) {
            drop(object, first);
            continue;
        }
        bool apart = first->node->document != other->node->document && !first->node->document->setting;
        if (other->age <= first->age)
            nb_complain(loader, other->node, "cannot stand beside \"%s\"%s%s: %s", conflict->name, apart ? " of " : "",
                        apart ? first->node->document->path : "", conflict->reason);
        drop(object, other);
    }
}

/* A key that was misspelt has had its error. */
static bool was_meant(const nb_object *object, const char *name) {
    for (int layer = 0; layer < object->layer_count; layer++)
        for (const nb_node *node = object->layers[layer].node->first; node; node = node->next)
            if (node->meant && (name ? strcmp(node->meant, name) == 0
                                     : nb_kind_named(node->meant) || strcmp(node->meant, "preset") == 0))
                return true;
    return false;
}

/* The object that removed a key with a null, or else the innermost, which should have had it. */
static const nb_node *lacking(const nb_object *object, const char *name) {
    int layer = 0;
    while (layer < object->layer_count - 1 && !nb_node_child(object->layers[layer].node, name))
        layer++;
    return object->layers[layer].node;
}

static void check_required(nb_loader *loader, const nb_object *object) {
    for (const nb_key *key = nb_keys; key->name; key++)
        if (key->required && key->owners & object->owners && !nb_object_member(object, key->name) &&
            !was_meant(object, key->name))
            nb_complain(loader, lacking(object, key->name), "%s needs \"%s\"", nb_owners_phrase(key->owners),
                        key->name);
}

static void start(nb_object *object, nb_node *node, const nb_trail *trail) {
    *object = (nb_object){.node = node, .layers = {{node, *trail}}, .layer_count = 1};
}

void nb_object_open_field(nb_loader *loader, nb_node *node, const nb_trail *trail, bool top_level, nb_object *object) {
    start(object, node, trail);
    object->partial = !follow_presets(loader, object);
    merge_layers(loader, object, top_level);
    find_kind(loader, object, top_level);
    object->owners = object->kind ? owners_of_kind(object) : NB_IN_FIELD | (top_level ? NB_IN_CHANNELS : 0);
    object->owners |= top_level ? NB_IN_VOLUME : 0;
    match_keys(loader, object);
    settle_conflicts(loader, object);
    if (object->partial)
        return;
    if (object->kind)
        check_required(loader, object);
    else if (!was_meant(object, NULL))
        nb_complain(loader, object->layers[object->layer_count - 1].node,
                    "%s needs one of \"noise\", \"blend\", \"shape\", \"file\"%s", top_level ? "a preset" : "a field",
                    top_level ? ", \"preset\" or \"channels\"" : " or \"preset\"");
}

void nb_object_open(nb_loader *loader, nb_node *node, const nb_trail *trail, unsigned owner, nb_object *object) {
    start(object, node, trail);
    object->owners = owner;
    merge_layers(loader, object, true);
    match_keys(loader, object);
    check_required(loader, object);
}

bool nb_object_read(nb_loader *loader, const nb_object *object, unsigned owners, void *target) {
    bool ok = true;
    for (size_t i = 0; i < object->member_count; i++)
        if (object->members[i].key->owners & owners)
            ok &= nb_read_value(loader, object->members[i].key, object->members[i].node, target);
    return ok;
}
