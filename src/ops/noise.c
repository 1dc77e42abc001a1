/* Fractal noise on a lattice. Its settings are the nb_noise_def that is baked. */
#include "noise/blue.h"
#include "noise/error_bound.h"
#include "noise/grid.h"
#include "ops/operations.h"
#include "ops/points.h"
#include "runtime/lattice.h"

#include <string.h>

/* One more type in the settings. It cannot be sampled at a point, so the runtime does not know it. */
#define BLUE ((nb_noise_type)(NB_NOISE_WHITE + 1))
#define AT(member) offsetof(nb_noise_def, member)

const nb_choice nb_noise_types[] = {
    {"value", NB_NOISE_VALUE, "random greys at the lattice's points, blended: soft and blocky"},
    {"simplex", NB_NOISE_SIMPLEX, "round blobs, with little trace of a grid"},
    {"perlin", NB_NOISE_PERLIN, "random slopes at the lattice's points: the classic cloud"},
    {"worley", NB_NOISE_WORLEY, "the distance to scattered points: cells and bubbles"},
    {"white", NB_NOISE_WHITE, "an independent grey for each voxel: static and grain"},
    {"blue", BLUE, "grain without clumps, in each slice and along z: for dithering and ray-march jitter"},
    {0},
};

static const nb_choice variants[] = {{"worley", NB_IN_WORLEY, NULL},
                                     {"white", NB_IN_DITHER, NULL},
                                     {"blue", NB_IN_DITHER, NULL},
                                     {NULL, NB_IN_LATTICE, NULL}};

static const nb_choice folds[] = {
    {"none", NB_FOLD_NONE, "each octave as it is"},
    {"billow", NB_FOLD_BILLOW, "2 abs(n) - 1: puffs with dark creases"},
    {"ridged", NB_FOLD_RIDGED, "1 - 2 abs(n): sharp bright veins"},
    {0},
};

static const nb_choice features[] = {
    {"f1", NB_WORLEY_F1, "the distance to the nearest point"},
    {"f1-squared", NB_WORLEY_F1_SQUARED, "that distance squared, which rounds off the centres"},
    {"f2", NB_WORLEY_F2, "the distance to the second nearest point"},
    {"f2-f1", NB_WORLEY_F2_F1, "the second less the first: dark walls between cells"},
    {"cell", NB_WORLEY_CELL, "one random grey for each cell"},
    {"edge", NB_WORLEY_EDGE, "the distance to the cell's border: lines of one thickness"},
    {0},
};

static const nb_choice metrics[] = {
    {"euclidean", NB_METRIC_EUCLIDEAN, "the straight line: round cells"},
    {"manhattan", NB_METRIC_MANHATTAN, "the sum of the distances along the axes: diamonds"},
    {"chebyshev", NB_METRIC_CHEBYSHEV, "the largest of the distances along the axes: boxes"},
    {0},
};

static const nb_choice lattices[] = {
    {"cubic", NB_LATTICE_CUBIC, "one point in each cube or square"},
    {"hex", NB_LATTICE_HEX, "a honeycomb at jitter 0; needs the axes xy"},
    {0},
};

