/* What to bake: checked fields, which share those that `use` names. Plain data, made by the preset reader or by
 * `combine`, and never changed by baking. The maker owns all that it points to. docs/preset-keys.md says what each
 * key means. */
#ifndef NB_GRAPH_RECIPE_H
#define NB_GRAPH_RECIPE_H

#include "base/diagnostics.h"
#include "runtime/noisebake.h"
#include "volume/resample.h"

typedef enum {
    NB_FIELD_CONSTANT,
    NB_FIELD_NOISE,
    NB_FIELD_BLEND,
    NB_FIELD_SHAPE,
    NB_FIELD_FILE,
    NB_FIELD_USE
} nb_field_kind;

typedef enum {
    NB_BLEND_NORMAL,
    NB_BLEND_MULTIPLY,
    NB_BLEND_SCREEN,
    NB_BLEND_OVERLAY,
    NB_BLEND_ADD,
    NB_BLEND_SUBTRACT,
    NB_BLEND_DARKEN,
    NB_BLEND_LIGHTEN,
    NB_BLEND_DIFFERENCE,
    NB_BLEND_DIVIDE,
} nb_blend_mode;

typedef enum { NB_SHAPE_SPHERE, NB_SHAPE_BOX, NB_SHAPE_RAMP } nb_shape_kind;
typedef enum { NB_VECTOR_NONE, NB_VECTOR_GRADIENT, NB_VECTOR_CURL, NB_VECTOR_NORMAL } nb_vector_kind;
typedef enum { NB_GREEN_UP, NB_GREEN_DOWN } nb_green;
typedef enum { NB_WAVE_NONE, NB_WAVE_SINE, NB_WAVE_TRIANGLE, NB_WAVE_SAW, NB_WAVE_SQUARE } nb_wave_form;

/* One more type in a field's nb_noise_def. It cannot be sampled at a point, so the runtime does not know it. */
#define NB_NOISE_BLUE ((nb_noise_type)(NB_NOISE_WHITE + 1))

extern const nb_choice nb_worley_metrics[], nb_worley_lattices[];
extern const nb_choice nb_noise_types[], nb_noise_folds[], nb_worley_features[], nb_blend_modes[], nb_shape_kinds[],
    nb_vector_kinds[], nb_greens[], nb_wave_forms[];

typedef struct nb_field nb_field;

typedef struct {
    nb_blend_mode mode;
    const nb_field *base, *top;
    const nb_field *opacity; /* NULL for the mode's own: 0.5 for normal, 1 for the others */
} nb_blend_def;

typedef struct {
    nb_shape_kind kind;
    double center[3], radius[3];
    bool axes[3]; /* at least one; exactly one for a ramp */
} nb_shape_def;

typedef struct {
    size_t input; /* in nb_recipe.inputs */
    int channel;  /* 0 to 3. Baking refuses one that the file lacks. */
    nb_scale scale;
} nb_file_def;

enum { NB_MAX_CURVE_POINTS = 64, NB_MAX_WAVES = 4096, NB_MAX_MOVE = 64 /* in widths */ };

typedef struct {
    const double (*points)[2]; /* [in, out], by rising `in` */
    size_t count;              /* 0 for no curve, or else 2 or more */
} nb_curve_def;

typedef struct {
    nb_wave_form form;
    double count, cycles;
} nb_wave_def;

typedef struct {
    const nb_field *field;
    bool is_plain; /* it has no adjustment but `seed` and `tile`, so the values pass as they are, without the clamp */
} nb_use_def;

struct nb_field {
    nb_field_kind kind;
    nb_place place;
    union {
        double constant;
        nb_noise_def noise; /* baking sets its `seed` and `tile` */
        nb_blend_def blend;
        nb_shape_def shape;
        nb_file_def file;
        nb_use_def use;
    };

    bool has_tile, tile[3]; /* without its own, a field tiles as its parent does */
    bool is_unclamped;      /* for `combine` of signed layers: neither its values nor a blend's layers are clamped */

    /* graph/operations.h has the order in which these apply. */
    uint32_t seed;
    double offset[3], scroll[3]; /* in widths; scroll[2] is 0 */
    const nb_field *warp_by;     /* NULL for no warp */
    double warp_amount[3];
    bool polar, renormalize, equalize, invert;
    double levels[2];
    const nb_field *level_fields[2]; /* each takes the place of its number, unless it is NULL */
    double power;
    nb_curve_def curve;
    nb_wave_def wave;
    double range[2];
};

/* A field of this kind with every default, and no children yet. */
nb_field nb_field_defaults(nb_field_kind kind);

/* A volume that `file` fields read. */
typedef struct {
    const char *path; /* as the process can open it */
    nb_input_hint hint;
    nb_place place; /* of the first field that names it */
} nb_input;

typedef struct {
    double position;
    uint8_t rgba[4];
} nb_color_stop;

typedef struct {
    const char *path; /* such as "fields.wisps" */
    const nb_field *field;
} nb_field_name;

typedef struct {
    /* Of the result: 4 channels with `colors`, 3 with `vector`, else `field_count`. */
    nb_volume_spec info;
    bool is_combine; /* no preset stands behind it, so a warning cannot advise a key */

    const nb_field *fields[NB_MAX_CHANNELS];
    int field_count; /* 1 with `colors` or `vector` */
    uint32_t seed;   /* the one beside `channels`, a parent to each */

    const nb_color_stop *stops; /* by rising position; two at one position make a step */
    size_t stop_count;
    nb_vector_kind vector;
    double strength; /* of a normal map */
    nb_green green;

    const nb_input *inputs;
    size_t input_count;

    const nb_field_name *names; /* for baking one field alone */
    size_t name_count;
} nb_recipe;

#endif
