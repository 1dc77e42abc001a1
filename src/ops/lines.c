#include "ops/lines.h"

#include "ops/operations.h"

#include <string.h>

typedef struct {
    const nb_op *op;
    const nb_window_part *part;
    int axis;
    size_t lines; /* side by side in one slice, or along z in all */
} sweep;

static size_t longest_side(const nb_op *op) {
    size_t longest = 0;
    for (int axis = 0; axis < 3; axis++)
        if (((const nb_line_filter *)op->settings)->axes & 1u << axis)
            longest = NB_MAX(longest, op->size.side[axis]);
    return longest;
}

static size_t worker_bytes(const nb_op *op) {
    size_t each = 2 * sizeof(nb_strip_row) + ((const nb_line_filter *)op->settings)->scratch_bytes;
    return (size_t)nb_round_up((longest_side(op) + 2) * each, 64);
}

static nb_op_cost cost(const nb_op *op) {
    return (nb_op_cost){.work = 0.1,
                        .setup_work =
                            ((const nb_line_filter *)op->settings)->work * 3.0 * (double)nb_extent_voxels(op->size),
                        .memory = (uint64_t)op->graph->host->workers * worker_bytes(op)};
}

static bool prepare(nb_op *op, nb_reduction *reduction, nb_error *error) {
    (void)reduction;
    return (op->state = nb_host_allocate(op->graph->host, cost(op).memory, 1, error)) != NULL;
}

static void copy_input(const nb_op *op, const nb_work *work, const float *const inputs[], float *values) {
    const nb_brick *brick = &work->brick;
    if (!op->sampled_inputs)
        memmove(values, inputs[0], work->count * sizeof *values);
    for (size_t z = 0; op->sampled_inputs && z < brick->depth; z++, values += NB_BRICK_WIDTH) {
        memcpy(values, work->slices[0][brick->z + z] + brick->first, brick->count * sizeof *values);
        nb_prefetch_row(work->slices[0][brick->z + z], brick->first + NB_BRICK_WIDTH, nb_slice_voxels(op->size));
        memset(values + brick->count, 0, (NB_BRICK_WIDTH - brick->count) * sizeof *values);
    }
}

/* In blocks of four by four, of which the compiler makes vectors. */
static void transpose(const float *from, size_t from_stride, size_t rows, size_t columns, float *to, size_t to_stride) {
    typedef float quad __attribute__((vector_size(16), aligned(4)));
    for (size_t row = 0; row < rows; row += 4) {
        size_t column = 0;
        for (; row + 4 <= rows && column + 4 <= columns; column += 4) {
            const float *block = from + row * from_stride + column;
            quad a = *(const quad *)block, b = *(const quad *)(block + from_stride);
            quad c = *(const quad *)(block + 2 * from_stride), d = *(const quad *)(block + 3 * from_stride);
            quad ab[2] = {{a[0], b[0], a[1], b[1]}, {a[2], b[2], a[3], b[3]}};
            quad cd[2] = {{c[0], d[0], c[1], d[1]}, {c[2], d[2], c[3], d[3]}};
            for (size_t n = 0; n < 2; n++) {
                *(quad *)(to + (column + 2 * n) * to_stride + row) = (quad){ab[n][0], ab[n][1], cd[n][0], cd[n][1]};
                *(quad *)(to + (column + 2 * n + 1) * to_stride + row) = (quad){ab[n][2], ab[n][3], cd[n][2], cd[n][3]};
            }
        }
        for (; column < columns; column++)
            for (size_t i = row; i < NB_MIN(row + 4, rows); i++)
                to[column * to_stride + i] = from[i * from_stride + column];
    }
}

/* Copies the strip with this index from the slices into `rows`, or back. */
static inline void exchange(const sweep *self, size_t index, float *const *slices, nb_strip_row *rows, bool is_back) {
    size_t strips = (size_t)nb_divide_up(self->lines, NB_STRIP), first = index % strips * NB_STRIP;
    size_t count = NB_MIN(self->lines - first, NB_STRIP), width = self->op->size.side[0];
    size_t length = self->op->size.side[self->axis], z = self->part->z + index / strips;
    if (count < NB_STRIP && !is_back)
        memset(rows, 0, length * sizeof *rows);
    if (self->axis == 0 && is_back)
        transpose(rows[0], NB_STRIP, length, count, slices[z] + first * width, width);
    else if (self->axis == 0)
        transpose(slices[z] + first * width, width, count, length, rows[0], NB_STRIP);
    for (size_t i = 0; self->axis > 0 && i < length; i++) {
        float *voxels = (self->axis == 1 ? slices[z] + i * width : slices[i]) + first;
        if (!is_back && first + 2 * NB_STRIP < self->lines)
            __builtin_prefetch(voxels + 2 * NB_STRIP, 0, 2);
        if (count == NB_STRIP)
            memcpy(is_back ? voxels : rows[i], is_back ? rows[i] : voxels, sizeof *rows);
        else
            memcpy(is_back ? voxels : rows[i], is_back ? rows[i] : voxels, count * sizeof(float));
    }
}

static void filter_strip(void *context, size_t index, int worker) {
    const sweep *self = context;
    const nb_op *op = self->op;
    size_t length = op->size.side[self->axis];
    nb_strip_row *rows = (nb_strip_row *)(void *)((char *)op->state + (size_t)worker * worker_bytes(op));
    exchange(self, index, self->part->slices, rows, false);
    if (self->part->input)
        exchange(self, index, (float *const *)self->part->input, rows + length, false);
    ((const nb_line_filter *)op->settings)
        ->filter(&(nb_strip){op, self->axis, length, rows, (const nb_strip_row *)rows + length, rows + 2 * length});
    exchange(self, index, self->part->slices, rows, true);
}

static bool filter(const nb_op *op, const nb_window_part *part, nb_error *error) {
    const nb_line_filter *own = op->settings;
    const size_t lines[3] = {op->size.side[1], op->size.side[0], nb_slice_voxels(op->size)};
    for (int axis = 0; axis < 3; axis++) {
        size_t strips = (size_t)nb_divide_up(lines[axis], NB_STRIP) * (axis < 2 ? part->depth : 1);
        if (own->axes & 1u << axis &&
            !nb_host_run_cancellable(op->graph->host, strips, (double)own->work * NB_STRIP * op->size.side[axis],
                                     filter_strip, &(sweep){op, part, axis, lines[axis]}, error))
            return false;
    }
    return true;
}

static nb_op_cost cost_of_reading(const nb_op *op) {
    uint32_t reach = ((const nb_line_filter *)op->inputs[0]->settings)->axes & NB_ALONG_Z ? op->size.side[2] : 0;
    return (nb_op_cost){.work = 1, .before = reach, .after = reach};
}

nb_op *nb_add_line_filter(const nb_site *site, const nb_line_filter *settings, size_t size, bool keeps_input) {
    static const nb_op_type filters[] = {
        {"lines", NB_POINTWISE, .cost = cost, .prepare = prepare, .fill = copy_input, .filter = filter},
        {"lines", NB_NEIGHBOURS, .cost = cost, .prepare = prepare, .fill = copy_input, .filter = filter}};
    static const nb_op_type reading = {"filter", NB_NEIGHBOURS, .cost = cost_of_reading, .fill = copy_input};
    nb_op *lines =
        nb_add_op(site, &filters[keeps_input], settings, size, (nb_op *[NB_MAX_INPUTS]){nb_lower_input(site)});
    lines->axes |= NB_ALONG_XY;
    return nb_add_op(site, &reading, NULL, 0, (nb_op *[NB_MAX_INPUTS]){lines});
}
