/* Wraps each slice round its centre. The field's x becomes the angle, clockwise from the top, and its y the distance: 0
 * at the centre, and 1 at half a width and beyond. A voxel samples the same place in every slice. */
#include "ops/operations.h"

static const nb_key keys[] = {
    {"polar", NB_ADJUSTS, NB_VALUE_BOOLEAN, 0, "Polar",
     "Wraps the picture round its centre: x becomes the angle, and y the distance.", .fallback = "false"},
    {0},
};

static nb_op *lower_at_points(const nb_site *site) {
    nb_points points = nb_points_of(site);
    nb_term right = NB_MATH(site, SUBTRACT, points.along[0], NB_NUMBER(0.5));
    nb_term up = NB_MATH(site, SUBTRACT, NB_NUMBER(0.5), points.along[1]);
    points.along[0] = NB_MATH(site, FRACT, NB_MATH(site, DIVIDE, NB_MATH(site, ATAN, right, up), NB_NUMBER(NB_TURN)));
    nb_term distance = NB_MATH(site, MULTIPLY, NB_MATH(site, LENGTH, right, up), NB_NUMBER(2));
    points.along[1] = NB_MATH(site, MIN, distance, NB_NUMBER(1 - 0.5 / nb_volume_sides(site->graph)[1]));
    return nb_lower_input_at(site, &points);
}

static nb_op *lower(const nb_site *site) {
    if (site->at[0])
        return lower_at_points(site);
    nb_site flat = *site;
    flat.domain.size = site->graph->recipe->info.size;
    flat.domain.origin[0] = flat.domain.origin[1] = 0;
    nb_op *input = nb_lower_input(&flat), *op = NB_ADD_NODE(site, input);
    op->hides_border[0] = op->hides_border[1] = true;
    return nb_bounded(op, input->bounds[0], input->bounds[1]);
}

/* The angle of (right, up) in turns, without libm. Two halvings leave a tangent under 0.2, where the series is short.
 */
static double turns_from_top(double right, double up) {
    double x = fabs(right), y = fabs(up), tangent = x + y > 0 ? NB_MIN(x, y) / NB_MAX(x, y) : 0;
    for (int halving = 0; halving < 2; halving++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double q = tangent * tangent, series = 1 - q * (1.0 / 3 - q * (1.0 / 5 - q * (1.0 / 7 - q * (1.0 / 9 - q / 11))));
    double turns = tangent * series * 0.63661977236758134; /* 4 / (2 pi) */
    turns = x > y ? 0.25 - turns : turns;
    turns = up < 0 ? 0.5 - turns : turns;
    return right < 0 ? 1 - turns : turns;
}

/* Finds the two voxels around a texture coordinate from 0 to 1, and returns the share of the second. */
static float locate(double coordinate, uint32_t side, bool wraps, uint32_t index[2]) {
    double position = coordinate * side + 0.5; /* counted from the voxel before the first */
    uint32_t above = (uint32_t)position;
    index[0] = above > 0 ? above - 1 : wraps ? side - 1 : 0;
    index[1] = above < side ? above : wraps ? 0 : side - 1;
    return (float)(position - above);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)inputs;
    const uint32_t *side = nb_volume_sides(op->graph);
    uint32_t xs[NB_BRICK_WIDTH], ys[NB_BRICK_WIDTH], corners[4][NB_BRICK_WIDTH];
    float shares[2][NB_BRICK_WIDTH], samples[4][NB_BRICK_WIDTH];
    nb_brick_lanes(&work->brick, op->size.side[0], xs, ys);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++) {
        double right = (xs[lane] + op->origin[0] + 0.5) / side[0] - 0.5,
               up = 0.5 - (ys[lane] + op->origin[1] + 0.5) / side[1];
        double distance = 2 * sqrt(right * right + up * up);
        uint32_t x[2], y[2];
        shares[0][lane] = locate(turns_from_top(right, up), side[0], op->tile[0], x);
        shares[1][lane] = locate(NB_MIN(distance, 1), side[1], false, y);
        for (int n = 0; n < 4; n++)
            corners[n][lane] = y[n >> 1] * side[0] + x[n & 1];
    }
    for (uint32_t z = 0; z < work->brick.depth; z++, values += NB_BRICK_WIDTH) {
        const float *slice = work->slices[0][work->brick.z + z];
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++)
            for (int n = 0; n < 4; n++)
                samples[n][lane] = slice[corners[n][lane]];
        work->rows->lerp(samples[0], samples[1], shares[0], NB_BRICK_WIDTH, samples[0]);
        work->rows->lerp(samples[2], samples[3], shares[0], NB_BRICK_WIDTH, samples[2]);
        work->rows->lerp(samples[0], samples[2], shares[1], NB_BRICK_WIDTH, values);
    }
}

static const char *seam_cause(const nb_instance *instance, int axis) {
    (void)instance;
    return axis < 2 ? "\"polar\" reaches the border; fade it out with a mask" : NULL;
}

const nb_op_type nb_op_polar = {"polar",        NB_MOVES_SPACE, keys,         sizeof(bool),
                                .lower = lower, .work = 2,      .fill = fill, .seam_cause = seam_cause};