static const nb_key keys[] = {
    {"noise", NB_IN_ANY_NOISE, NB_VALUE_CHOICE, AT(type), "Noise", "The kind of random pattern.",
     .choices = nb_noise_types, .is_kind = true, .variants = variants},
    {"frequency", NB_IN_NOISE, NB_VALUE_NUMBER, AT(frequency), "Frequency",
     "How many cells lie across the volume. More gives smaller features.", .fallback = "4", .range = NB_POSITIVE,
     .slider = NB_LOGARITHMIC(1, 64)},
    {"scale", NB_IN_NOISE, NB_VALUE_TRIPLE, AT(scale), "Scale",
     "Stretches the pattern. An axis has frequency / scale cells.", .fallback = "1", .range = NB_POSITIVE,
     .slider = NB_LOGARITHMIC(0.125, 8)},
    {"amplitude", NB_IN_NOISE, NB_VALUE_NUMBER, AT(amplitude), "Amplitude",
     "The contrast. It has no effect under `renormalize`.", .fallback = "1", .range = NB_NOT_NEGATIVE,
     .slider = NB_LINEAR(0, 2)},
    {"octaves", NB_IN_NOISE, NB_VALUE_OCTAVES, 0, "Octaves",
     "How many layers of ever finer detail there are, or a list of them.", .fallback = "1",
     .range = NB_FROM_TO(1, NB_MAX_OCTAVES), .slider = NB_WHOLE_STEPS(1, 8), .inner = NB_IN_OCTAVE},
    {"lacunarity", NB_IN_NOISE, NB_VALUE_NUMBER, AT(lacunarity), "Lacunarity",
     "How much finer each octave is than the one before.", .fallback = "2", .range = NB_POSITIVE,
     .slider = NB_LINEAR(1, 4)},
    {"gain", NB_IN_NOISE, NB_VALUE_NUMBER, AT(gain), "Gain",
     "How strong each octave is beside the one before. More is rougher.", .fallback = "0.5", .range = NB_NOT_NEGATIVE,
     .slider = NB_LINEAR(0, 1)},
    {"fold", NB_IN_NOISE, NB_VALUE_CHOICE, AT(fold), "Fold", "Folds each octave at its middle, for billows or ridges.",
     .fallback = "none", .choices = folds},
    {"even-contrast", NB_IN_NOISE, NB_VALUE_BOOLEAN, AT(even_contrast), "Even contrast",
     "Keeps the contrast even from frame to frame, so that an animation does not pulse.", .fallback = "false"},
    {"feature", NB_IN_WORLEY, NB_VALUE_CHOICE, AT(feature), "Feature", "What the cells show.", .fallback = "f1",
     .choices = features},
    {"jitter", NB_IN_WORLEY, NB_VALUE_NUMBER, AT(jitter), "Jitter", "How irregular the cells are.", .fallback = "1",
     .range = NB_FROM_TO(0, 1)},
    {"metric", NB_IN_WORLEY, NB_VALUE_CHOICE, AT(metric), "Metric",
     "How a distance is measured, which shapes the cells.", .fallback = "euclidean", .choices = metrics},
    {"lattice", NB_IN_WORLEY, NB_VALUE_CHOICE, AT(lattice), "Lattice", "How the cells are laid out.",
     .fallback = "cubic", .choices = lattices},
    {"axes", NB_IN_ANY_NOISE, NB_VALUE_AXES, AT(axes), "Axes",
     "The axes along which it varies. With xy it is the same in every frame.", .fallback = "xyz"},
    {"frequency", NB_IN_OCTAVE, NB_VALUE_NUMBER, offsetof(nb_octave, frequency), "Frequency",
     "How many cells of this octave lie across the volume.", .range = NB_POSITIVE, .slider = NB_LOGARITHMIC(1, 64),
     .required = true},
    {"amplitude", NB_IN_OCTAVE, NB_VALUE_NUMBER, offsetof(nb_octave, amplitude), "Amplitude",
     "How strong this octave is.", .fallback = "1", .range = NB_NOT_NEGATIVE, .slider = NB_LINEAR(0, 2)},
    {0},
};

static bool check_cells(const nb_noise_def *def, nb_problem *problem) {
    for (int i = 0; i < def->octaves; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double cells = nb_noise_octave(def, i).frequency / def->scale[axis];
            if (!def->axes[axis] || cells <= NB_MAX_CELLS)
                continue;
            const char *suspects = i == 0 && !def->listed ? "frequency scale" : "octaves lacunarity frequency scale";
            return NB_PROBLEM(problem, suspects, "octave %d has %s cells along %c, over the limit of 2^24 (%d)", i + 1,
                              nb_decimal_of(cells, 9).text, "xyz"[axis], NB_MAX_CELLS);
        }
    }
    return true;
}

static bool settle(nb_node *node, nb_volume_spec *volume, nb_problem *problem) {
    const nb_noise_def *def = node->settings;
    uint64_t voxels = 1;
    for (int axis = 0; axis < 3; axis++)
        voxels *= def->axes[axis] ? volume->size.side[axis] : 1;
    node->type = def->type == BLUE ? &nb_op_blue : node->type;
    if (def->type == BLUE && voxels > NB_BLUE_MOST_VOXELS)
        return NB_PROBLEM(problem, "noise",
                          "%s voxels of blue noise are over the limit of 2^24, such as 512x512x64; it tiles, so bake a "
                          "smaller volume and repeat it with \"file\"",
                          nb_decimal_of((double)voxels, 15).text);
    if (def->lattice == NB_LATTICE_HEX && !(def->axes[0] && def->axes[1] && !def->axes[2]))
        return NB_PROBLEM(problem, "lattice axes", "the \"hex\" lattice is flat, so it needs \"axes\": \"xy\"");
    if (def->feature == NB_WORLEY_EDGE && def->metric != NB_METRIC_EUCLIDEAN)
        return NB_PROBLEM(problem, "metric feature",
                          "\"edge\" needs the \"euclidean\" metric; \"f2-f1\" draws the borders of the others");
    return def->type >= NB_NOISE_WHITE || check_cells(def, problem);
}

