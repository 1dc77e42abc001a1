#include "ops/warp_kernels.h"

#include "base/simd.h"

enum { VECTORS = NB_BRICK_WIDTH / NB_LANES };
/* A slice is moved much as the ones before it are, which tells what to prefetch for the one this far ahead. */
enum { AHEAD = 2 };

typedef struct {
    const float *by;
    float middle, amount; /* the move is (2 by - middle) amount */
    int32_t side;
    bool tile;
} axis;

/* The two voxels around each lane's moved position on one axis. */
typedef struct {
    uint32_t index[2][NB_BRICK_WIDTH];
    float fraction[NB_BRICK_WIDTH];
} spans;

NB_INLINE nb_floats bounded(nb_floats v, float limit) {
    return nb_min(nb_max(v, nb_splat(-limit)), nb_splat(limit));
}

/* The move is split into whole voxels and a fraction before the voxel's own index is added, so that the fraction is as
 * exact at the far end of a volume as at the near one. As one loop, this would be too long for the CPU to overlap. */
NB_INLINE void move(spans *restrict s, axis a, const uint32_t *indices, size_t row, bool tile) {
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats by = a.by ? nb_load(a.by + row + lane) : nb_splat(0.5f);
        nb_floats widths = bounded((by + by - a.middle) * a.amount, tile ? 0x1p24f : 1);
        if (tile)
            widths -= nb_to_floats(nb_to_ints(widths));
        nb_store(s->fraction + lane, widths * (float)a.side);
    }
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats voxels = nb_load(s->fraction + lane);
        nb_ints whole = nb_floor_ints(voxels);
        nb_store(s->fraction + lane, voxels - nb_to_floats(whole));
        nb_ints index = (nb_ints)nb_load_words(indices + lane) + whole, next;
        if (tile) {
            index += (index >> 31 & a.side) - ((index >= a.side) & a.side);
            next = (index + 1) & (index + 1 - a.side) >> 31;
        } else {
            nb_floats first = nb_to_floats(index), last = nb_splat((float)(a.side - 1));
            index = nb_to_ints(nb_min(nb_positive_part(first), last));
            next = nb_to_ints(nb_min(nb_positive_part(first + 1.0f), last));
        }
        nb_store_words(s->index[0] + lane, (nb_words)index);
        nb_store_words(s->index[1] + lane, (nb_words)next);
    }
}

/* One slice of a brick. Each step goes over all its lanes, so that the scattered loads overlap. A lane reads a pair of
 * voxels along x from each of two rows, in one slice or two. */
typedef struct {
    spans along[3];
    uint32_t rows[2][NB_BRICK_WIDTH]; /* the first voxel of each pair */
    bool at_border[VECTORS];          /* the second does not follow it in some lane */
    float pairs[4][NB_BRICK_WIDTH][2];
} cells;

NB_INLINE void locate(cells *c, uint32_t width) {
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_words x = nb_load_words(c->along[0].index[0] + lane);
        nb_store_words(c->rows[0] + lane, nb_load_words(c->along[1].index[0] + lane) * width + x);
        nb_store_words(c->rows[1] + lane, nb_load_words(c->along[1].index[1] + lane) * width + x);
        nb_ints step = (nb_ints)(nb_load_words(c->along[0].index[1] + lane) - x);
        c->at_border[lane / NB_LANES] = nb_any_at_most(nb_to_floats(step), nb_splat(0));
    }
}

NB_INLINE void fetch(cells *c, size_t lane, const float *const *slices, const float *own, bool moves_z,
                     bool at_border) {
    const size_t count = moves_z ? 4 : 2;
    NB_UNROLL
    for (size_t n = 0; n < count; n++) {
        const float *first = (moves_z ? slices[c->along[2].index[n >> 1][lane]] : own) + c->rows[n & 1][lane];
        if (at_border)
            memcpy(c->pairs[n][lane],
                   (float[2]){first[0], first[(int32_t)(c->along[0].index[1][lane] - c->along[0].index[0][lane])]},
                   sizeof(float[2]));
        else
            memcpy(c->pairs[n][lane], first, sizeof(float[2]));
    }
}

NB_INLINE nb_floats interpolate(const cells *c, size_t lane, size_t slice) {
    nb_floats lines[2];
    NB_UNROLL
    for (size_t n = 0; n < 2; n++) {
        const float *pairs = (const float *)c->pairs[2 * slice + n] + 2 * lane;
        nb_floats low = nb_load(pairs), high = nb_load(pairs + NB_LANES);
        lines[n] =
            nb_lerp(nb_every_other(low, high, 0), nb_every_other(low, high, 1), nb_load(c->along[0].fraction + lane));
    }
    return nb_lerp(lines[0], lines[1], nb_load(c->along[1].fraction + lane));
}

NB_INLINE void warp_brick(const nb_warp *warp, const nb_brick *brick, float *values, bool moves_z) {
    axis axes[3];
    for (int n = 0; n < 3; n++) /* A point is a move from the first voxel. */
        axes[n] = (axis){warp->by[n], warp->amount ? 1 : 1 / (float)warp->size.side[n],
                         warp->amount ? warp->amount[n] : 0.5f, (int32_t)warp->size.side[n], warp->tile[n]};
    uint32_t places[3][NB_BRICK_WIDTH];
    if (warp->amount)
        nb_brick_lanes(brick, warp->size.side[0], places[0], places[1]);
    else
        memset(places, 0, sizeof places);
    const float *const *slices = warp->slices;
    for (size_t z = brick->z, row = 0; z < brick->z + brick->depth; z++, row += NB_BRICK_WIDTH) {
        cells c;
        for (size_t lane = 0; moves_z && warp->amount && lane < NB_BRICK_WIDTH; lane += NB_LANES)
            nb_store_words(places[2] + lane, nb_splat_word((uint32_t)z));
        for (size_t n = 0; n < (moves_z ? 3 : 2); n++) {
            if (axes[n].tile)
                move(&c.along[n], axes[n], places[n], row, true);
            else
                move(&c.along[n], axes[n], places[n], row, false);
        }
        locate(&c, warp->size.side[0]);
        const float *own = slices[z];
        const float *later = slices[z + AHEAD < brick->z + brick->depth ? z + AHEAD : z];
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
            NB_UNROLL
            for (size_t i = 0; i < NB_LANES; i += 2)
                __builtin_prefetch(later + c.rows[i / 2 % 2][lane + i]);
            if (c.at_border[lane / NB_LANES]) {
                for (size_t i = 0; i < NB_LANES; i++)
                    fetch(&c, lane + i, slices, own, moves_z, true);
                continue;
            }
            NB_UNROLL
            for (size_t i = 0; i < NB_LANES; i++)
                fetch(&c, lane + i, slices, own, moves_z, false);
        }
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
            nb_floats value = interpolate(&c, lane, 0);
            nb_store(values + row + lane,
                     moves_z ? nb_lerp(value, interpolate(&c, lane, 1), nb_load(c.along[2].fraction + lane)) : value);
        }
    }
}

void NB_KERNEL(nb_warp_kernel)(const nb_warp *warp, const nb_brick *brick, float *values) {
    if (warp->by[2])
        warp_brick(warp, brick, values, true);
    else
        warp_brick(warp, brick, values, false);
}
