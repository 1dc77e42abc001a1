#include "ops/warp_kernels.h"

#include "base/simd.h"

enum { VECTORS = NB_BRICK_WIDTH / NB_LANES };
/* A slice is moved much as the ones before it are, which tells what to prefetch for the one this far ahead. */
enum { AHEAD = 2 };

typedef struct {
    const float *by;
    float middle, amount; /* the move is (2 by - middle) amount */
    int32_t side;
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

/* Finds the two voxels around a texture coordinate from 0 to 1. */
NB_INLINE void find_span(spans *s, size_t lane, double coordinate, uint32_t side, bool wraps) {
    double position = coordinate * side + 0.5; /* counted from the voxel before the first */
    uint32_t above = (uint32_t)(int32_t)position;
    s->index[0][lane] = above > 0 ? above - 1 : wraps ? side - 1 : 0;
    s->index[1][lane] = above < side ? above : wraps ? 0 : side - 1;
    s->fraction[lane] = (float)(position - (int32_t)above);
}

/* The angle is found without libm: two halvings leave a tangent under 0.2, where the series is short. The loops are
 * kept apart so that the compiler can make vectors of the middle one. */
NB_INLINE void move_round(spans along[2], const nb_warp *warp, const nb_brick *brick) {
    const nb_op *op = warp->polar;
    const uint32_t *side = warp->size.side;
    uint32_t xs[NB_BRICK_WIDTH], ys[NB_BRICK_WIDTH];
    double rights[NB_BRICK_WIDTH], ups[NB_BRICK_WIDTH], tangents[NB_BRICK_WIDTH], distances[NB_BRICK_WIDTH];
    nb_brick_lanes(brick, op->size.side[0], xs, ys);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++) {
        rights[lane] = ((int32_t)xs[lane] + op->origin[0] + 0.5) / side[0] - 0.5;
        ups[lane] = 0.5 - ((int32_t)ys[lane] + op->origin[1] + 0.5) / side[1];
    }
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++) {
        double x = __builtin_fabs(rights[lane]), y = __builtin_fabs(ups[lane]), larger = x > y ? x : y;
        double tangent = (x < y ? x : y) / (larger > DBL_MIN ? larger : DBL_MIN);
        tangent /= 1 + __builtin_sqrt(1 + tangent * tangent);
        tangent /= 1 + __builtin_sqrt(1 + tangent * tangent);
        double q = tangent * tangent;
        tangents[lane] = tangent * (1 - q * (1.0 / 3 - q * (1.0 / 5 - q * (1.0 / 7 - q * (1.0 / 9 - q / 11)))));
        distances[lane] = 2 * __builtin_sqrt(x * x + y * y);
    }
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane++) {
        double turns = tangents[lane] * 0.63661977236758134; /* 4 / (2 pi) */
        turns = __builtin_fabs(rights[lane]) > __builtin_fabs(ups[lane]) ? 0.25 - turns : turns;
        turns = ups[lane] < 0 ? 0.5 - turns : turns;
        find_span(&along[0], lane, rights[lane] < 0 ? 1 - turns : turns, side[0], warp->tile[0]);
        find_span(&along[1], lane, NB_MIN(distances[lane], 1), side[1], false);
    }
}

/* Which axes need interpolating. */
typedef enum { ONLY_X, ONLY_Y, X_AND_Y, ALL } shape;

/* One slice of a brick. Each step goes over all its lanes, so that the scattered loads overlap. A lane reads a pair of
 * voxels along x from each of two rows, in one slice or two. With one axis, it reads one pair along that. */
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

NB_INLINE void fetch(cells *c, size_t lane, const float *const *slices, const float *own, shape way, bool at_border) {
    const size_t count = way == ALL ? 4 : way == X_AND_Y ? 2 : 1;
    NB_UNROLL
    for (size_t n = 0; n < count; n++) {
        const float *first = (way == ALL ? slices[c->along[2].index[n >> 1][lane]] : own) + c->rows[n & 1][lane];
        if (way == ONLY_Y) {
            c->pairs[n][lane][0] = *first;
            c->pairs[n][lane][1] = own[c->rows[1][lane]];
        } else if (at_border) {
            c->pairs[n][lane][0] = *first;
            c->pairs[n][lane][1] = first[(int32_t)(c->along[0].index[1][lane] - c->along[0].index[0][lane])];
        } else {
            memcpy(c->pairs[n][lane], first, sizeof(float[2]));
        }
    }
}

