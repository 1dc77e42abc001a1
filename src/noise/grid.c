#include "noise/grid.h"

#include "base/checked.h"
#include "base/memory.h"
#include "noise/octave.h"

#include <assert.h>
#include <string.h>

typedef struct {
    nb_octave_kernel *kernels[NB_ISA_COUNT];
    int taps; /* along x and y; simplex has two for each kind of plane */
    float scale;
    double work[2]; /* in nanoseconds: for each voxel, and for each cell that a column of voxels passes */
} noise_kind;

static const noise_kind noise_kinds[] = {
    [NB_NOISE_VALUE] = {{NB_KERNEL_TABLE(nb_value_kernel)}, 2, NB_UNIT, {0.1, 0.3}},
    [NB_NOISE_SIMPLEX] = {{NB_KERNEL_TABLE(nb_simplex_kernel)},
                          2 * NB_SIMPLEX_MOST_KINDS,
                          NB_SIMPLEX_SCALE *NB_UNIT,
                          {0.6, 0.5}},
    [NB_NOISE_PERLIN] = {{NB_KERNEL_TABLE(nb_perlin_kernel)}, 2, NB_PERLIN_SCALE *NB_UNIT, {0.2, 0.6}},
    [NB_NOISE_WORLEY] = {{NB_KERNEL_TABLE(nb_worley_kernel)}, 3, 1, {0.5, 8}},
    [NB_NOISE_WHITE] = {{NB_KERNEL_TABLE(nb_white_kernel)}, 1, 1, {0.2, 0}},
};
static const noise_kind wide_worley = {{NB_KERNEL_TABLE(nb_wide_worley_kernel)}, NB_MOST_TAPS, 1, {10, 0}};

static const noise_kind *kind_of(const nb_noise *noise) {
    return noise->type == NB_NOISE_WORLEY && !nb_worley_search_of(noise).plain ? &wide_worley
                                                                               : &noise_kinds[noise->type];
}

struct nb_grid {
    nb_noise noise;
    nb_octave_kernel *kernel;
    const nb_point_kernel_table *points;
    uint32_t width, height;      /* 0 without a size */
    float start[NB_BRICK_WIDTH]; /* the sum before the first octave */
    nb_grid_octave octaves[];    /* and after them their tables */
};

static int steps_in_box(const nb_noise *noise, const nb_lattice *lattice, int axis) {
    return noise->type == NB_NOISE_SIMPLEX ? nb_simplex_form_of(lattice->turned)->steps[axis] : 1;
}

/* Most points lie in the volume, or up to a width from it along an axis that does not tile. */
static nb_key_table plan_keys(const nb_noise *noise, const nb_lattice *lattice, int axis) {
    const double most = 1024;
    double across = lattice->boxes[axis] * steps_in_box(noise, lattice, axis);
    double count = NB_MIN(lattice->period[axis] ? across : 3 * across, most) + NB_KEY_MARGIN;
    return (nb_key_table){NULL, (int32_t)((across - count) / 2), (uint32_t)count};
}

static size_t key_bytes(nb_key_table table) {
    return (table.count + NB_KEY_MARGIN) * sizeof *table.keys;
}

uint64_t nb_grid_memory(const nb_noise *noise, const uint32_t size[3]) {
    uint64_t bytes = sizeof(nb_grid) + (uint64_t)noise->octaves * sizeof(nb_grid_octave);
    if (!size) {
        for (int i = 0; i < noise->octaves; i++)
            for (int axis = 0; axis < 3; axis++)
                bytes += key_bytes(plan_keys(noise, &noise->lattices[i], axis));
        return bytes;
    }
    uint64_t taps = (uint64_t)kind_of(noise)->taps * (size[0] + NB_OVERRUN + size[1]) * sizeof(nb_tap);
    return bytes + (uint64_t)noise->octaves * (taps + size[2] * sizeof(nb_slice_terms));
}

double nb_grid_work(const nb_noise *noise, const uint32_t size[3]) {
    const double *costs = kind_of(noise)->work, copying = 0.05;
    double work = 0;
    for (int i = 0; i < noise->octaves; i++)
        work += costs[0] + costs[1] * NB_MIN(noise->lattices[i].cells[2] / size[2], 1);
    return noise->axes[2] ? work : copying + work / NB_MIN(size[2], NB_BRICK_DEPTH);
}

double nb_points_work(const nb_noise *noise) {
    return noise->octaves * (noise->type == NB_NOISE_WORLEY ? 4 + kind_of(noise)->work[0] : 1.5);
}

static void *take(char **memory, size_t bytes) {
    *memory += bytes;
    return *memory - bytes;
}

static double voxel_position(const nb_lattice *lattice, int axis, uint32_t index, uint32_t side) {
    return nb_lattice_position(lattice, axis, (index + 0.5) / side);
}