static nb_op *lower(const nb_site *site) {
    nb_noise_def def;
    memcpy(&def, site->node->settings, sizeof def);
    if (site->at[0] && def.type == NB_NOISE_WHITE)
        return nb_sample_grid(site);
    def.seed = nb_seed_at(site);
    memcpy(def.tile, site->domain.tile, sizeof def.tile);
    for (int axis = 0; def.type == NB_NOISE_WHITE && axis < 3; axis++) { /* one octave, with a cell for each voxel */
        def.frequency = def.amplitude = def.octaves = 1;
        def.scale[axis] = 1.0 / nb_volume_sides(site->graph)[axis];
    }
    /* Only the octaves' proportions count then, and a faint noise would lose its last places beside the 0.5. */
    if (nb_field_has(site->field, &nb_op_renormalize)) {
        double largest = 0;
        for (int i = 0; def.listed && i < def.octaves; i++)
            largest = NB_MAX(largest, def.list[i].amplitude);
        for (int i = 0; largest > 0 && i < def.octaves; i++)
            def.list[i].amplitude /= largest;
        def.amplitude = 1;
    }
    nb_op *at[NB_MAX_INPUTS] = {0};
    for (int axis = 0; axis < 3; axis++)
        at[axis] = def.axes[axis] ? site->at[axis] : NULL;
    nb_op *op = nb_add_op(site, &nb_op_noise, &def, sizeof def, at);
    op->axes = site->at[0] ? op->axes | NB_ALONG_XY : nb_axes_of(def.axes);
    return nb_bounded(op, -FLT_MAX, FLT_MAX);
}

static bool is_at_points(const nb_op *op) {
    return op->inputs[0] || op->inputs[1] || op->inputs[2];
}

/* Whether the points stand in straight columns, with their z rising evenly. If so, it cuts the lattices to that z. */
static bool fit_to_columns(const nb_op *op, nb_noise *noise) {
    double slope = 1, start = 0;
    for (int axis = 0; axis < 2; axis++)
        if (op->inputs[axis] && op->inputs[axis]->axes & NB_ALONG_Z)
            return false;
    if (op->inputs[2] &&
        !(nb_is_linear_in_z(op->inputs[2], &slope, &start) && slope > 0 && slope <= 4 && start >= 0 && start <= 4))
        return false;
    for (nb_lattice *lattice = noise->lattices; lattice < noise->lattices + noise->octaves; lattice++) {
        lattice->offset[2] += lattice->boxes[2] * start;
        lattice->boxes[2] *= slope;
        lattice->cells[2] *= slope;
    }
    return true;
}

/* A grid spans its lattice once, so the lattice is cut to the domain. */
static nb_noise noise_of_domain(const nb_op *op) {
    nb_noise noise = nb_noise_make(op->settings);
    for (nb_lattice *lattice = noise.lattices; lattice < noise.lattices + noise.octaves; lattice++) {
        for (int axis = 0; axis < 3; axis++) {
            double side = nb_volume_sides(op->graph)[axis], origin = op->origin[axis];
            if (noise.type == NB_NOISE_WHITE) /* each voxel stays in the middle of a cell */
                origin = (double)nb_floor(origin + 0.5);
            lattice->offset[axis] += lattice->boxes[axis] * (origin / side);
            lattice->boxes[axis] *= op->size.side[axis] / side;
        }
    }
    return noise;
}

static nb_op_cost cost(const nb_op *op) {
    nb_noise noise = nb_noise_make(op->settings);
    if (is_at_points(op) && !fit_to_columns(op, &noise))
        return (nb_op_cost){.work = nb_points_work(&noise), .memory = nb_grid_memory(&noise, NULL)};
    return (nb_op_cost){.work = nb_grid_work(&noise, op->size.side), .memory = nb_grid_memory(&noise, op->size.side)};
}

static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    (void)reduction;
    nb_noise noise = is_at_points(op) ? nb_noise_make(op->settings) : noise_of_domain(op);
    bool has_columns = !is_at_points(op) || fit_to_columns(op, &noise);
    return (op->state = nb_grid_create(&noise, has_columns ? op->size.side : NULL, op->graph->host, error)) != NULL;
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    if (is_at_points(op))
        nb_grid_fill_at(op->state, &work->brick, inputs, values);
    else
        nb_grid_fill(op->state, &work->brick, values);
}

/* Gives its error bound. The last block along an axis may reach past the domain. */
static double noise_of_blocks(const nb_op *op, const uint32_t step[3], nb_noise *noise) {
    *noise = noise_of_domain(op);
    double reach[3];
    for (int axis = 0; axis < 3; axis++) {
        reach[axis] = (step[axis] - 1) / 2.0 / nb_volume_sides(op->graph)[axis];
        for (int i = 0; i < noise->octaves; i++)
            noise->lattices[i].boxes[axis] *=
                (double)nb_round_up(op->size.side[axis], step[axis]) / op->size.side[axis];
    }
    return nb_coarsen_noise(noise, reach);
}

