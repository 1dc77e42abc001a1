#include "field/warp.h"

#include "base/simd.h"

/* The two voxels around a moved position on one axis. */
typedef struct {
    nb_ints index[2];
    nb_floats fraction;
} span;

NB_INLINE nb_floats bounded(nb_floats v, float limit) {
    return nb_min(nb_max(v, nb_splat(-limit)), nb_splat(limit));
}

NB_INLINE nb_ints inside(nb_ints index, int32_t side, bool tile) {
    nb_ints under = index < 0, over = index >= side;
    if (tile)
        return index + (under & side) - (over & side);
    return (index & ~(under | over)) | (over & (side - 1));
}

/* The move is split into whole voxels and a fraction before the voxel's own index is added, so that the fraction is as
 * exact at the far end of a volume as at the near one. */
NB_INLINE span move(const nb_warp *warp, int axis, nb_ints index, nb_floats by) {
    int32_t side = (int32_t)warp->info->size.side[axis];
    bool tile = warp->info->tile[axis];
    nb_floats widths = bounded((by + by - 1.0f) * warp->amount[axis], tile ? 0x1p24f : 1);
    if (tile)
        widths -= nb_to_floats(nb_to_ints(widths));
    nb_floats voxels = widths * (float)side;
    nb_ints whole = nb_to_ints(voxels);
    whole += nb_to_floats(whole) > voxels;
    index = tile ? inside(index + whole, side, true) : index + whole;
    return (span){{inside(index, side, tile), inside(index + 1, side, tile)}, voxels - nb_to_floats(whole)};
}

NB_INLINE nb_floats sample(const nb_warp *warp, span x, span y, span z) {
    int32_t width = (int32_t)warp->info->size.side[0];
    size_t slice_voxels = nb_slice_voxels(warp->info->size);
    uint32_t within[4][NB_LANES], slices[2][NB_LANES];
    NB_UNROLL
    for (int n = 0; n < 4; n++)
        nb_store_words(within[n], (nb_words)(y.index[n >> 1] * width + x.index[n & 1]));
    nb_floats planes[2];
    NB_UNROLL
    for (int k = 0; k < 2; k++) {
        nb_store_words(slices[k], (nb_words)z.index[k]);
        nb_floats corners[4] = {{0}};
        NB_UNROLL
        for (int lane = 0; lane < NB_LANES; lane++) {
            const float *slice = warp->held + slices[k][lane] * slice_voxels;
            NB_UNROLL
            for (int n = 0; n < 4; n++)
                corners[n][lane] = slice[within[n][lane]];
        }
        planes[k] = nb_lerp(nb_lerp(corners[0], corners[1], x.fraction), nb_lerp(corners[2], corners[3], x.fraction),
                            y.fraction);
    }
    return nb_lerp(planes[0], planes[1], z.fraction);
}

void NB_KERNEL(nb_warp_kernel)(const nb_warp *warp, const nb_brick *brick, float *values) {
    uint32_t xs[NB_BRICK_WIDTH], ys[NB_BRICK_WIDTH];
    nb_brick_lanes(brick, warp->info->size.side[0], xs, ys);
    for (size_t slice = 0; slice < brick->depth; slice++) {
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
            size_t at = slice * NB_BRICK_WIDTH + lane;
            span x = move(warp, 0, (nb_ints)nb_load_words(xs + lane), nb_load(warp->by[0] + at));
            span y = move(warp, 1, (nb_ints)nb_load_words(ys + lane), nb_load(warp->by[1] + at));
            span z = move(warp, 2, (nb_ints)nb_splat_word(brick->z + (uint32_t)slice), nb_load(warp->by[2] + at));
            nb_store(values + at, sample(warp, x, y, z));
        }
    }
}