static void fill_taps(nb_tap_table *tables, const nb_noise *noise, const nb_lattice *lattice, int axis, uint32_t side,
                      char **memory) {
    bool simplex = noise->type == NB_NOISE_SIMPLEX;
    int taps = simplex ? 2 * nb_simplex_form_of(lattice->turned)->kinds : kind_of(noise)->taps;
    nb_worley_search search = nb_worley_search_of(noise);
    size_t length = side + (axis == 0 ? NB_OVERRUN : 0);
    for (int n = 0; n < taps; n++) {
        tables[n].distance = take(memory, length * sizeof(float));
        tables[n].key = take(memory, length * sizeof(uint32_t));
    }
    for (uint32_t i = 0; i < side; i++) {
        double position = voxel_position(lattice, axis, i, side);
        for (int n = 0; n < taps; n++) {
            nb_tap tap = simplex ? nb_simplex_tap(lattice, axis, position, n / 2, n % 2)
                         : noise->type != NB_NOISE_WORLEY
                             ? nb_cubic_tap(lattice, axis, position, n)
                             : nb_worley_tap(lattice, noise->hex, axis, position, n / NB_WORLEY_MOST_TAPS,
                                             nb_worley_step(&search, n % NB_WORLEY_MOST_TAPS));
            tables[n].distance[i] = tap.distance;
            tables[n].key[i] = tap.key;
        }
    }
}

static nb_key_table make_keys(const nb_noise *noise, const nb_lattice *lattice, int axis, char **memory) {
    nb_key_table table = plan_keys(noise, lattice, axis);
    table.keys = take(memory, key_bytes(table));
    for (uint32_t i = 0; i < table.count + NB_KEY_MARGIN; i++)
        table.keys[i] = nb_axis_key(lattice, axis, (int64_t)table.first + i, steps_in_box(noise, lattice, axis));
    return table;
}

static nb_slice_terms slice_terms(const nb_noise *noise, const nb_lattice *lattice, double z) {
    const noise_kind *kind = kind_of(noise);
    /* The field has half of each octave, and folding doubles it again. */
    nb_slice_terms terms = {.scale = lattice->amplitude * kind->scale * (noise->fold == NB_FOLD_NONE ? 0.5f : 1)};
    if (noise->even_contrast)
        terms.scale *= nb_even_contrast_gain(noise->type, lattice, z);

    if (noise->type == NB_NOISE_SIMPLEX) {
        terms.first = (int32_t)nb_simplex_first_plane(lattice, z);
        for (int i = 0; i < nb_simplex_form_of(lattice->turned)->planes; i++) {
            nb_tap tap = nb_simplex_plane_tap(lattice, z, terms.first + i);
            terms.keys[i] = tap.key;
            terms.b[i] = tap.distance;
            terms.a[i] = NB_SIMPLEX_REACH_SQUARED - terms.b[i] * terms.b[i];
        }
        return terms;
    }
    terms.first = (int32_t)nb_floor(z);
    if (noise->type == NB_NOISE_WORLEY) {
        nb_worley_search search = nb_worley_search_of(noise);
        terms.first += nb_worley_step(&search, 0);
        for (int i = 0; i < search.taps[2]; i++) {
            nb_tap tap = nb_worley_tap(lattice, noise->hex, 2, z, i, nb_worley_step(&search, i));
            terms.keys[i] = tap.key;
            terms.a[i] = tap.distance;
        }
        return terms;
    }
    float fade = nb_fade(nb_cubic_tap(lattice, 2, z, 0).distance);
    for (int i = 0; i < 2; i++) {
        nb_tap tap = nb_cubic_tap(lattice, 2, z, i);
        terms.keys[i] = tap.key;
        terms.a[i] = terms.scale * (i ? fade : 1 - fade);
        terms.b[i] = terms.a[i] * tap.distance;
    }
    return terms;
}

nb_grid *nb_grid_create(const nb_noise *noise, const uint32_t size[3], const nb_host *host, nb_error *error) {
    nb_grid *grid = nb_host_allocate(host, nb_grid_memory(noise, size), 1, error);
    if (!grid)
        return NULL;
    memset(grid, 0, (size_t)nb_grid_memory(noise, size));
    grid->kernel = kind_of(noise)->kernels[host->isa];
    static const nb_point_kernel_table *const point_kernels[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_point_kernels)};
    grid->points = point_kernels[host->isa];
    grid->width = size ? size[0] : 0;
    grid->height = size ? size[1] : 0;
    grid->noise = *noise;

    char *memory = (char *)(grid->octaves + noise->octaves);
    float fold = noise->fold == NB_FOLD_BILLOW ? 1.0f : noise->fold == NB_FOLD_RIDGED ? -1.0f : 0.0f;
    double start = 0.5;
    for (int i = 0; i < noise->octaves; i++) {
        const nb_lattice *lattice = &noise->lattices[i];
        nb_grid_octave *octave = &grid->octaves[i];
        *octave = (nb_grid_octave){.turned = lattice->turned, .noise = &grid->noise};
        start -= 0.5 * fold * lattice->amplitude;
        if (!size) {
            for (int axis = 0; axis < 3; axis++)
                octave->keys[axis] = make_keys(noise, lattice, axis, &memory);
            continue;
        }
        octave->slices_per_cell = size[2] / NB_MAX(lattice->cells[2], 1);
        fill_taps(octave->x, noise, lattice, 0, size[0], &memory);
        fill_taps(octave->y, noise, lattice, 1, size[1], &memory);
        octave->z = take(&memory, size[2] * sizeof *octave->z);
        for (uint32_t z = 0; z < size[2]; z++)
            octave->z[z] = slice_terms(noise, lattice, voxel_position(lattice, 2, z, size[2]));
    }
    for (int lane = 0; lane < NB_BRICK_WIDTH; lane++)
        grid->start[lane] = (float)start;
    return grid;
}

