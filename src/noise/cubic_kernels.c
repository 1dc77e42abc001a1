/* Value and Perlin noise. Both separate by axis: each lattice plane is blended along x and y once, and a voxel only
 * blends the two planes around it. */
#include "noise/lanes.h"

/* The four corners of each lane's cell in x and y. */
typedef struct {
    nb_lane_keys key[4];
    nb_lane_floats fade_x, fade_y;                    /* value */
    nb_lane_floats weight[4], along_x[4], along_y[4]; /* Perlin: the weight, and that times the distance */
} corners;

typedef struct {
    nb_floats height;
    nb_floats slope; /* Perlin: along z */
} plane;

/* So many vectors go up through z together, and share the work of stepping from slice to slice. */
enum { GROUP = 4 };

NB_INLINE void find_corners(corners *c, const nb_grid_octave *octave, nb_row_part run, bool perlin) {
    for (size_t i = 0, lane = run.lane; i < run.count; i += NB_LANES, lane += NB_LANES) {
        const nb_taps x[2] = {nb_taps_along(octave->x[0], run.x + i), nb_taps_along(octave->x[1], run.x + i)};
        const nb_taps y[2] = {nb_taps_across(octave->y[0], run, lane), nb_taps_across(octave->y[1], run, lane)};
        nb_floats fade_x = nb_fades(x[0].distance), fade_y = nb_fades(y[0].distance);
        if (!perlin) {
            nb_store(c->fade_x + lane, fade_x);
            nb_store(c->fade_y + lane, fade_y);
        }
        NB_UNROLL
        for (int n = 0; n < 4; n++) {
            nb_store_words(c->key[n] + lane, x[n & 1].key ^ y[n >> 1].key);
            if (!perlin)
                continue;
            nb_floats weight = (n & 1 ? fade_x : 1.0f - fade_x) * (n >> 1 ? fade_y : 1.0f - fade_y);
            nb_store(c->weight[n] + lane, weight);
            nb_store(c->along_x[n] + lane, weight * x[n & 1].distance);
            nb_store(c->along_y[n] + lane, weight * y[n >> 1].distance);
        }
    }
}

/* Blending as a + (b - a) t keeps a constant exactly constant, which `renormalize` would otherwise blow up. */
NB_INLINE plane value_plane(const corners *c, size_t lane, uint32_t z_key) {
    nb_floats v[4], fade_x = nb_load(c->fade_x + lane);
    NB_UNROLL
    for (int n = 0; n < 4; n++)
        v[n] = nb_vertex_numbers(nb_load_words(c->key[n] + lane) ^ z_key, NB_TIMES_X);
    return (plane){.height =
                       nb_lerp(nb_lerp(v[0], v[1], fade_x), nb_lerp(v[2], v[3], fade_x), nb_load(c->fade_y + lane))};
}

NB_INLINE plane perlin_plane(const corners *c, size_t lane, uint32_t z_key) {
    nb_floats height[4], slope[4];
    NB_UNROLL
    for (int n = 0; n < 4; n++) {
        nb_words key = nb_load_words(c->key[n] + lane) ^ z_key;
        height[n] = nb_vertex_numbers(key, NB_TIMES_X) * nb_load(c->along_x[n] + lane) +
                    nb_vertex_numbers(key, NB_TIMES_Y) * nb_load(c->along_y[n] + lane);
        slope[n] = nb_vertex_numbers(key, NB_TIMES_Z) * nb_load(c->weight[n] + lane);
    }
    return (plane){(height[0] + height[1]) + (height[2] + height[3]), (slope[0] + slope[1]) + (slope[2] + slope[3])};
}

NB_INLINE plane hash_plane(const corners *c, size_t lane, uint32_t z_key, bool perlin) {
    return perlin ? perlin_plane(c, lane, z_key) : value_plane(c, lane, z_key);
}

/* terms.a holds the scaled weights of the planes below and above, and terms.b those times the distances. */
NB_INLINE nb_floats blend_planes(plane below, plane above, const nb_slice_terms *terms, bool perlin) {
    return perlin ? (below.height * terms->a[0] + above.height * terms->a[1]) +
                        (below.slope * terms->b[0] + above.slope * terms->b[1])
                  : below.height * terms->scale + (above.height - below.height) * terms->a[1];
}

NB_INLINE void add_group(const nb_grid_octave *octave, const nb_octave_pass *pass, const corners *c, size_t lane,
                         bool perlin, bool may_fold) {
    const nb_slice_terms *terms = &octave->z[pass->z], *end = terms + pass->depth;
    nb_slice_sum sum = nb_first_slice(octave, pass);
    plane below[GROUP], above[GROUP] = {0};
    for (int32_t top = terms->first - 1; terms < end;) {
        if (top != terms->first) {
            NB_UNROLL
            for (size_t i = 0; i < GROUP; i++)
                above[i] = hash_plane(c, lane + i * NB_LANES, terms->keys[0], perlin);
        }
        top = terms->first + 1;
        NB_UNROLL
        for (size_t i = 0; i < GROUP; i++) {
            below[i] = above[i];
            above[i] = hash_plane(c, lane + i * NB_LANES, terms->keys[1], perlin);
        }
        do {
            const nb_slice_terms here = *terms; /* which no store can change */
            NB_UNROLL
            for (size_t i = 0; i < GROUP; i++)
                nb_add_octave(&sum, lane + i * NB_LANES, blend_planes(below[i], above[i], &here, perlin), may_fold);
            nb_next_slice(&sum);
        } while (++terms < end && terms->first + 1 == top);
    }
}

NB_INLINE void add_cubic(const nb_grid_octave *octave, const nb_octave_pass *pass, bool perlin) {
    corners c;
    for (size_t i = 0; i < pass->run_count; i++)
        find_corners(&c, octave, pass->runs[i], perlin);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += GROUP * NB_LANES) {
        if (octave->noise->fold == NB_FOLD_NONE)
            add_group(octave, pass, &c, lane, perlin, false);
        else
            add_group(octave, pass, &c, lane, perlin, true);
    }
}

void NB_KERNEL(nb_value_kernel)(const nb_grid_octave *octave, const nb_octave_pass *pass) {
    add_cubic(octave, pass, false);
}

void NB_KERNEL(nb_perlin_kernel)(const nb_grid_octave *octave, const nb_octave_pass *pass) {
    add_cubic(octave, pass, true);
}
