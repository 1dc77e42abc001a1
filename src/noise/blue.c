/* Void-and-cluster (Ulichney 1993) with the spatiotemporal energy of Wolfe et al. (2022). The slices take turns to give
 * their next rank to their largest void, which is the free voxel with the least energy. That voxel then adds energy
 * around it in its slice, and at its own x and y in the slices nearby. All is in integers. */
#include "noise/blue.h"

#include "base/checked.h"
#include "base/memory.h"
#include "runtime/lattice.h"

#include <assert.h>

enum { RADIUS = 7, WINDOW = 2 * RADIUS + 1, GROUP = 32, TURNS_PER_TASK = 1024 };
static const double TASK_NANOSECONDS = TURNS_PER_TASK * 800.0;

/* 4096 exp(-d^2 / 2 s^2) with s = 1.9. The sum of all that a voxel can receive is under 2^30. */
static const uint32_t gaussian[WINDOW] = {5, 28, 128, 447, 1178, 2354, 3566, 4096, 3566, 2354, 1178, 447, 128, 28, 5};
/* A neighbour along z weighs twice as much as one in the slice, since a voxel has far fewer of them. */
static const uint32_t Z_WEIGHT = 2 * 4096, TAKEN = 1u << 31;

/* Each slice has a tournament tree, with the root at 1, whose leaves are groups of voxels. A node holds a voxel's
 * energy and below that its index. Energies only rise, so a node that is out of date is still a lower bound, and it
 * need not be mended until it reaches the root. */
typedef struct {
    uint32_t width, height, depth, area, groups;
    uint32_t *energies;
    uint64_t *trees;
    float *values;
    uint32_t weights[WINDOW][WINDOW];
    uint32_t turn;
} ranking;

static uint32_t group_count(const uint32_t size[3]) {
    return (uint32_t)nb_divide_up((uint64_t)size[0] * size[1], GROUP);
}

static uint64_t voxel_count(const uint32_t size[3]) {
    return (uint64_t)size[0] * size[1] * size[2];
}

uint64_t nb_blue_memory(const uint32_t size[3]) {
    return (uint64_t)size[2] * 2 * group_count(size) * sizeof(uint64_t) + voxel_count(size) * sizeof(uint32_t);
}

double nb_blue_work(const uint32_t size[3]) {
    return (double)nb_divide_up(voxel_count(size), TURNS_PER_TASK) * TASK_NANOSECONDS;
}

static uint32_t largest_void(const ranking *r, const uint32_t *energies, uint64_t *tree) {
    while (energies[(uint32_t)tree[1]] != tree[1] >> 32) {
        uint32_t group = (uint32_t)tree[1] / GROUP, end = NB_MIN((group + 1) * GROUP, r->area);
        uint64_t least = UINT64_MAX;
        for (uint32_t i = group * GROUP; i < end; i++)
            least = NB_MIN(least, (uint64_t)energies[i] << 32 | i);
        for (uint32_t node = r->groups + group; node > 1; node /= 2) {
            tree[node] = least;
            least = NB_MIN(least, tree[node ^ 1]);
        }
        tree[1] = least;
    }
    return (uint32_t)tree[1];
}

static uint32_t window_start(uint32_t centre, uint32_t side) {
    return (centre + (side - 1) * RADIUS) % side;
}

static uint32_t next(uint32_t index, uint32_t side) {
    return index + 1 == side ? 0 : index + 1;
}

/* A window that does not wrap is added as vectors. */
static void add_to_row(uint32_t *restrict row, uint32_t width, uint32_t left, const uint32_t *restrict weights) {
    if (left + WINDOW <= width) {
        for (size_t i = 0; i < WINDOW; i++)
            row[left + i] += weights[i];
        return;
    }
    for (uint32_t i = 0, x = left; i < WINDOW; i++, x = next(x, width))
        row[x] += weights[i];
}

static void take_turn(ranking *r) {
    uint32_t rank = r->turn / r->depth, z = r->turn % r->depth, *energies = r->energies + z * r->area;
    uint32_t voxel = largest_void(r, energies, r->trees + z * 2 * r->groups);
    r->values[z * r->area + voxel] = (float)((rank + 0.5) / r->area);
    energies[voxel] += TAKEN;

    const uint32_t width = r->width, left = window_start(voxel % width, width);
    uint32_t y = window_start(voxel / width, r->height), other = window_start(z, r->depth);
    for (int j = 0; j < WINDOW; j++, y = next(y, r->height), other = next(other, r->depth)) {
        r->energies[other * r->area + voxel] += Z_WEIGHT * gaussian[j];
        add_to_row(energies + y * width, width, left, r->weights[j]);
    }
}

/* Each turn depends on the one before, so the host gets these one at a time. */
static void take_turns(void *context, size_t index, int worker) {
    (void)index, (void)worker;
    ranking *r = context;
    for (uint32_t end = NB_MIN(r->turn + TURNS_PER_TASK, r->area * r->depth); r->turn < end; r->turn++)
        take_turn(r);
}

/* A little random energy decides between voids that nothing has reached yet. */
static void start(ranking *r, uint32_t seed) {
    for (int j = 0; j < WINDOW; j++)
        for (int i = 0; i < WINDOW; i++)
            r->weights[j][i] = gaussian[j] * gaussian[i];
    uint32_t key = nb_reseed(seed, 0x626c7565u);
    for (uint32_t i = 0; i < r->area * r->depth; i++)
        r->energies[i] = 1 + (nb_mix(key ^ nb_mix(i)) >> 18);
    for (uint32_t z = 0; z < r->depth; z++) {
        uint64_t *tree = r->trees + z * 2 * r->groups;
        for (uint32_t node = 2 * r->groups - 1; node > 0; node--)
            tree[node] = node >= r->groups ? (node - r->groups) * GROUP : NB_MIN(tree[2 * node], tree[2 * node + 1]);
    }
}

bool nb_blue_fill(const nb_host *host, const uint32_t size[3], uint32_t seed, float *values, nb_error *error) {
    assert(voxel_count(size) <= NB_BLUE_MOST_VOXELS);
    ranking r = {size[0], size[1], size[2], size[0] * size[1], group_count(size), .values = values};
    r.trees = nb_host_allocate(host, nb_blue_memory(size), 1, error);
    if (!r.trees)
        return false;
    r.energies = (uint32_t *)(r.trees + r.depth * 2 * r.groups);
    start(&r, seed);
    bool ok = true;
    while (ok && r.turn < r.area * r.depth)
        ok = nb_host_run_cancellable(host, 1, TASK_NANOSECONDS, take_turns, &r, error);
    nb_host_free(r.trees);
    return ok;
}
