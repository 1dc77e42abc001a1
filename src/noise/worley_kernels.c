/* Worley noise. One vector of lanes goes up through z at a time. Each lattice plane gives it nine points, whose
 * distances along x and y hold for all slices. The steps are the point sampler's, so that both pick the same point. */
#include "noise/lanes.h"

typedef enum { NEAREST, TWO_NEAREST, NEAREST_CELL } search;

/* The three cells around each lane along x or y. */
typedef struct {
    nb_lane_floats distance[3]; /* past the cell's centre */
    nb_lane_keys key[3];
} neighbours;

typedef struct {
    nb_floats squared; /* along x and y */
    nb_floats z;       /* from the cell's centre */
} point;

typedef struct {
    point points[9];
    nb_words keys[9];
} plane;

typedef struct {
    nb_floats nearest, second;
    nb_words key;
} finding;

/* Slices that lie in one cell along z, and the keys of the planes around it. */
typedef struct {
    uint32_t slice, count;
    int32_t first, fresh; /* how many of the three planes the stretch before did not have */
    uint32_t z_keys[3];
} stretch;

NB_INLINE void find_neighbours(neighbours *x, neighbours *y, const nb_grid_octave *octave, nb_run run) {
    for (int n = 0; n < 3; n++) {
        nb_taps across = nb_taps_across(octave->y[n], run.y);
        for (size_t i = 0, lane = run.lane; i < run.count; i += NB_LANES, lane += NB_LANES) {
            nb_taps along = nb_taps_along(octave->x[n], run.x + i);
            nb_store(x->distance[n] + lane, along.distance - 0.5f);
            nb_store(y->distance[n] + lane, across.distance - 0.5f);
            nb_store_words(x->key[n] + lane, along.key);
            nb_store_words(y->key[n] + lane, across.key);
        }
    }
}

static size_t find_stretches(stretch *stretches, const nb_grid_octave *octave, const nb_pass *pass) {
    size_t count = 0;
    for (uint32_t slice = 0; slice < pass->depth; slice++) {
        int32_t first = octave->z[pass->z + slice].first, step = count ? first - stretches[count - 1].first : 3;
        if (step > 0) {
            stretch *next = &stretches[count++];
            *next = (stretch){.slice = slice, .first = first, .fresh = step < 3 ? step : 3};
            for (int n = 3 - next->fresh; n < 3; n++)
                next->z_keys[n] = nb_axis_key(&octave->lattice, 2, first + n, 1);
        }
        stretches[count - 1].count++;
    }
    return count;
}

NB_INLINE void hash_plane(plane *p, const neighbours *x, const neighbours *y, size_t lane, uint32_t z_key, float spread,
                          search mode) {
    NB_UNROLL
    for (int j = 0; j < 3; j++) {
        nb_words line_key = nb_load_words(y->key[j] + lane) ^ z_key;
        NB_UNROLL
        for (int i = 0; i < 3; i++) {
            nb_words key = nb_load_words(x->key[i] + lane) ^ line_key;
            nb_floats dx = nb_vertex_numbers(key, NB_TIMES_X) * spread - nb_load(x->distance[i] + lane);
            nb_floats dy = nb_vertex_numbers(key, NB_TIMES_Y) * spread - nb_load(y->distance[j] + lane);
            p->points[3 * j + i] = (point){dx * dx + dy * dy, nb_vertex_numbers(key, NB_TIMES_Z) * spread};
            if (mode == NEAREST_CELL)
                p->keys[3 * j + i] = key;
        }
    }
}

NB_INLINE void consider(finding *f, nb_floats squared, nb_words key, search mode) {
    if (mode == TWO_NEAREST)
        f->second = nb_least(f->second, nb_max(f->nearest, squared));
    if (mode == NEAREST_CELL)
        f->key = nb_select_words(squared < f->nearest, key, f->key);
    f->nearest = nb_least(squared, f->nearest);
}

NB_INLINE finding nothing_found(search mode) {
    return (finding){nb_splat(mode == NEAREST_CELL ? FLT_MAX : 1), nb_splat(1), nb_splat_word(0)};
}

NB_INLINE nb_floats feature_of(finding f, nb_worley_feature feature, search mode) {
    if (mode == NEAREST_CELL) {
        nb_words h = (f.key ^ f.key >> 16) * NB_MIX_FIRST;
        h = (h ^ h >> 15) * NB_MIX_SECOND;
        return nb_to_floats((nb_ints)(h ^ h >> 16)) * NB_UNIT;
    }
    nb_floats distance = mode == NEAREST           ? (feature == NB_WORLEY_F1 ? nb_sqrt(f.nearest) : f.nearest)
                         : feature == NB_WORLEY_F2 ? nb_sqrt(f.second)
                                                   : nb_sqrt(f.second) - nb_sqrt(f.nearest);
    return distance + distance - 1.0f;
}

NB_INLINE void add_finding(const nb_grid_octave *octave, const nb_pass *pass, size_t slice, size_t lane, finding f,
                           search mode) {
    nb_floats noise = feature_of(f, octave->feature, mode) * octave->z[pass->z + slice].scale;
    nb_add_octave(nb_slice_sum_at(octave, pass, slice), lane, noise, octave->fold != 0);
}

/* terms.a holds the distances past the three planes' centres. */
NB_INLINE finding search_all(const plane *const planes[3], const nb_slice_terms *terms, search mode) {
    finding f = nothing_found(mode);
    NB_UNROLL
    for (int k = 0; k < 3; k++) {
        NB_UNROLL
        for (int n = 0; n < 9; n++) {
            nb_floats dz = planes[k]->points[n].z - terms->a[k];
            consider(&f, planes[k]->points[n].squared + dz * dz, planes[k]->keys[n], mode);
        }
    }
    return f;
}

NB_INLINE void add_worley(const nb_grid_octave *octave, const nb_pass *pass, search mode) {
    neighbours x, y;
    for (size_t i = 0; i < pass->run_count; i++)
        find_neighbours(&x, &y, octave, pass->runs[i]);
    stretch stretches[NB_BRICK_DEPTH];
    size_t stretch_count = find_stretches(stretches, octave, pass);
    float spread = octave->jitter * (0.5f * NB_UNIT);

    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        plane ring[4];
        for (const stretch *s = stretches; s < stretches + stretch_count; s++) {
            for (int n = 3 - s->fresh; n < 3; n++)
                hash_plane(&ring[(s->first + n) & 3], &x, &y, lane, s->z_keys[n], spread, mode);
            const plane *planes[3] = {&ring[s->first & 3], &ring[(s->first + 1) & 3], &ring[(s->first + 2) & 3]};
            for (size_t slice = s->slice; slice < s->slice + s->count; slice++)
                add_finding(octave, pass, slice, lane, search_all(planes, &octave->z[pass->z + slice], mode), mode);
        }
    }
}

void NB_KERNEL(nb_worley_kernel)(const nb_grid_octave *octave, const nb_pass *pass) {
    if (octave->feature == NB_WORLEY_CELL)
        add_worley(octave, pass, NEAREST_CELL);
    else if (octave->feature == NB_WORLEY_F2 || octave->feature == NB_WORLEY_F2_F1)
        add_worley(octave, pass, TWO_NEAREST);
    else
        add_worley(octave, pass, NEAREST);
}
