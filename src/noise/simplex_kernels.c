/* Simplex noise, as a stack of lattice planes (see runtime/lattice.h). A lane has one vertex in reach in each, and
 * which depends only on the plane's kind. So the search is done once per brick and the hashing once per plane. */
#include "noise/lanes.h"

/* Room for the planes in reach, rounded up to a power of two. */
enum { RING = 8 };
/* So many vectors go up through z together, with their sums in registers. */
enum { GROUP = 8 };

/* Each lane's nearest vertex in the planes of one kind. */
typedef struct {
    nb_lane_keys key;
    nb_lane_floats x, y, squared;
} nearest;

typedef struct {
    nb_floats height[GROUP]; /* the vertex's gradient times the distance within the plane */
    nb_floats slope[GROUP];  /* the gradient along z */
} plane;

NB_INLINE void find_nearest(nearest *n, const nb_grid_octave *octave, int kind, nb_row_part run) {
    nb_tap_table even_table = octave->x[2 * kind], odd_table = octave->x[2 * kind + 1];
    for (size_t i = 0, lane = run.lane; i < run.count; i += NB_LANES, lane += NB_LANES) {
        nb_taps even_x = nb_taps_along(even_table, run.x + i), odd_x = nb_taps_along(odd_table, run.x + i);
        nb_taps even_y = nb_taps_across(octave->y[2 * kind], run, lane);
        nb_taps odd_y = nb_taps_across(octave->y[2 * kind + 1], run, lane);
        nb_floats even = even_x.distance * even_x.distance + even_y.distance * even_y.distance;
        nb_floats odd = odd_x.distance * odd_x.distance + odd_y.distance * odd_y.distance;
        nb_ints take_odd = odd < even;
        nb_store_words(n->key + lane, nb_select_words(take_odd, odd_x.key ^ odd_y.key, even_x.key ^ even_y.key));
        nb_store(n->x + lane, nb_select(take_odd, odd_x.distance, even_x.distance));
        nb_store(n->y + lane, nb_select(take_odd, odd_y.distance, even_y.distance));
        nb_store(n->squared + lane, nb_min(odd, even));
    }
}

NB_INLINE float least_of(const float *values) {
    nb_floats least = nb_load(values);
    NB_UNROLL
    for (size_t i = 1; i < GROUP; i++)
        least = nb_least(least, nb_load(values + i * NB_LANES));
    return nb_least_lane(least);
}

/* These compare with those of a float that is not negative as the floats do, and leave the vector units free. */
NB_INLINE int32_t bits_of(float v) {
    int32_t bits;
    memcpy(&bits, &v, sizeof bits);
    return bits;
}

NB_INLINE void hash_plane(plane *p, const nearest *n, size_t lane, uint32_t z_key) {
    NB_UNROLL
    for (size_t i = 0; i < GROUP; i++, lane += NB_LANES) {
        nb_words key = nb_load_words(n->key + lane) ^ z_key;
        p->height[i] = nb_vertex_numbers(key, NB_TIMES_X) * nb_load(n->x + lane) +
                       nb_vertex_numbers(key, NB_TIMES_Y) * nb_load(n->y + lane);
        p->slope[i] = nb_vertex_numbers(key, NB_TIMES_Z);
    }
}

/* `room` is what is left of the squared reach at the plane. */
NB_INLINE void add_plane(nb_floats noise[GROUP], const plane *p, const float *squared, float room, float distance,
                         bool is_first) {
    NB_UNROLL
    for (size_t i = 0; i < GROUP; i++) {
        nb_floats weight = nb_positive_part(room - nb_load(squared + i * NB_LANES));
        weight *= weight;
        nb_floats part = weight * weight * (p->height[i] + p->slope[i] * distance);
        noise[i] = is_first ? part : noise[i] + part;
    }
}

/* A plane that no lane reaches would add zeros, so it is neither summed nor hashed. terms.a holds what is left of the
 * squared reach at each plane, and terms.b the distance to it. */
NB_INLINE void add_group(const nb_grid_octave *octave, const nb_octave_pass *pass, const nearest *kinds, size_t lane,
                         bool turned, bool may_fold) {
    const nb_simplex_form *form = nb_simplex_form_of(turned);
    /* Each kind, and the least squared distance to its vertices, repeated so that the planes can start at any. */
    int32_t least[NB_SIMPLEX_MOST_KINDS + NB_SIMPLEX_MOST_PLANES];
    const nearest *cycle[NB_SIMPLEX_MOST_KINDS + NB_SIMPLEX_MOST_PLANES];
    NB_UNROLL
    for (int i = 0; i < form->kinds + form->planes; i++) {
        cycle[i] = &kinds[i % form->kinds];
        least[i] = i < form->kinds ? bits_of(least_of(cycle[i]->squared + lane)) : least[i - form->kinds];
    }

    /* Counting from a multiple of every cycle's length keeps the first, negative planes simple. */
    const int32_t origin = -60;
    plane ring[RING];
    uint32_t numbers[RING] = {0}; /* of the planes in it */
    nb_slice_sum sum = nb_first_slice(octave, pass);
    for (const nb_slice_terms *terms = &octave->z[pass->z], *end = terms + pass->depth; terms < end; terms++) {
        nb_floats noise[GROUP] = {0};
        uint32_t number = (uint32_t)(terms->first - origin);
        const nearest *const *vertices = &cycle[number % (uint32_t)form->kinds];
        const int32_t *bound = &least[number % (uint32_t)form->kinds];
        bool is_first = true;
        for (int i = 0; i < form->planes; i++, number++) {
            if (bits_of(terms->a[i]) <= bound[i])
                continue;
            plane *p = &ring[number % RING];
            if (numbers[number % RING] != number)
                hash_plane(p, vertices[i], lane, terms->keys[i]);
            numbers[number % RING] = number;
            if (is_first)
                add_plane(noise, p, vertices[i]->squared + lane, terms->a[i], terms->b[i], true);
            else
                add_plane(noise, p, vertices[i]->squared + lane, terms->a[i], terms->b[i], false);
            is_first = false;
        }
        float scale = terms->scale;
        NB_UNROLL
        for (size_t i = 0; i < GROUP; i++)
            nb_add_octave(&sum, lane + i * NB_LANES, noise[i] * scale, may_fold);
        nb_next_slice(&sum);
    }
}

NB_INLINE void add_simplex(const nb_grid_octave *octave, const nb_octave_pass *pass, bool turned, bool may_fold) {
    nearest kinds[NB_SIMPLEX_MOST_KINDS];
    for (int kind = 0; kind < nb_simplex_form_of(turned)->kinds; kind++)
        for (size_t i = 0; i < pass->run_count; i++)
            find_nearest(&kinds[kind], octave, kind, pass->runs[i]);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += GROUP * NB_LANES)
        add_group(octave, pass, kinds, lane, turned, may_fold);
}

void NB_KERNEL(nb_simplex_kernel)(const nb_grid_octave *octave, const nb_octave_pass *pass) {
    if (!octave->turned)
        add_simplex(octave, pass, false, true);
    else if (octave->noise->fold == NB_FOLD_NONE)
        add_simplex(octave, pass, true, false);
    else
        add_simplex(octave, pass, true, true);
}
