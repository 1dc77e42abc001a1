#include "preset/settings.h"

#include "preset/document.h"
#include "preset/keys.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 2 * NB_MAX_NESTING + 8 };

/* "channels.1.gain", split. "channels[1].gain" is the same. */
typedef struct {
    const char *steps[MAX_STEPS];
    int count;
} key_path;

static bool split_path(char *text, key_path *path) {
    for (path->count = 0; path->count < MAX_STEPS;) {
        size_t length = strcspn(text, ".[]");
        if (length <= strspn(text, " "))
            return false;
        path->steps[path->count++] = text;
        char *next = text + length + (text[length] == ']'), separator = *next;
        text[length] = 0;
        if (separator != '.' && separator != '[')
            return separator == 0;
        text = next + 1;
    }
    return false;
}

static nb_node *new_node(nb_loader *loader, const nb_document *document, nb_json_type type) {
    nb_node *node = nb_loader_allocate(loader, 1, sizeof *node);
    if (node)
        *node = (nb_node){.type = type, .document = document};
    return node;
}

/* Whether the value is a list that was typed without its brackets, as in scale=1,2,1 and outputs=fog.png. */
static bool lacks_brackets(const nb_key *key, const char *value) {
    nb_value_type type = key ? key->type : NB_VALUE_IGNORED;
    if (*value == '[' || strcmp(value, "null") == 0)
        return false;
    return type == NB_VALUE_OUTPUTS ||
           (strchr(value, ',') && (type == NB_VALUE_PAIR || type == NB_VALUE_RISING || type == NB_VALUE_TRIPLE ||
                                   type == NB_VALUE_SCALE || type == NB_VALUE_SIZE));
}

/* A plain word stays text, which every key takes in place of a number or a boolean. */
static nb_node *parse_value(nb_loader *loader, nb_document *document, const nb_key *key, const char *value) {
    value += strspn(value, " ");
    nb_error error;
    if (lacks_brackets(key, value))
        value = nb_loader_adopt(loader, nb_format_string(&error, "[%s]", value));
    if (!value)
        return NULL;
    if ((*value && strchr("[{\"'", *value)) || strcmp(value, "null") == 0) {
        document->text = value;
        nb_document_parse_text(loader, document);
        return document->root;
    }
    nb_node *node = new_node(loader, document, NB_JSON_STRING);
    if (node)
        node->string = value;
    return node;
}

static nb_node *copy_tree(nb_loader *loader, const nb_node *original) {
    nb_node *copy = nb_loader_allocate(loader, 1, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *original;
    copy->next = NULL;
    nb_node **link = &copy->first;
    for (const nb_node *child = original->first; child; child = child->next, link = &(*link)->next)
        if ((*link = copy_tree(loader, child)) == NULL)
            return NULL;
    return copy;
}

/* What `object` gets for this key through `preset`. A cycle is left for the check to show. */
static const nb_node *find_inherited(nb_loader *loader, const nb_node *object, const char *name) {
    bool top_level = object == loader->documents->root;
    if (top_level ? strcmp(name, "outputs") == 0 : nb_key_in(name, NB_IN_VOLUME) != NULL)
        return NULL;
    for (int level = 0; level < NB_MAX_NESTING; level++) {
        nb_node *preset = nb_node_child(object, "preset");
        const nb_document *included = preset && preset->string ? nb_document_include(loader, preset) : NULL;
        if (!included)
            return NULL;
        object = included->root;
        if (nb_node_child(object, name))
            return nb_node_child(object, name);
    }
    return NULL;
}

/* The link that leads to the child for this step, or that ends an object which lacks it. NULL after an error. */
static nb_node **find_link(nb_loader *loader, nb_node *holder, const key_path *path, int step, nb_node *value) {
    const char *typed = path->steps[step], *holder_name = step > 0 ? path->steps[step - 1] : "";
    nb_node **link = &holder->first;
    if (holder->type == NB_JSON_OBJECT) {
        const nb_key *key = nb_key_find(typed);
        const nb_node *child = key ? nb_node_child(holder, key->name) : NULL;
        while (*link != child && *link)
            link = &(*link)->next;
        return link;
    }
    char *end;
    unsigned long index = strtoul(typed, &end, 10);
    if (holder->type != NB_JSON_LIST) {
        nb_refuse(loader, value, "\"%s\" is %s, which has no \"%s\" in it; set the whole of it", holder_name,
                  nb_describe(holder).text, typed);
        return NULL;
    }
    if (*end != 0 || *typed == '-' || index >= holder->count) {
        nb_refuse(loader, value, "\"%s\" is a list of %zu, numbered from 0, so it has no \"%s\"", holder_name,
                  holder->count, typed);
        return NULL;
    }
    for (; index > 0; index--)
        link = &(*link)->next;
    return link;
}

static void put(nb_node **link, nb_node *node, const nb_node *holder, const char *typed) {
    const nb_key *key = nb_key_find(typed);
    if (holder->type == NB_JSON_OBJECT) {
        node->key = typed;
        node->name = key ? key->name : NULL;
    }
    node->next = *link ? (*link)->next : NULL;
    *link = node;
}

/* What a step that the preset lacks leads into: a copy of what it inherits, since other fields may include the same
 * file, or else a new object. */
static nb_node *make_step(nb_loader *loader, const nb_node *holder, const key_path *path, int step, nb_node *value) {
    const nb_key *key = nb_key_find(path->steps[step]);
    const nb_node *inherited = key ? find_inherited(loader, holder, key->name) : NULL;
    if (inherited && inherited->type != NB_JSON_NULL)
        return copy_tree(loader, inherited);
    if (key && key->type != NB_VALUE_FIELD && key->type != NB_VALUE_WARP && key->type != NB_VALUE_INPUT) {
        nb_refuse(loader, value, "the preset has no \"%s\" to reach into; set the whole of it", key->name);
        return NULL;
    }
    return new_node(loader, value->document, NB_JSON_OBJECT);
}

static void store(nb_loader *loader, nb_node *holder, const key_path *path, nb_node *value) {
    for (int step = 0; step < path->count; step++) {
        nb_node **link = find_link(loader, holder, path, step, value);
        if (!link)
            return;
        bool is_last = step == path->count - 1;
        if (is_last || !*link) {
            nb_node *node = is_last ? value : make_step(loader, holder, path, step, value);
            if (!node)
                return;
            put(link, node, holder, path->steps[step]);
        }
        holder = *link;
    }
}

void nb_apply_setting(nb_loader *loader, const char *setting) {
    nb_document *preset = loader->documents, *document = nb_document_add(loader, preset->path);
    char *text = document ? nb_loader_copy(loader, setting) : NULL;
    if (!text)
        return;
    document->setting = setting;
    char *equals = strchr(text, '=');
    if (equals)
        *equals = 0;
    key_path path;
    if (!equals || !split_path(text, &path)) {
        nb_loader_report(loader, document, (nb_position){0}, "", NB_USAGE,
                         "write KEY=VALUE, as in --set seed=3 or --set base.frequency=8");
        return;
    }
    nb_node *value = parse_value(loader, document, nb_key_find(path.steps[path.count - 1]), equals + 1);
    if (value && preset->root)
        store(loader, preset->root, &path, value);
}