/* Lanes past the end of the slice go over its last row again. */
static size_t find_runs(const nb_grid *grid, const nb_brick *brick, nb_row_part runs[NB_BRICK_WIDTH]) {
    uint32_t x = (uint32_t)(brick->first % grid->width), y = (uint32_t)(brick->first / grid->width);
    size_t count = 0;
    for (uint32_t lane = 0; lane < NB_BRICK_WIDTH; x = 0, y++) {
        runs[count] =
            (nb_row_part){lane, NB_MIN(NB_BRICK_WIDTH - lane, grid->width - x), x, NB_MIN(y, grid->height - 1), false};
        lane += runs[count++].count;
    }
    return count;
}

void nb_grid_fill(const nb_grid *grid, const nb_brick *brick, float *values) {
    assert(brick->depth > 0 && brick->depth <= NB_BRICK_DEPTH);
    nb_row_part runs[NB_BRICK_WIDTH];
    nb_octave_pass pass = {
        runs, find_runs(grid, brick, runs), brick->z, grid->noise.axes[2] ? brick->depth : 1, grid->start, values, 0};
    for (int i = 0; i < grid->noise.octaves; i++, pass.from = values, pass.from_stride = NB_BRICK_WIDTH)
        grid->kernel(&grid->octaves[i], &pass);
    for (size_t slice = pass.depth; slice < brick->depth; slice++)
        memcpy(values + slice * NB_BRICK_WIDTH, values, NB_BRICK_WIDTH * sizeof *values);
}

/* The grid's own kernels run on tables that hold a tap for each lane. */
static void fill_columns(const nb_grid *grid, const nb_brick *brick, const float *const points[2], float *values) {
    const nb_row_part run = {.count = NB_BRICK_WIDTH, .is_scattered = true};
    nb_octave_pass pass = {&run, 1, brick->z, grid->noise.axes[2] ? brick->depth : 1, grid->start, values, 0};
    _Alignas(64) float distances[2][NB_MOST_TAPS][NB_BRICK_WIDTH];
    _Alignas(64) uint32_t keys[2][NB_MOST_TAPS][NB_BRICK_WIDTH];
    _Alignas(64) float near[2][NB_BRICK_WIDTH];
    for (int axis = 0; axis < 2; axis++)
        grid->points->bring_near(&grid->noise, axis, points[axis], near[axis]);
    for (int i = 0; i < grid->noise.octaves; i++, pass.from = values, pass.from_stride = NB_BRICK_WIDTH) {
        nb_grid_octave octave = grid->octaves[i];
        int taps = grid->noise.type == NB_NOISE_SIMPLEX ? 2 * nb_simplex_form_of(octave.turned)->kinds
                                                        : kind_of(&grid->noise)->taps;
        for (int axis = 0; axis < 2; axis++) {
            nb_tap_table *tables = axis == 0 ? octave.x : octave.y;
            for (int n = 0; n < taps; n++)
                tables[n] = (nb_tap_table){distances[axis][n], keys[axis][n]};
            grid->points->find_taps(&grid->noise, &grid->noise.lattices[i], axis, near[axis], taps, tables);
        }
        grid->kernel(&octave, &pass);
    }
    for (size_t slice = pass.depth; slice < brick->depth; slice++)
        memcpy(values + slice * NB_BRICK_WIDTH, values, NB_BRICK_WIDTH * sizeof *values);
}

void nb_grid_fill_at(const nb_grid *grid, const nb_brick *brick, const float *const points[3], float *values) {
    if (grid->width)
        fill_columns(grid, brick, points, values);
    for (size_t at = 0; !grid->width && at < (size_t)brick->depth * NB_BRICK_WIDTH; at += NB_BRICK_WIDTH) {
        const float *const rows[3] = {points[0] ? points[0] + at : NULL, points[1] ? points[1] + at : NULL,
                                      points[2] ? points[2] + at : NULL};
        grid->points->fill_row(grid->octaves, rows, grid->start, values + at);
    }
}
