/* What every step of reading a preset shares: its memory, the origin of each JSON value, and the list of errors. */
#ifndef NB_PRESET_LOADER_H
#define NB_PRESET_LOADER_H

#include "graph/recipe.h"
#include "preset/reader.h"

#include <cJSON.h>

enum {
    NB_PRESET_VERSION = 1,
    NB_MAX_NESTING = 32,
    NB_MAX_BRACKETS = 2 * NB_MAX_NESTING + 8, /* a field under `warp` is two brackets deep */
    NB_MAX_FIELDS = 1024,
    NB_MAX_NAMED_FIELDS = 256, /* in one file, as is the next */
    NB_MAX_PARAMS = 64,
    NB_MAX_LEVELS_OF_USE = 100, /* of fields inside each other, counted through `use` */
    NB_MAX_STEPS = 256,         /* in one list */
    NB_MAX_OUTPUTS = 256,
    NB_MAX_STRING_BYTES = 4096,
    NB_MAX_ERRORS = 100,
    /* Over a preset and all that it includes. No preset within the other limits needs as much. */
    NB_MAX_TOTAL_BYTES = 16 << 20,
    NB_MAX_TOTAL_VALUES = 1 << 18,
};

typedef struct {
    int line, column;
} nb_position;

typedef struct nb_setting nb_setting;
typedef struct nb_scope nb_scope;

/* A file, or the value of one --set. */
typedef struct nb_document {
    const char *path;     /* for a setting, that of the preset which it changes */
    const char *setting;  /* "KEY=VALUE", or NULL for a file */
    const char *identity; /* the same for all spellings of a file's path */
    const char *text;
    const cJSON *parsed; /* as it was typed */
    const cJSON *root;   /* the same with the settings applied; NULL if the document could not be read */
    struct nb_document *next;
} nb_document;

/* Where a JSON value was written, and what is known about it. Copies of a value share their origin. */
typedef struct nb_origin {
    const nb_document *document;
    nb_position key_at, value_at;
    struct nb_origin *parent;
    const char *key; /* as typed; NULL in a list */
    int index;       /* in a list */

    const char *name;               /* the key as the table spells it; NULL if it is unknown */
    const char *meant;              /* what was suggested for an unknown key */
    const char *label;              /* the text of its `name` */
    const char *formula;            /* that has come to this number */
    const char *comment;            /* the text of an object's `comment` */
    const nb_document *included;    /* the file that a `preset` key names, once it has been tried */
    const nb_setting *passed_on;    /* see settings.h */
    const struct nb_origin *source; /* of the param's value that has replaced a "$name" here */
    bool is_setting;                /* a setting has put it under its key */
    bool has_brackets;              /* as it was typed */
    bool is_beside_preset;
    bool is_checked; /* the names in it, or its own name */
    bool refused;    /* an error about it has been reported, and no second one will be */
} nb_origin;

static inline bool nb_is_from_setting(const nb_origin *origin) {
    return origin->is_setting || origin->document->setting;
}

typedef struct {
    const nb_preset_reader *reader;
    nb_arena *memory;
    nb_diagnostics *diagnostics;
    nb_arena trees;         /* the documents as they were parsed, which the preset does not keep */
    nb_document *documents; /* the preset itself first */
    nb_text origins;        /* an array of pointers; each cJSON item has its index in `valueint` */
    nb_recipe *recipe;
    nb_input *inputs; /* the recipe's */
    size_t input_room;
    nb_scope *scopes; /* the newest first */
    uint64_t bytes_read, field_count, copy_count;
    bool skips_files; /* the field in hand is not baked, so the files that it names are not needed */
    bool has_all_files;
    bool stopped; /* by a limit or a lack of memory: nothing more is reported, and loops end */
    char empty[1];
} nb_loader;

/* These give memory that lasts as long as the preset. If there is none, the loader stops: the first gives NULL, and the
 * others "". nb_loader_keep() frees `text`. */
void *nb_loader_allocate(nb_loader *loader, size_t count, size_t size);
char *nb_loader_format(nb_loader *loader, const char *format, ...) NB_PRINTF(2, 3);
char *nb_loader_keep(nb_loader *loader, nb_text *text);
void nb_loader_out_of_memory(nb_loader *loader);

/* Adds a copy of `origin`, whose index is then the last. NULL if memory ran out. */
nb_origin *nb_origin_add(nb_loader *loader, nb_origin origin);

static inline int nb_origin_count(const nb_loader *loader) {
    return (int)(loader->origins.length / sizeof(nb_origin *));
}

static inline nb_origin *nb_origin_of(const nb_loader *loader, const cJSON *json) {
    return ((nb_origin **)(void *)loader->origins.bytes)[json->valueint];
}

/* The first member whose key the table spells like this, or NULL. */
const cJSON *nb_json_member(const nb_loader *loader, const cJSON *object, const char *name);
/* The same for a name that the user chose. `object` may be any value, or NULL. */
const cJSON *nb_json_named(const cJSON *object, const char *name);

/* A copy shares the original's children, and its origin unless it is given another. NULL for NULL, and once the loader
 * has stopped. */
cJSON *nb_json_copy(nb_loader *loader, const cJSON *json);
cJSON *nb_json_make(nb_loader *loader, const cJSON *json, nb_origin origin);
/* Counts towards the limit on copies, which keeps a small preset from asking for endless work. */
bool nb_loader_count_copy(nb_loader *loader, const cJSON *json);

/* The place of a value's key. It lasts as long as the preset. */
nb_place nb_json_place(nb_loader *loader, const cJSON *json);

/* Reports an error under the key path of `origin`. */
void nb_loader_report(nb_loader *loader, const nb_origin *origin, nb_position at, nb_status status,
                      const char *message);
/* Puts the errors in reading order, and says so if there were too many to list. */
void nb_loader_finish(nb_loader *loader);

/* Reports an error unless the value is refused already, and is false. The first two point at the value and at its key,
 * and refuse it. The third is for what an object lacks, or for a value that is wrong only beside others. */
typedef enum { NB_BLAME_VALUE, NB_BLAME_KEY, NB_BLAME_CONTEXT } nb_blamed;
bool nb_blame(nb_loader *loader, const cJSON *json, nb_blamed part, nb_status status, const char *message);
#define nb_refuse(in, json, ...) nb_blame(in, json, NB_BLAME_VALUE, NB_INVALID, nb_loader_format(in, __VA_ARGS__))
#define nb_refuse_key(in, json, ...) nb_blame(in, json, NB_BLAME_KEY, NB_INVALID, nb_loader_format(in, __VA_ARGS__))
#define nb_complain(in, json, ...) nb_blame(in, json, NB_BLAME_CONTEXT, NB_INVALID, nb_loader_format(in, __VA_ARGS__))

/* Users' text, cut short to fit a message. */
typedef struct {
    char text[80];
} nb_excerpt;

nb_excerpt nb_excerpt_of(const char *text, size_t length);
/* Such as `3.5`, `"fog"` or `a list of 2`. */
const char *nb_describe(nb_loader *loader, const cJSON *json);

#endif
