/* Noise at any points: the point sampler of runtime/noise.c, a vector at a time and in floats. */
#include "noise/wide_worley.h"

/* One axis of a lattice, counted in `steps` indices to a box. */
typedef struct {
    float boxes, offset;
    int32_t period; /* in indices; 0 where it does not repeat */
    uint32_t seed;
} axis_of;

/* One octave at a row of points. */
typedef struct {
    const nb_noise *noise;
    const nb_lattice *lattice;
    const nb_key_table *keys;
    const float *points[3];
} row;

NB_INLINE axis_of axis_in(const nb_lattice *lattice, int axis, int steps) {
    return (axis_of){(float)(lattice->boxes[axis] * steps), (float)(lattice->offset[axis] * steps),
                     (int32_t)lattice->period[axis] * steps, lattice->seed[axis]};
}

/* Wraps points on an axis that tiles, and keeps the others near enough for a float to have a fraction in every octave.
 */
static void bring_near(const nb_noise *noise, int axis, const float *points, float *to) {
    double boxes = 1;
    for (int i = 0; i < noise->octaves; i++)
        boxes = noise->lattices[i].boxes[axis] > boxes ? noise->lattices[i].boxes[axis] : boxes;
    const bool wraps = noise->lattices->period[axis];
    const nb_floats farthest = nb_splat(wraps ? 0x1p24f : (float)(0x1p26 / boxes));
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats u = points ? nb_min(nb_max(nb_load(points + lane), -farthest), farthest) : nb_splat(0);
        nb_store(to + lane, wraps ? u - nb_floor_moderate(u) + 0.0f : u);
    }
}

NB_INLINE nb_floats position_on(axis_of a, nb_floats u) {
    return u * a.boxes + a.offset;
}

/* As nb_axis_key(), for an index that is at most `laps` periods outside. A large period may have been rounded as a
 * float, which the margin of one lap covers. */
NB_INLINE nb_words key_within(axis_of a, nb_ints index, int laps) {
    for (int lap = 0; lap < laps; lap++)
        index += (index >> 31 & a.period) - ((index >= a.period) & a.period);
    return nb_mix_words(a.seed + (nb_words)index * 0x9e3779b9u);
}

NB_INLINE nb_words key_at(axis_of a, nb_ints index) {
    return a.period > 0 && a.period < 8 ? key_within(a, index, 4) : key_within(a, index, 1);
}

/* Turns the indices in the first of `count` taps into the keys of all, which lie `stride` apart. The points of a vector
 * mostly lie within a few cells, and looking their keys up takes a third of the time of hashing them.
 *
 * Such steps have short loops of their own, since one for all would be too long for the CPU to overlap. */
NB_INLINE void make_keys(axis_of a, nb_key_table table, nb_lane_taps *taps, int count, int stride) {
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_words index = nb_load_words(taps->key + lane);
        uint32_t middle = taps->key[lane + NB_LANES / 2], place = middle - NB_WINDOW / 2 - (uint32_t)table.first;
        nb_words in_window = index + NB_WINDOW / 2 - middle;
        if (__builtin_expect(place < table.count && nb_is_in_window(in_window), 1)) {
            NB_UNROLL
            for (int n = 0; n < count; n++)
                nb_store_words(taps[n].key + lane, nb_look_up_in_window(table.keys + place + n * stride, in_window));
        } else {
            NB_UNROLL
            for (int n = 0; n < count; n++)
                nb_store_words(taps[n].key + lane, key_at(a, (nb_ints)index + n * stride));
        }
    }
}

NB_INLINE nb_taps cubic_tap(axis_of a, nb_floats position, int step) {
    nb_ints cell = nb_floor_ints(position);
    return (nb_taps){(position - nb_to_floats(cell)) - (float)step, key_at(a, cell + step)};
}

NB_INLINE nb_taps worley_tap(const nb_lattice *lattice, bool hex, int axis, nb_floats u, int plane, int step) {
    axis_of a = axis_in(lattice, axis, 1);
    nb_floats position = position_on(a, u);
    if (!hex || axis == 2) {
        nb_taps tap = cubic_tap(a, position, hex ? 0 : step);
        return (nb_taps){tap.distance - 0.5f, tap.key};
    }
    position -= 0.5f * (float)plane;
    nb_ints box = nb_floor_ints(position) + step;
    return (nb_taps){(position - nb_to_floats(box) - 0.5f) * (axis == 1 ? (float)NB_HEX_BOX_HEIGHT : 1.0f),
                     key_at(axis_in(lattice, axis, 2), 2 * box + plane)};
}

