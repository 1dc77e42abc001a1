/* Turns values into waves that travel with time: the phase is count * v - cycles * t. */
#include "ops/operations.h"
#include "runtime/lattice.h"

enum { MOST_WAVES = 4096 };

typedef struct {
    nb_wave_form form;
    double count, cycles;
} settings;

static const nb_choice forms[] = {
    {"sine", NB_WAVE_SINE, "rises and falls smoothly"},
    {"triangle", NB_WAVE_TRIANGLE, "rises and falls in straight lines"},
    {"saw", NB_WAVE_SAW, "rises, and drops at once"},
    {"square", NB_WAVE_SQUARE, "0 for the first half, and 1 for the second"},
    {0},
};

static const nb_key keys[] = {
    {"wave", NB_ADJUSTS, NB_VALUE_OBJECT, 0, "Wave", "Turns the greys into bands, which can travel with time.",
     .example = "{\"form\": \"sine\", \"count\": 4, \"cycles\": 1}", .inner = NB_IN_WAVE},
    {"form", NB_IN_WAVE, NB_VALUE_CHOICE, offsetof(settings, form), "Form", "The shape of one band.",
     .fallback = "sine", .choices = forms},
    {"count", NB_IN_WAVE, NB_VALUE_NUMBER, offsetof(settings, count), "Count",
     "How many bands lie between black and white.", .fallback = "1", .range = NB_FROM_TO(-MOST_WAVES, MOST_WAVES),
     .slider = NB_LINEAR(0, 16)},
    {"cycles", NB_IN_WAVE, NB_VALUE_NUMBER, offsetof(settings, cycles), "Cycles",
     "How many bands pass in one loop, towards white. A whole number loops.", .fallback = "0",
     .range = NB_FROM_TO(-MOST_WAVES, MOST_WAVES), .slider = NB_WHOLE_STEPS(-8, 8)},
    {0},
};

static nb_op *lower(const nb_site *site) {
    nb_op *op = NB_ADD_NODE(site, nb_lower_input(site));
    op->axes |= ((const settings *)site->node->settings)->cycles != 0 ? NB_ALONG_XYZ : 0;
    op->has_minus_zero = true;
    return op;
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    const settings *wave = op->settings;
    for (uint32_t z = 0; z < work->brick.depth; z++) {
        double phase = -wave->cycles * nb_slice_time(op, work->brick.z + z);
        size_t at = (size_t)z * NB_BRICK_WIDTH;
        work->rows->wave(wave->form, inputs[0] + at, (float)wave->count, (float)(phase - (double)nb_floor(phase)),
                         values + at);
    }
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    double cycles = ((const settings *)instance->site.node->settings)->cycles;
    return axis == 2 && cycles != (double)nb_floor(cycles) ? "only a whole number of \"cycles\" comes back to the start"
                                                           : NULL;
}

const nb_op_type nb_op_wave = {"wave",         NB_POINTWISE, keys,         sizeof(settings),
                               .lower = lower, .work = 0.3,  .fill = fill, .seam_cause = seam_cause};
