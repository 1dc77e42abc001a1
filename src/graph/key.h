/* A key of the preset language. Each is declared once, beside the code that takes its value. The reader, its hints and
 * --set work from these rows, and `make schema` prints them for the schema, the editor, the manual and the tests. */
#ifndef NB_GRAPH_KEY_H
#define NB_GRAPH_KEY_H

#include "base/choice.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The sorts of object that a key can stand in. preset/keys.c names them. */
enum {
    NB_IN_LATTICE = 1 << 0, /* value, simplex and Perlin noise */
    NB_IN_WORLEY = 1 << 1,
    NB_IN_DITHER = 1 << 2, /* white and blue noise */
    NB_IN_BLEND = 1 << 3,
    NB_IN_SOLID = 1 << 4, /* a sphere or a box */
    NB_IN_RAMP = 1 << 5,
    NB_IN_FILE = 1 << 6,
    NB_IN_USE = 1 << 7,
    NB_IN_CHANNELS = 1 << 8, /* a preset that has `channels` */
    NB_IN_VOLUME = 1 << 9,   /* the top level */
    NB_IN_STEP = 1 << 10,    /* one that only adjusts */
    NB_IN_LAYER = 1 << 11,   /* a step that blends */
    NB_IN_WARP = 1 << 12,
    NB_IN_WAVE = 1 << 13,
    NB_IN_OCTAVE = 1 << 14,
    NB_IN_INPUT = 1 << 15,
    NB_IN_OUTPUT = 1 << 16,
    NB_IN_PARAM = 1 << 17,
    NB_IN_FORMULA = 1 << 18,
    NB_IN_SCATTER = 1 << 19,
    NB_IN_DISTANCE = 1 << 20,

    NB_IN_NOISE = NB_IN_LATTICE | NB_IN_WORLEY,
    NB_IN_ANY_NOISE = NB_IN_NOISE | NB_IN_DITHER,
    NB_IN_SHAPE = NB_IN_SOLID | NB_IN_RAMP,
    NB_IN_FIELD = NB_IN_ANY_NOISE | NB_IN_BLEND | NB_IN_SHAPE | NB_IN_FILE | NB_IN_USE | NB_IN_FORMULA,
    NB_IN_ANY_STEP = NB_IN_STEP | NB_IN_LAYER,
    NB_ADJUSTS = NB_IN_FIELD | NB_IN_ANY_STEP,
    NB_IN_ANY = (1 << 30) - 1,
};

enum { NB_MAX_CURVE_POINTS = 64, NB_MAX_STOPS = 1024 };

typedef struct {
    uint64_t count;
    double points[NB_MAX_CURVE_POINTS][2]; /* [in, out], by rising `in` */
} nb_curve;

typedef struct {
    uint64_t count;
    struct nb_color_stop {
        double position; /* rising; two at one position make a step */
        uint8_t rgba[4];
    } stops[NB_MAX_STOPS];
} nb_color_stops;

/* Down to COLORS, a value is stored at the key's `offset`, as the C type shown. The code that builds their owner reads
 * the others. The `offset` of a field, or of the first in a list, is its number among the operands. */
// clang-format off
#define NB_VALUE_TYPES(X) \
    X(NUMBER) /* double */ X(WHOLE) /* uint32_t */ X(BOOLEAN) /* bool */ X(CHOICE) /* an enum */ \
    X(FORMAT) /* nb_voxel_format */ X(OUTPUT_FORMAT) /* nb_output_options */ \
    X(PAIR) X(SPAN) /* double[2] */ X(TRIPLE) /* double[3] */ X(SCALE) /* nb_scale */ X(GRID) /* uint32_t[2] */ X(SIZE) /* nb_extent */ \
    X(AXES) X(AXIS) X(TILE) /* bool[3] */ X(CURVE) /* nb_curve */ X(COLORS) /* nb_color_stops */ \
    X(FIELD) X(FIELD_LIST) X(OBJECT) X(OCTAVES) X(STEPS) X(FIELD_NAME) X(FORMULA) X(INPUT_PATH) X(OUTPUT_PATH) X(OUTPUTS) \
    X(TEXT) X(VERSION) X(PARAMS) X(PARAM) X(FIELDS) X(SET) X(IGNORED)
#define NB_POSITIVE {0, INFINITY, true}
#define NB_NOT_NEGATIVE {0, INFINITY, false}
#define NB_FROM_TO(least, most) {least, most, false}
#define NB_LINEAR(least, most) {least, most, false, false}
#define NB_LOGARITHMIC(least, most) {least, most, true, false}
#define NB_WHOLE_STEPS(least, most) {least, most, false, true}
// clang-format on
#define NB_AS_VALUE_TYPE(name) NB_VALUE_##name,
typedef enum { NB_VALUE_TYPES(NB_AS_VALUE_TYPE) } nb_value_type;

/* A name may have a row for each sort of object. A row without a name ends a table. */
typedef struct {
    const char *name;
    unsigned owners;
    nb_value_type type;
    size_t offset;
    const char *label, *help; /* for an artist: a word or two, and one line */
    const char *fallback;     /* the default, as --set would take it; NULL if there is no single one */
    const char *example;      /* as JSON: a value with a visible effect, on which the editor starts a new control */
    struct {
        double least, most;
        bool above; /* `least` itself is outside */
    } range;        /* of each number in the value; {0} for any */
    struct {
        double least, most;
        bool is_logarithmic, is_whole;
    } slider;
    const nb_choice *choices;
    const char *items; /* their names in a short list, such as "low, high" */
    int least_items, most_items;
    bool takes_one;    /* a field may stand in place of the list, or a number in place of an object with only that */
    bool is_unclamped; /* its numbers and formulas may lie outside 0 to 1 */
    bool required;
    bool is_kind;      /* it says what a field is */
    unsigned inner;    /* the sort of the objects in its value */
    const char *needs; /* what must stand beside it, such as "vector=normal"; a "|" parts alternatives */

    /* Where a kind's choices differ in the other keys that they take: their owners, and in the last row that of all
     * others. */
    const nb_choice *variants;
    uint32_t seed;   /* if not 0, three copies of the field stand under this seed and the next two */
    unsigned option; /* an output's nb_option */
} nb_key;

#endif