/* The nearest index of this parity, and how far the position is past it. */
NB_INLINE nb_ints nearest_index(nb_floats steps, int parity, float spacing, nb_floats *distance) {
    nb_floats pairs = nb_floor_moderate(parity ? steps * 0.5f : steps * 0.5f + 0.5f);
    nb_floats index = parity ? pairs + pairs + 1.0f : pairs + pairs;
    *distance = (steps - index) * spacing;
    return nb_to_ints(index);
}

NB_INLINE nb_taps simplex_tap(const nb_lattice *lattice, int axis, nb_floats u, int kind, int odd) {
    const nb_simplex_form *form = nb_simplex_form_of(lattice->turned);
    axis_of a = axis_in(lattice, axis, form->steps[axis]);
    nb_taps tap;
    nb_ints index =
        nearest_index(position_on(a, u) - (float)form->shift[kind][axis], axis == 0 ? odd : odd ^ form->color[kind],
                      (float)(form->box[axis] / form->steps[axis]), &tap.distance);
    tap.key = key_at(a, index);
    return tap;
}

static void find_taps(const nb_noise *noise, const nb_lattice *lattice, int axis, const float *points, int count,
                      const nb_tap_table *tables) {
    nb_worley_search search = nb_worley_search_of(noise);
    for (int n = 0; n < count; n++) {
        int plane = n / NB_WORLEY_MOST_TAPS, step = nb_worley_step(&search, n % NB_WORLEY_MOST_TAPS);
        bool is_used =
            noise->type != NB_NOISE_WORLEY || (n % NB_WORLEY_MOST_TAPS < search.taps[axis] && plane <= noise->hex);
        axis_of a = axis_in(lattice, axis, 1);
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
            nb_floats u = nb_load(points + lane);
            nb_taps tap = !is_used                          ? (nb_taps){0}
                          : noise->type == NB_NOISE_SIMPLEX ? simplex_tap(lattice, axis, u, n / 2, n % 2)
                          : noise->type == NB_NOISE_WORLEY  ? worley_tap(lattice, noise->hex, axis, u, plane, step)
                                                            : cubic_tap(a, position_on(a, u), n);
            nb_store(tables[n].distance + lane, tap.distance);
            nb_store_words(tables[n].key + lane, tap.key);
        }
    }
}

/* The same for the first taps of the cubic lattice, which lie side by side. Only the first has a distance. */
NB_INLINE void find_cubic_taps(nb_lane_taps taps[3][3], const row *r, int count) {
    for (int axis = 0; axis < 3; axis++) {
        const axis_of a = axis_in(r->lattice, axis, 1);
        const float *points = r->points[axis];
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
            nb_floats position = position_on(a, nb_load(points + lane)), below = nb_floor_moderate(position);
            nb_store(taps[axis]->distance + lane, position - below);
            nb_store_words(taps[axis]->key + lane, (nb_words)(nb_to_ints(below) - (count == 3)));
        }
    }
    for (int axis = 0; axis < 3; axis++)
        make_keys(axis_in(r->lattice, axis, 1), r->keys[axis], taps[axis], count, 1);
}

NB_INLINE nb_floats slope_at(nb_words key, nb_floats x, nb_floats y, nb_floats z) {
    return nb_vertex_numbers(key, NB_TIMES_X) * x + nb_vertex_numbers(key, NB_TIMES_Y) * y +
           nb_vertex_numbers(key, NB_TIMES_Z) * z;
}

NB_INLINE void cubic_row(const row *r, float *to, bool perlin) {
    nb_lane_taps taps[3][3];
    nb_lane_floats fades[3], planes[2];
    find_cubic_taps(taps, r, 2);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        NB_UNROLL
        for (int axis = 0; axis < 3; axis++)
            nb_store(fades[axis] + lane, nb_fades(nb_load(taps[axis][0].distance + lane)));
    }
    for (int k = 0; k < 2; k++) {
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
            nb_floats x = nb_load(taps[0][0].distance + lane), y = nb_load(taps[1][0].distance + lane);
            nb_floats z = nb_load(taps[2][0].distance + lane) - (float)k, corners[4], fade_x = nb_load(fades[0] + lane);
            NB_UNROLL
            for (int n = 0; n < 4; n++) {
                nb_words key = (nb_load_words(taps[2][k].key + lane) ^ nb_load_words(taps[1][n >> 1].key + lane)) ^
                               nb_load_words(taps[0][n & 1].key + lane);
                corners[n] = perlin ? slope_at(key, n & 1 ? x - 1.0f : x, n >> 1 ? y - 1.0f : y, z)
                                    : nb_vertex_numbers(key, NB_TIMES_X);
            }
            nb_store(planes[k] + lane, nb_lerp(nb_lerp(corners[0], corners[1], fade_x),
                                               nb_lerp(corners[2], corners[3], fade_x), nb_load(fades[1] + lane)));
        }
    }
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES)
        nb_store(to + lane, nb_lerp(nb_load(planes[0] + lane), nb_load(planes[1] + lane), nb_load(fades[2] + lane)) *
                                (perlin ? NB_PERLIN_SCALE * NB_UNIT : NB_UNIT));
}

