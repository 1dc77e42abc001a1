/* Worley noise with edges, another metric, fewer axes or hexagons: a search of up to 5 cells a side, from the middle
 * outwards. It skips each plane, row and cell that is too far from all lanes to matter. The steps are the point
 * sampler's, so that both pick the same point. */
#ifndef NB_NOISE_WIDE_WORLEY_H
#define NB_NOISE_WIDE_WORLEY_H

#include "noise/lanes.h"

/* Covers all rounding in a decision to skip, so that the result does not depend on which lanes share a vector. */
static const float MARGIN = 0.01f;

typedef struct {
    nb_lane_taps x[NB_MOST_TAPS], y[NB_MOST_TAPS];
    nb_taps z[NB_WORLEY_MOST_TAPS]; /* of the vector in hand */
    nb_worley_search search;
    nb_worley_feature feature;
    int taps_per_plane; /* 0 where all planes share their x and y taps */
} nb_wide_cells;

typedef struct {
    nb_floats x, y, z;
} offset;

typedef struct {
    nb_floats nearest, second, edge; /* as measure() gives them */
    nb_floats reach;                 /* no point beyond this can change them */
    nb_words key;
    offset own;
} finding;

/* What a search is after. An edge takes two: one for the cell's own point, and then one for its border. */
typedef enum { DISTANCES, OWN_POINT, BORDER } search_goal;

/* The distance, but squared if it is Euclidean. */
NB_INLINE nb_floats measure(nb_worley_metric metric, offset p) {
    return metric == NB_METRIC_MANHATTAN   ? nb_abs(p.x) + nb_abs(p.y) + nb_abs(p.z)
           : metric == NB_METRIC_CHEBYSHEV ? nb_max(nb_max(nb_abs(p.x), nb_abs(p.y)), nb_abs(p.z))
                                           : p.x * p.x + p.y * p.y + p.z * p.z;
}

/* The least distance along one axis to the point of a cell. */
NB_INLINE nb_floats gap(nb_floats past_centre, float spread) {
    return nb_positive_part(nb_abs(past_centre) - (spread / NB_UNIT + MARGIN));
}

NB_INLINE void consider_point(finding *f, offset p, nb_words key, nb_worley_metric metric, bool two, search_goal goal) {
    nb_floats distance = measure(metric, p);
    nb_ints nearer = distance < f->nearest;
    if (goal == OWN_POINT) {
        f->own = (offset){nb_select(nearer, p.x, f->own.x), nb_select(nearer, p.y, f->own.y),
                          nb_select(nearer, p.z, f->own.z)};
    } else {
        f->key = nb_select_words(nearer, key, f->key);
        f->second = nb_least(f->second, nb_max(f->nearest, distance));
    }
    f->nearest = nb_least(distance, f->nearest);
    f->reach = two ? f->second : f->nearest;
}

/* The own point gives 0 / 0, which nb_min() passes over. */
NB_INLINE void consider_border(finding *f, offset p) {
    offset step = {p.x - f->own.x, p.y - f->own.y, p.z - f->own.z};
    nb_floats along = 0.5f * ((p.x + f->own.x) * step.x + (p.y + f->own.y) * step.y + (p.z + f->own.z) * step.z);
    f->edge = nb_min(along * along / measure(NB_METRIC_EUCLIDEAN, step), f->edge);
}

/* A point's border with the own one is at least half as far as the point is farther. */
NB_INLINE void limit_border(finding *f) {
    nb_floats reach = nb_sqrt(f->nearest) + 2.0f * nb_sqrt(f->edge) + MARGIN;
    f->reach = reach * reach;
}

