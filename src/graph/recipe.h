/* What to bake: checked fields, each a chain of nodes, as a preset writes them. Plain data, made by the preset reader
 * or by `combine`, and never changed by baking. The maker owns all that it points to. */
#ifndef NB_GRAPH_RECIPE_H
#define NB_GRAPH_RECIPE_H

#include "base/diagnostics.h"
#include "volume/volume.h"

enum { NB_MAX_INPUTS = 4 };

typedef struct nb_op_type nb_op_type;
typedef struct nb_field nb_field;

/* A field that a node reads. */
typedef struct {
    const nb_field *field; /* NULL if there is none */
    const char *key;       /* its part of a key path, such as "warp.by" */
    uint32_t seed;         /* if not 0, it stands under a parent with this seed */
} nb_operand;

/* One operation of a field, with the values of its keys. */
typedef struct nb_node {
    const nb_op_type *type;
    const void *settings;
    const struct nb_node *input; /* the field so far; NULL for its source */
    nb_operand operands[NB_MAX_INPUTS];
} nb_node;

/* A named field, for baking it alone. */
typedef struct nb_field_name {
    const char *key; /* such as "fields.wisps" */
    const nb_field *field;
    const struct nb_field_name *next;
} nb_field_name;

/* A step is a field too. It has the seed and the tiling of the object that lists it, and the last stands for them all.
 */
struct nb_field {
    nb_place place;
    const nb_node *source, *last;
    uint32_t seed;
    bool has_tile, tile[3]; /* without its own, a field tiles as its parent does */
    bool is_unclamped;
    bool is_part; /* of another field, and nothing that a preset's author would count or name */

    const nb_field *before;   /* the picture so far, if it has one of its own */
    const char *step_keys[2]; /* such as "steps.2" and "steps.glow" */
    bool is_enabled;
    const nb_field_name *names; /* of the files whose top level it is */
};

/* A volume that `file` fields read. */
typedef struct {
    const char *path; /* as the process can open it */
    nb_input_hint hint;
    nb_place place; /* of the first field that names it */
} nb_input;

typedef struct {
    nb_volume_spec info;
    bool is_combine;      /* no preset stands behind it, so a warning cannot advise a key */
    const nb_field *root; /* its source may make several channels */
    const nb_input *inputs;
    size_t input_count;
} nb_recipe;

#endif