/* The two vertices along x or y that can be nearest in the planes of a kind. Their keys are still indices. */
NB_INLINE void find_pair(nb_lane_taps pair[2], const nb_lattice *lattice, int axis, const float *points, bool turned,
                         int kind) {
    const nb_simplex_form *form = nb_simplex_form_of(turned);
    axis_of a = axis_in(lattice, axis, form->steps[axis]);
    a.offset -= (float)form->shift[kind][axis];
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats steps = position_on(a, nb_load(points + lane)), distance;
        NB_UNROLL
        for (int odd = 0; odd < 2; odd++) {
            nb_ints index = nearest_index(steps, axis == 0 ? odd : odd ^ form->color[kind],
                                          (float)(form->box[axis] / form->steps[axis]), &distance);
            nb_store_words(pair[odd].key + lane, (nb_words)index);
            nb_store(pair[odd].distance + lane, distance);
        }
    }
}

/* Of each kind of plane, only the one below a point and the one above it can be in reach. */
NB_INLINE void add_simplex_kind(const row *r, nb_lane_taps xs[2], float *to, bool turned, int kind) {
    const nb_lattice *lattice = r->lattice;
    const float *const points[3] = {r->points[0], r->points[1], r->points[2]};
    const nb_simplex_form *form = nb_simplex_form_of(turned);
    const int cycle = form->steps[2], first = kind / form->planes_per_step;
    const axis_of along_z = axis_in(lattice, 2, cycle);
    nb_lane_taps ys[2], zs[2], x, y;
    nb_lane_floats room;
    if (kind == 0 || form->shift[kind][0] != form->shift[kind - 1][0]) {
        find_pair(xs, lattice, 0, points[0], turned, kind);
        for (int odd = 0; odd < 2; odd++)
            make_keys(axis_in(lattice, 0, form->steps[0]), r->keys[0], &xs[odd], 1, 0);
    }
    find_pair(ys, lattice, 1, points[1], turned, kind);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_taps near[2][2] = {{nb_taps_of(&xs[0], lane), nb_taps_of(&ys[0], lane)},
                              {nb_taps_of(&xs[1], lane), nb_taps_of(&ys[1], lane)}};
        nb_floats even = near[0][0].distance * near[0][0].distance + near[0][1].distance * near[0][1].distance;
        nb_floats odd = near[1][0].distance * near[1][0].distance + near[1][1].distance * near[1][1].distance;
        NB_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            nb_store((axis ? &y : &x)->distance + lane,
                     nb_select(odd < even, near[1][axis].distance, near[0][axis].distance));
            nb_store_words((axis ? &y : &x)->key + lane,
                           nb_select_words(odd < even, near[1][axis].key, near[0][axis].key));
        }
        nb_store(room + lane, NB_SIMPLEX_REACH_SQUARED - nb_min(odd, even));
    }
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats steps = position_on(along_z, nb_load(points[2] + lane)) - (float)first;
        nb_floats plane = nb_floor_moderate(steps * (1.0f / (float)cycle)) * (float)cycle;
        NB_UNROLL
        for (int above = 0; above < 2; above++)
            nb_store(zs[above].distance + lane,
                     (steps - plane) * (float)(form->box[2] / cycle) - (above ? (float)form->box[2] : 0.0f));
        nb_store_words(zs->key + lane, (nb_words)(nb_to_ints(plane) + first));
    }
    make_keys(axis_in(lattice, 1, form->steps[1]), r->keys[1], &y, 1, 0);
    make_keys(along_z, r->keys[2], zs, 2, cycle);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats sum = kind ? nb_load(to + lane) : nb_splat(0);
        NB_UNROLL
        for (int above = 0; above < 2; above++) {
            nb_taps z = nb_taps_of(&zs[above], lane);
            nb_floats weight = nb_positive_part(nb_load(room + lane) - z.distance * z.distance);
            weight *= weight;
            sum += weight * weight *
                   slope_at(nb_load_words(x.key + lane) ^ nb_load_words(y.key + lane) ^ z.key,
                            nb_load(x.distance + lane), nb_load(y.distance + lane), z.distance);
        }
        nb_store(to + lane, kind + 1 < form->kinds ? sum : sum * (NB_SIMPLEX_SCALE * NB_UNIT));
    }
}