NB_INLINE nb_floats between_pairs(const cells *c, size_t lane, size_t n, int axis_of_pair) {
    const float *pairs = (const float *)c->pairs[n] + 2 * lane;
    nb_floats low = nb_load(pairs), high = nb_load(pairs + NB_LANES);
    return nb_lerp(nb_every_other(low, high, 0), nb_every_other(low, high, 1),
                   nb_load(c->along[axis_of_pair].fraction + lane));
}

NB_INLINE nb_floats interpolate(const cells *c, size_t lane, size_t slice) {
    return nb_lerp(between_pairs(c, lane, 2 * slice, 0), between_pairs(c, lane, 2 * slice + 1, 0),
                   nb_load(c->along[1].fraction + lane));
}

NB_INLINE void sample_slice(cells *c, const float *const *slices, size_t z, const float *later, float *values,
                            shape way) {
    const float *own = slices[z];
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        NB_UNROLL
        for (size_t i = 0; i < NB_LANES; i += 2)
            __builtin_prefetch(later + c->rows[way == ONLY_X ? 0 : i / 2 % 2][lane + i]);
        if (way != ONLY_Y && c->at_border[lane / NB_LANES]) {
            for (size_t i = 0; i < NB_LANES; i++)
                fetch(c, lane + i, slices, own, way, true);
            continue;
        }
        NB_UNROLL
        for (size_t i = 0; i < NB_LANES; i++)
            fetch(c, lane + i, slices, own, way, false);
    }
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats value = way <= ONLY_Y ? between_pairs(c, lane, 0, way == ONLY_Y) : interpolate(c, lane, 0);
        nb_store(values + lane,
                 way == ALL ? nb_lerp(value, interpolate(c, lane, 1), nb_load(c->along[2].fraction + lane)) : value);
    }
}

NB_INLINE void warp_brick(const nb_warp *warp, const nb_brick *brick, float *values, shape way) {
    cells c;
    uint32_t places[3][NB_BRICK_WIDTH];
    if (warp->amount)
        nb_brick_lanes(brick, warp->size.side[0], places[0], places[1]);
    else
        memset(places, 0, sizeof places); /* A point is a move from the first voxel. */
    if (warp->polar)
        move_round(c.along, warp, brick);
    for (size_t z = brick->z, row = 0; z < brick->z + brick->depth; z++, row += NB_BRICK_WIDTH) {
        for (size_t lane = 0; way == ALL && warp->amount && lane < NB_BRICK_WIDTH; lane += NB_LANES)
            nb_store_words(places[2] + lane, nb_splat_word((uint32_t)z));
        for (size_t n = 0; !warp->polar && n < (way == ALL ? 3 : 2); n++) {
            if (row > 0 && n < 2 && (warp->is_straight || !warp->by[n]))
                continue;
            axis a = {warp->by[n], warp->amount ? 1 : 1 / (float)warp->size.side[n],
                      warp->amount ? warp->amount[n] : 0.5f, (int32_t)warp->size.side[n]};
            if (warp->tile[n])
                move(&c.along[n], a, places[n], row, true);
            else
                move(&c.along[n], a, places[n], row, false);
        }
        if (row == 0 || !(warp->polar || warp->is_straight))
            locate(&c, warp->size.side[0]);
        sample_slice(&c, warp->slices, z, warp->slices[z + AHEAD < brick->z + brick->depth ? z + AHEAD : z],
                     values + row, way);
    }
}

void NB_KERNEL(nb_warp_kernel)(const nb_warp *warp, const nb_brick *brick, float *values) {
    if (warp->polar || (warp->by[0] && warp->by[1] && !warp->by[2]))
        warp_brick(warp, brick, values, X_AND_Y);
    else if (warp->by[2])
        warp_brick(warp, brick, values, ALL);
    else if (warp->by[1])
        warp_brick(warp, brick, values, ONLY_Y);
    else
        warp_brick(warp, brick, values, ONLY_X);
}
