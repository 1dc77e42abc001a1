#include "ops/points.h"

#include "ops/operations.h"
#include "ops/warp_kernels.h"

nb_points nb_points_of(const nb_site *site) {
    nb_points points;
    for (int axis = 0; axis < 3; axis++)
        points.along[axis] = NB_OP(site->at[axis] ? site->at[axis] : nb_grid_coordinate(site, axis));
    return points;
}

nb_term nb_wrapped(const nb_site *site, int axis, nb_term coordinate) {
    return site->domain.tile[axis] ? NB_MATH(site, FRACT, coordinate) : coordinate;
}

void nb_turn(const nb_site *site, nb_term *first, nb_term *second, nb_term degrees) {
    nb_term turns = NB_MATH(site, DIVIDE, degrees, NB_NUMBER(360)), a = *first, b = *second;
    nb_term cosine = NB_MATH(site, COSINE, turns);
    nb_term sine = NB_MATH(site, SINE, turns);
    nb_term part = NB_MATH(site, MULTIPLY, a, cosine);
    *first = NB_MATH(site, ADD, part, NB_MATH(site, MULTIPLY, b, sine));
    part = NB_MATH(site, MULTIPLY, b, cosine);
    *second = NB_MATH(site, SUBTRACT, part, NB_MATH(site, MULTIPLY, a, sine));
}

nb_op *nb_lower_input_at(const nb_site *site, const nb_points *points) {
    nb_site moved = *site;
    for (int axis = 0; axis < 3; axis++)
        moved.at[axis] = nb_op_of(site, points->along[axis]);
    return nb_lower_input(&moved);
}

static nb_op *lower_on_grid(const nb_site *site) {
    nb_site grid = *site;
    grid.domain.size = site->graph->recipe->info.size;
    for (int axis = 0; axis < 3; axis++) {
        grid.domain.origin[axis] = 0;
        grid.at[axis] = NULL;
    }
    return nb_lower_site(&grid);
}

static nb_op_cost cost_of_sampling(const nb_op *op) {
    uint32_t reach = op->inputs[3] ? op->size.side[2] : 0;
    return (nb_op_cost){.work = op->inputs[3] ? 3 : 1.5, .before = reach, .after = reach};
}

static void sample(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    nb_warp warp = {
        op->inputs[0]->size, op->tile, work->slices[0], NULL, inputs + 1, .is_straight = nb_has_straight_columns(op)};
    nb_warp_kernel_for(op->graph->host->isa)(&warp, &work->brick, values);
}

nb_op *nb_sample_grid(const nb_site *site) {
    static const nb_op_type sampling = {"sample", NB_MOVES_SPACE, .cost = cost_of_sampling, .fill = sample};
    nb_op *grid = lower_on_grid(site);
    double slope, start;
    bool stays =
        !(grid->axes & NB_ALONG_Z) || (nb_is_linear_in_z(site->at[2], &slope, &start) && slope == 1 && start == 0);
    nb_op *op =
        nb_add_op(site, &sampling, NULL, 0, (nb_op *[]){grid, site->at[0], site->at[1], stays ? NULL : site->at[2]});
    return nb_bounded(op, grid->bounds[0], grid->bounds[1]);
}

static void apply(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    op->lender->type->fill(op->lender, work, inputs, values);
}

nb_op *nb_apply_measure(const nb_site *site) {
    static const nb_op_type applying = {"measure", .work = 0.5, .fill = apply};
    nb_op *grid = lower_on_grid(site);
    grid->is_lent = true;
    nb_op *op = NB_ADD_OP(site, &applying, grid->index, nb_lower_input(site));
    op->lender = grid;
    return op;
}

bool nb_points_wrap(const nb_instance *move, int axis) {
    const nb_site *site = &move->input->site;
    bool wraps = true;
    for (int along = 0; along < 3 && site->at[along]; along++) {
        double growth = site->at[along]->growth[axis];
        wraps &= fabs(growth) < 1e-5 || (site->domain.tile[along] && nb_is_whole(growth));
    }
    return wraps;
}