NB_INLINE void simplex_row(const row *r, float *to, bool turned) {
    nb_lane_taps xs[2];
    const int kinds = turned ? 3 : 4;
    NB_UNROLL
    for (int kind = 0; kind < kinds; kind++)
        add_simplex_kind(r, xs, to, turned, kind);
}

/* The nearest point alone, which is what most Worley noise asks for. */
static void nearest_row(const row *r, float *to) {
    const nb_noise *noise = r->noise;
    nb_lane_taps taps[3][3];
    find_cubic_taps(taps, r, 3);
    const float spread = noise->jitter * (0.5f * NB_UNIT);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats nearest = nb_splat(1), x = nb_load(taps[0][0].distance + lane) + 0.5f;
        for (int k = 0; k < 3; k++) {
            nb_floats z = nb_load(taps[2][0].distance + lane) + (0.5f - (float)k);
            NB_UNROLL
            for (int n = 0; n < 9; n++) {
                int i = n % 3, j = n / 3;
                nb_words key = nb_load_words(taps[0][i].key + lane) ^ nb_load_words(taps[1][j].key + lane) ^
                               nb_load_words(taps[2][k].key + lane);
                offset p = {nb_vertex_numbers(key, NB_TIMES_X) * spread - (x - (float)i),
                            nb_vertex_numbers(key, NB_TIMES_Y) * spread -
                                (nb_load(taps[1][0].distance + lane) + (0.5f - (float)j)),
                            nb_vertex_numbers(key, NB_TIMES_Z) * spread - z};
                nearest = nb_least(measure(NB_METRIC_EUCLIDEAN, p), nearest);
            }
        }
        nb_store(to + lane, 2.0f * (noise->feature == NB_WORLEY_F1 ? nb_sqrt(nearest) : nearest) - 1.0f);
    }
}

static void worley_row(const nb_noise *noise, const nb_lattice *lattice, const float *const points[3], float *to) {
    nb_wide_cells c;
    nb_wide_cells_open(&c, noise);
    for (int axis = 0; axis < 2; axis++) {
        nb_tap_table tables[NB_MOST_TAPS];
        for (int n = 0; n < NB_MOST_TAPS; n++)
            tables[n] = (nb_tap_table){(axis ? c.y : c.x)[n].distance, (axis ? c.y : c.x)[n].key};
        find_taps(noise, lattice, axis, points[axis], c.search.taps[axis] + c.taps_per_plane, tables);
    }
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        for (int k = 0; k < c.search.taps[2]; k++)
            c.z[k] = worley_tap(lattice, noise->hex, 2, nb_load(points[2] + lane), k, nb_worley_step(&c.search, k));
        nb_store(to + lane, nb_wide_worley_at(&c, lane, noise->metric));
    }
}

static void fill_octave(const row *r, float *to) {
    const nb_noise *noise = r->noise;
    const nb_lattice *lattice = r->lattice;
    if (noise->type == NB_NOISE_VALUE)
        cubic_row(r, to, false);
    else if (noise->type == NB_NOISE_PERLIN)
        cubic_row(r, to, true);
    else if (noise->type == NB_NOISE_SIMPLEX && lattice->turned)
        simplex_row(r, to, true);
    else if (noise->type == NB_NOISE_SIMPLEX)
        simplex_row(r, to, false);
    else if (nb_worley_search_of(noise).plain && noise->feature <= NB_WORLEY_F1_SQUARED)
        nearest_row(r, to);
    else
        worley_row(noise, lattice, r->points, to);
    for (size_t lane = 0; noise->even_contrast && lane < NB_BRICK_WIDTH; lane++)
        to[lane] *= nb_even_contrast_gain(noise->type, lattice, nb_lattice_position(lattice, 2, r->points[2][lane]));
}

static void fill_row(const nb_grid_octave *octaves, const float *const given[3], const float *start, float *values) {
    const nb_noise *noise = octaves->noise;
    nb_lane_floats near[3];
    for (int axis = 0; axis < 3; axis++)
        bring_near(noise, axis, given[axis], near[axis]);
    nb_slice_sum sum = nb_first_slice(octaves, &(nb_octave_pass){.from = start, .to = values});
    for (int i = 0; i < noise->octaves; i++) {
        const nb_lattice *lattice = &noise->lattices[i];
        nb_lane_floats octave;
        fill_octave(&(row){noise, lattice, octaves[i].keys, {near[0], near[1], near[2]}}, octave);
        float scale = lattice->amplitude * (noise->fold == NB_FOLD_NONE ? 0.5f : 1);
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES)
            nb_add_octave(&sum, lane, nb_load(octave + lane) * scale, true);
        sum.from = values;
    }
}

const nb_point_kernel_table NB_KERNEL(nb_point_kernels) = {bring_near, find_taps, fill_row};
