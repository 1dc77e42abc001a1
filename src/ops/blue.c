/* Blue noise, which is made whole before any of it is baked. It has the volume's sides along the field's axes, in their
 * order, so that two axes give one plane of it whichever they are. */
#include "noise/blue.h"

#include "ops/operations.h"
#include "ops/points.h"

typedef struct {
    uint32_t seed;
    uint32_t size[3];    /* of the noise */
    uint32_t strides[3]; /* in it, for each axis of the volume */
} settings;

static nb_op *lower(const nb_site *site) {
    if (site->at[0])
        return nb_sample_grid(site);
    settings own = {.seed = nb_seed_at(site), .size = {1, 1, 1}};
    for (uint32_t axis = 0, used = 0, stride = 1; axis < 3; axis++) {
        if (((const nb_noise_def *)site->node->settings)->axes[axis]) {
            own.strides[axis] = stride;
            stride *= own.size[used++] = site->domain.size.side[axis];
        }
    }
    return NB_ADD_OP(site, &nb_op_blue, own, NULL);
}

static uint64_t volume_bytes(const settings *own) {
    return (uint64_t)own->size[0] * own->size[1] * own->size[2] * sizeof(float);
}

static nb_op_cost cost(const nb_op *op) {
    const settings *own = op->settings;
    return (nb_op_cost){.work = 0.4,
                        .setup_work = nb_blue_work(own->size),
                        .memory = volume_bytes(own) + nb_blue_memory(own->size) + NB_BLOCK_OVERHEAD};
}

static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    (void)reduction;
    const settings *own = op->settings;
    op->state = nb_host_allocate(op->graph->host, volume_bytes(own), 1, error);
    return op->state && nb_blue_fill(op->graph->host, own->size, own->seed, op->state, error);
}

static void fill(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    (void)inputs;
    const uint32_t *strides = ((const settings *)op->settings)->strides;
    uint32_t xs[NB_BRICK_WIDTH], ys[NB_BRICK_WIDTH];
    nb_brick_lanes(&work->brick, op->size.side[0], xs, ys);
    for (uint32_t slice = 0; slice < work->brick.depth; slice++, values += NB_BRICK_WIDTH) {
        const float *noise = (const float *)op->state + (size_t)(work->brick.z + slice) * strides[2];
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++)
            values[lane] = noise[xs[lane] * strides[0] + ys[lane] * strides[1]];
    }
}

const nb_op_type nb_op_blue = {"blue noise",       .lower = lower, .is_bounded = true, .cost = cost,
                               .prepare = prepare, .fill = fill,   .is_noise = true,   .seam_cause = nb_seam_of_noise};