static double error_bound(const nb_op *op, const nb_blocks *blocks) {
    nb_noise noise;
    return is_at_points(op) ? HUGE_VAL : noise_of_blocks(op, blocks->step, &noise);
}

static bool coarsen(nb_op *copy, const nb_op *op, const nb_blocks *blocks, nb_error *error) {
    nb_noise noise;
    noise_of_blocks(op, blocks->step, &noise);
    return (copy->state = nb_grid_create(&noise, copy->size.side, op->graph->host, error)) != NULL;
}

bool nb_recipe_each_noise(const nb_recipe *recipe, nb_noise_visitor *visit, void *context) {
    nb_graph graph;
    nb_error error;
    bool lowered = nb_lower(&graph, recipe, NULL, NULL, &error);
    for (const nb_instance *instance = graph.instances; lowered && instance; instance = instance->next) {
        if (instance->is_first_of_node && instance->site.node->type == &nb_op_noise &&
            instance->op->type == &nb_op_noise) {
            nb_noise noise = nb_noise_make(instance->op->settings);
            visit(context, instance->site.field, &noise);
        }
    }
    nb_arena_free(&graph.memory);
    return lowered;
}

static void check_aliasing(const nb_op *op, nb_place place, nb_diagnostics *list) {
    const nb_noise_def *def = op->settings;
    const uint32_t *side = nb_volume_sides(op->graph);
    double total = 0, too_fine = 0;
    int count = 0;
    for (int i = 0; i < def->octaves; i++) {
        nb_octave octave = nb_noise_octave(def, i);
        bool fine = false;
        for (int axis = 0; axis < 3; axis++)
            fine |= def->axes[axis] && side[axis] > 1 && 2 * octave.frequency / def->scale[axis] > side[axis];
        total += octave.amplitude;
        too_fine += fine ? octave.amplitude : 0;
        count += fine;
    }
    const char *lower = def->listed        ? "those octaves' \"frequency\" or \"amplitude\""
                        : def->octaves > 1 ? "\"frequency\", \"octaves\" or \"gain\""
                                           : "\"frequency\"";
    if (too_fine > 0.1 * total)
        nb_warn(list, place, NB_WARN_ALIASING,
                "%d %s under 2 voxels per cell and %.0f%% of the amplitude; raise \"size\", or lower %s", count,
                count == 1 ? "octave has" : "octaves have", 100 * too_fine / total, lower);
}

/* An axis of one voxel shows no spacing and no aliasing. */
static void check_settings(const nb_instance *instance, nb_diagnostics *list) {
    const nb_noise_def *def = instance->op->settings;
    if (instance->op->type != &nb_op_noise || def->type == NB_NOISE_WHITE)
        return;
    if (!instance->site.at[0]) /* points may lie any distance apart */
        check_aliasing(instance->op, instance->site.field->place, list);
    nb_noise noise = nb_noise_make(def);
    for (int axis = 0; axis < 3; axis++) {
        double asked = nb_noise_octave(def, 0).frequency / def->scale[axis], used = noise.lattices[0].cells[axis];
        if (def->axes[axis] && instance->op->size.side[axis] > 1 && fabs(used - asked) > 0.35 * asked) {
            nb_warn(list, instance->site.field->place, NB_WARN_SNAPPED,
                    "tiling made %s cells along %c into %s; raise \"frequency\", lower \"scale\", or take %c out of "
                    "\"tile\"",
                    nb_decimal_of(asked, 3).text, "xyz"[axis], nb_decimal_of(used, 3).text, "xyz"[axis]);
            return;
        }
    }
}

static const char *flat_advice(const nb_op *op, bool is_constant) {
    const nb_noise_def *def = op->settings;
    return !is_constant                               ? "raise \"amplitude\" or \"frequency\""
           : def->type == NB_NOISE_WHITE              ? NULL
           : nb_noise_octave(def, 0).amplitude < 1e-6 ? "the noise came out constant; raise \"amplitude\""
                                                      : "the noise came out constant; raise \"frequency\"";
}

const nb_op_type nb_op_noise = {"noise",
                                NB_POINTWISE,
                                keys,
                                sizeof(nb_noise_def),
                                .settle = settle,
                                .lower = lower,
                                .cost = cost,
                                .prepare = prepare,
                                .fill = fill,
                                .error_bound = error_bound,
                                .coarsen = coarsen,
                                .is_noise = true,
                                .check_settings = check_settings,
                                .seam_cause = nb_seam_of_noise,
                                .flat_advice = flat_advice,
                                .clipping_advice = "set \"renormalize\": true, or lower \"amplitude\""};
