/* Whether a file, as a field places it, wraps. The steps beside a border cannot tell: a file's pattern may be so fine
 * that each step differs from the next. So the step across its border is set against the largest one inside it. */
#include "ops/operations.h"
#include "runtime/lattice.h"

enum { LINES_PER_SIDE = 16 };

/* How often the file repeats, or 0 if that is no whole number. */
static double whole_repeats(const nb_op *op, uint32_t source_side, int axis) {
    const nb_file_def *file = op->settings;
    if (file->scale.fit)
        return 1;
    double side = op->size.side[axis], covered = source_side * file->scale.factor[axis];
    double repeats = (double)nb_floor(NB_MIN(side / covered + 0.5, 1e15));
    /* A twentieth of a voxel lets 0.3333 stand for a third. */
    return fabs(repeats * covered - side) <= 0.05 ? repeats : 0;
}

static double voxel_at(const nb_op *op, const uint32_t at[3]) {
    const nb_file_def *file = op->settings;
    const nb_loaded_volume *volume = &op->graph->volumes[file->input];
    const uint32_t *side = volume->info.size.side;
    size_t offset = (((size_t)at[2] * side[1] + at[1]) * side[0] + at[0]) * nb_voxel_bytes(volume->info.format);
    float value;
    nb_decode_channel(op->graph->host->isa, volume->info.format, file->channel, (const char *)volume->voxels + offset,
                      1, &value);
    return value;
}

/* The squares of the steps into `position` from the voxels before it, summed over a grid of lines along the axis. */
static double squared_steps(const nb_op *op, nb_extent size, int axis, uint32_t position) {
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    uint32_t across = NB_MIN(size.side[u], LINES_PER_SIDE), down = NB_MIN(size.side[v], LINES_PER_SIDE), at[3];
    double sum = 0;
    for (uint32_t line = 0; line < across * down; line++) {
        at[u] = (2 * (line % across) + 1) * size.side[u] / (2 * across);
        at[v] = (2 * (line / across) + 1) * size.side[v] / (2 * down);
        at[axis] = (position + size.side[axis] - 1) % size.side[axis];
        double before = voxel_at(op, at);
        at[axis] = position;
        double step = voxel_at(op, at) - before;
        sum += step * step;
    }
    return sum;
}

bool nb_file_wraps(const nb_op *op, int axis) {
    const nb_file_def *file = op->settings;
    nb_extent size = op->graph->volumes[file->input].info.size;
    double repeats = whole_repeats(op, size.side[axis], axis);
    if (repeats == 0 || !op->graph->volumes[file->input].voxels)
        return false;
    if (repeats == 1 && op->graph->recipe->is_combine) /* the result is no worse than the file */
        return true;
    double border = squared_steps(op, size, axis, 0);
    for (uint32_t position = 1; position < size.side[axis]; position++)
        if (border <= NB_SEAM_RATIO * NB_SEAM_RATIO * squared_steps(op, size, axis, position))
            return true;
    return false;
}