NB_INLINE void search_cells(const nb_wide_cells *c, size_t lane, finding *f, nb_worley_metric metric,
                            search_goal goal) {
    const float *spread = c->search.spread;
    bool two = goal == DISTANCES && (c->feature == NB_WORLEY_F2 || c->feature == NB_WORLEY_F2_F1);
    f->reach = nb_splat(FLT_MAX);
    for (int k = 0; k < c->search.taps[2]; k++) {
        const nb_lane_taps *xs = c->x + k * c->taps_per_plane, *ys = c->y + k * c->taps_per_plane;
        offset least = {.z = gap(c->z[k].distance, spread[2])};
        if (!nb_any_at_most(measure(metric, least), f->reach))
            continue;
        for (const nb_lane_taps *y = ys; y < ys + c->search.taps[1]; y++) {
            least = (offset){.y = gap(nb_load(y->distance + lane), spread[1]), .z = least.z};
            if (!nb_any_at_most(measure(metric, least), f->reach))
                continue;
            for (const nb_lane_taps *x = xs; x < xs + c->search.taps[0]; x++) {
                least.x = gap(nb_load(x->distance + lane), spread[0]);
                if (!nb_any_at_most(measure(metric, least), f->reach))
                    continue;
                nb_words key = nb_load_words(x->key + lane) ^ nb_load_words(y->key + lane) ^ c->z[k].key;
                offset p = {nb_vertex_numbers(key, NB_TIMES_X) * spread[0] - nb_load(x->distance + lane),
                            nb_vertex_numbers(key, NB_TIMES_Y) * spread[1] - nb_load(y->distance + lane),
                            nb_vertex_numbers(key, NB_TIMES_Z) * spread[2] - c->z[k].distance};
                if (goal == BORDER)
                    consider_border(f, p);
                else
                    consider_point(f, p, key, metric, two, goal);
            }
            if (goal == BORDER)
                limit_border(f);
        }
    }
}

NB_INLINE finding nothing_found(void) {
    return (finding){.nearest = nb_splat(FLT_MAX), .second = nb_splat(FLT_MAX), .edge = nb_splat(1)};
}

static inline nb_floats edge_at(const nb_wide_cells *c, size_t lane) {
    finding f = nothing_found();
    search_cells(c, lane, &f, NB_METRIC_EUCLIDEAN, OWN_POINT);
    search_cells(c, lane, &f, NB_METRIC_EUCLIDEAN, BORDER);
    return 2.0f * nb_sqrt(f.edge) - 1.0f;
}

NB_INLINE nb_floats feature_at(const nb_wide_cells *c, size_t lane, nb_worley_metric metric) {
    finding f = nothing_found();
    search_cells(c, lane, &f, metric, DISTANCES);
    if (c->feature == NB_WORLEY_CELL)
        return nb_cell_values(f.key);
    bool squared = metric == NB_METRIC_EUCLIDEAN;
    nb_floats nearest = nb_min(f.nearest, nb_splat(c->search.cap)), second = nb_min(f.second, nb_splat(c->search.cap));
    nb_floats f1 = squared ? nb_sqrt(nearest) : nearest, f2 = squared ? nb_sqrt(second) : second;
    const nb_floats features[] = {f1, squared ? nearest : f1 * f1, f2, f2 - f1};
    return 2.0f * features[c->feature & 3] - 1.0f;
}

NB_INLINE void nb_wide_cells_open(nb_wide_cells *c, const nb_noise *noise) {
    c->search = nb_worley_search_of(noise);
    c->feature = noise->feature;
    c->taps_per_plane = noise->hex ? NB_WORLEY_MOST_TAPS : 0;
}

NB_INLINE nb_floats nb_wide_worley_at(const nb_wide_cells *c, size_t lane, nb_worley_metric metric) {
    return c->feature == NB_WORLEY_EDGE    ? edge_at(c, lane)
           : metric == NB_METRIC_MANHATTAN ? feature_at(c, lane, NB_METRIC_MANHATTAN)
           : metric == NB_METRIC_CHEBYSHEV ? feature_at(c, lane, NB_METRIC_CHEBYSHEV)
                                           : feature_at(c, lane, NB_METRIC_EUCLIDEAN);
}

#endif
