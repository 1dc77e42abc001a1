/* Noise at any points: the point sampler of runtime/noise.c, a vector at a time and in floats. */
#include "noise/wide_worley.h"

/* One axis of a lattice, counted in `steps` indices to a box. */
typedef struct {
    float boxes, offset;
    int32_t period; /* in indices; 0 where it does not repeat */
    uint32_t seed;
} axis_of;

NB_INLINE axis_of axis_in(const nb_lattice *lattice, int axis, int steps) {
    return (axis_of){(float)(lattice->boxes[axis] * steps), (float)(lattice->offset[axis] * steps),
                     (int32_t)lattice->period[axis] * steps, lattice->seed[axis]};
}

/* Further out than this, a float has no fraction left. */
NB_INLINE nb_floats position_on(axis_of a, nb_floats u) {
    u = nb_min(nb_max(u, nb_splat(-0x1p24f)), nb_splat(0x1p24f));
    if (a.period)
        return (u - nb_to_floats(nb_floor_ints(u))) * a.boxes + a.offset;
    return nb_min(nb_max(u * a.boxes, nb_splat(-0x1p26f)), nb_splat(0x1p26f)) + a.offset;
}

/* As nb_axis_key(), for an index that is at most `laps` periods outside. A large period may have been rounded as a
 * float, which the margin of one lap covers. */
NB_INLINE nb_words key_at(axis_of a, nb_ints index, int laps) {
    for (int lap = 0; lap < (a.period > 0 && a.period < 8 ? laps : 1); lap++)
        index += (index >> 31 & a.period) - ((index >= a.period) & a.period);
    return nb_mix_words(a.seed + (nb_words)index * 0x9e3779b9u);
}

NB_INLINE nb_taps cubic_tap(axis_of a, nb_floats position, int step) {
    nb_ints cell = nb_floor_ints(position);
    return (nb_taps){(position - nb_to_floats(cell)) - (float)step, key_at(a, cell + step, 4)};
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
                     key_at(axis_in(lattice, axis, 2), 2 * box + plane, 4)};
}

/* The nearest index of this parity, and how far the position is past it. */
NB_INLINE nb_ints nearest_index(nb_floats steps, int parity, float spacing, nb_floats *distance) {
    nb_ints index = 2 * nb_floor_ints((steps - (float)parity) * 0.5f + 0.5f) + parity;
    *distance = (steps - nb_to_floats(index)) * spacing;
    return index;
}

NB_INLINE nb_taps simplex_tap(const nb_lattice *lattice, int axis, nb_floats u, int kind, int odd) {
    const nb_simplex_form *form = nb_simplex_form_of(lattice->turned);
    axis_of a = axis_in(lattice, axis, form->steps[axis]);
    nb_taps tap;
    nb_ints index = nearest_index(position_on(a, u) - (float)form->shift[kind][axis], axis == 0 ? odd : odd ^ form->color[kind],
                                  (float)(form->box[axis] / form->steps[axis]), &tap.distance);
    tap.key = key_at(a, index, 4);
    return tap;
}

static void find_taps(const nb_noise *noise, const nb_lattice *lattice, int axis, const float *points, int count,
                      const nb_tap_table *tables) {
    nb_worley_search search = nb_worley_search_of(noise);
    for (int n = 0; n < count; n++) {
        int plane = n / NB_WORLEY_MOST_TAPS, step = nb_worley_step(&search, n % NB_WORLEY_MOST_TAPS);
        bool is_used = noise->type != NB_NOISE_WORLEY || (n % NB_WORLEY_MOST_TAPS < search.taps[axis] && plane <= noise->hex);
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

/* The same for the first taps of the cubic lattice, which lie side by side. Each axis has a loop of its own, since one
 * for all would be too long for the CPU to overlap. */
NB_INLINE void find_cubic_taps(nb_lane_taps taps[3][3], const nb_lattice *lattice, const float *const points[3], int count) {
    for (int axis = 0; axis < 3; axis++) {
        const axis_of a = axis_in(lattice, axis, 1);
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
            nb_floats position = position_on(a, nb_load(points[axis] + lane));
            nb_ints cell = nb_floor_ints(position);
            nb_store(taps[axis][0].distance + lane, position - nb_to_floats(cell));
            cell -= count == 3;
            cell += (cell >> 31 & a.period) - ((cell >= a.period) & a.period);
            nb_words key = a.seed + (nb_words)cell * 0x9e3779b9u;
            NB_UNROLL
            for (int n = 0; n < count; n++) {
                nb_store_words(taps[axis][n].key + lane, nb_mix_words(key));
                cell += 1;
                nb_ints is_inside = cell != a.period;
                key = nb_select_words(is_inside, key + 0x9e3779b9u, nb_splat_word(a.seed));
                cell &= is_inside;
            }
        }
    }
}

NB_INLINE nb_floats slope_at(nb_words key, nb_floats x, nb_floats y, nb_floats z) {
    return nb_vertex_numbers(key, NB_TIMES_X) * x + nb_vertex_numbers(key, NB_TIMES_Y) * y +
           nb_vertex_numbers(key, NB_TIMES_Z) * z;
}

NB_INLINE void cubic_row(const nb_lattice *lattice, const float *const points[3], float *to, bool perlin) {
    nb_lane_taps taps[3][3];
    find_cubic_taps(taps, lattice, points, 2);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats x = nb_load(taps[0][0].distance + lane), y = nb_load(taps[1][0].distance + lane),
                  z = nb_load(taps[2][0].distance + lane), fade_x = nb_fades(x), fade_y = nb_fades(y), lines[4];
        NB_UNROLL
        for (int n = 0; n < 4; n++) {
            nb_words line = nb_load_words(taps[1][n & 1].key + lane) ^ nb_load_words(taps[2][n >> 1].key + lane);
            nb_floats ends[2];
            NB_UNROLL
            for (int i = 0; i < 2; i++) {
                nb_words key = line ^ nb_load_words(taps[0][i].key + lane);
                ends[i] = perlin ? slope_at(key, i ? x - 1.0f : x, n & 1 ? y - 1.0f : y, n >> 1 ? z - 1.0f : z)
                                 : nb_vertex_numbers(key, NB_TIMES_X);
            }
            lines[n] = nb_lerp(ends[0], ends[1], fade_x);
        }
        nb_floats noise = nb_lerp(nb_lerp(lines[0], lines[1], fade_y), nb_lerp(lines[2], lines[3], fade_y), nb_fades(z));
        nb_store(to + lane, noise * (perlin ? NB_PERLIN_SCALE * NB_UNIT : NB_UNIT));
    }
}

/* Of each kind of plane, only the one below a point and the one above it can be in reach. */
NB_INLINE void add_simplex_kind(const nb_lattice *lattice, const float *const points[3], float *to, bool turned, int kind) {
    const nb_simplex_form *form = nb_simplex_form_of(turned);
    const axis_of a[3] = {axis_in(lattice, 0, form->steps[0]), axis_in(lattice, 1, form->steps[1]), axis_in(lattice, 2, form->steps[2])};
    const int cycle = form->steps[2], first = kind / form->planes_per_step;
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats distances[2][2];
        nb_ints indices[2][2];
        NB_UNROLL
        for (int n = 0; n < 4; n++) {
            int axis = n >> 1, odd = n & 1;
            indices[axis][odd] = nearest_index(nb_load(points[axis] + lane) - (float)form->shift[kind][axis],
                                               axis == 0 ? odd : odd ^ form->color[kind],
                                               (float)(form->box[axis] / form->steps[axis]), &distances[axis][odd]);
        }
        nb_floats even = distances[0][0] * distances[0][0] + distances[1][0] * distances[1][0];
        nb_floats odd = distances[0][1] * distances[0][1] + distances[1][1] * distances[1][1];
        nb_ints take_odd = odd < even;
        nb_floats x = nb_select(take_odd, distances[0][1], distances[0][0]), y = nb_select(take_odd, distances[1][1], distances[1][0]);
        nb_words key = key_at(a[0], (nb_ints)nb_select_words(take_odd, (nb_words)indices[0][1], (nb_words)indices[0][0]), 4) ^
                       key_at(a[1], (nb_ints)nb_select_words(take_odd, (nb_words)indices[1][1], (nb_words)indices[1][0]), 4);
        nb_floats steps = nb_load(points[2] + lane), sum = kind ? nb_load(to + lane) : nb_splat(0);
        nb_ints plane = nb_floor_ints((steps - (float)first) * (1.0f / (float)cycle)) * cycle + first;
        NB_UNROLL
        for (int above = 0; above < 2; above++, plane += cycle) {
            nb_floats z = (steps - nb_to_floats(plane)) * (float)(form->box[2] / cycle);
            nb_floats weight = nb_positive_part(NB_SIMPLEX_REACH_SQUARED - z * z - nb_min(odd, even));
            weight *= weight;
            sum += weight * weight * slope_at(key ^ key_at(a[2], plane, 4), x, y, z);
        }
        nb_store(to + lane, kind + 1 < form->kinds ? sum : sum * (NB_SIMPLEX_SCALE * NB_UNIT));
    }
}

NB_INLINE void simplex_row(const nb_lattice *lattice, const float *const points[3], float *to, bool turned) {
    nb_lane_floats steps[3];
    for (int axis = 0; axis < 3; axis++) {
        const axis_of a = axis_in(lattice, axis, nb_simplex_form_of(turned)->steps[axis]);
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES)
            nb_store(steps[axis] + lane, position_on(a, nb_load(points[axis] + lane)));
    }
    const int kinds = turned ? 3 : 4;
    NB_UNROLL
    for (int kind = 0; kind < kinds; kind++)
        add_simplex_kind(lattice, (const float *const[]){steps[0], steps[1], steps[2]}, to, turned, kind);
}

/* The nearest point alone, which is what most Worley noise asks for. */
static void nearest_row(const nb_noise *noise, const nb_lattice *lattice, const float *const points[3], float *to) {
    nb_lane_taps taps[3][3];
    find_cubic_taps(taps, lattice, points, 3);
    const float spread = noise->jitter * (0.5f * NB_UNIT);
    for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES) {
        nb_floats nearest = nb_splat(1), x = nb_load(taps[0][0].distance + lane) + 0.5f;
        for (int k = 0; k < 3; k++) {
            nb_floats z = nb_load(taps[2][0].distance + lane) + (0.5f - (float)k);
            NB_UNROLL
            for (int n = 0; n < 9; n++) {
                int i = n % 3, j = n / 3;
                nb_words key = nb_load_words(taps[0][i].key + lane) ^ nb_load_words(taps[1][j].key + lane) ^ nb_load_words(taps[2][k].key + lane);
                offset p = {nb_vertex_numbers(key, NB_TIMES_X) * spread - (x - (float)i),
                            nb_vertex_numbers(key, NB_TIMES_Y) * spread - (nb_load(taps[1][0].distance + lane) + (0.5f - (float)j)),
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

static void fill_octave(const nb_noise *noise, const nb_lattice *lattice, const float *const points[3], float *to) {
    if (noise->type == NB_NOISE_VALUE)
        cubic_row(lattice, points, to, false);
    else if (noise->type == NB_NOISE_PERLIN)
        cubic_row(lattice, points, to, true);
    else if (noise->type == NB_NOISE_SIMPLEX && lattice->turned)
        simplex_row(lattice, points, to, true);
    else if (noise->type == NB_NOISE_SIMPLEX)
        simplex_row(lattice, points, to, false);
    else if (nb_worley_search_of(noise).plain && noise->feature <= NB_WORLEY_F1_SQUARED)
        nearest_row(noise, lattice, points, to);
    else
        worley_row(noise, lattice, points, to);
    for (size_t lane = 0; noise->even_contrast && lane < NB_BRICK_WIDTH; lane++)
        to[lane] *= nb_even_contrast_gain(noise->type, lattice, nb_lattice_position(lattice, 2, points[2][lane]));
}

static void fill_row(const nb_noise *noise, const float *const points[3], const float *start, float *values) {
    nb_slice_sum sum = nb_first_slice(&(nb_grid_octave){.noise = noise}, &(nb_octave_pass){.from = start, .to = values});
    for (const nb_lattice *lattice = noise->lattices; lattice < noise->lattices + noise->octaves; lattice++) {
        nb_lane_floats octave;
        fill_octave(noise, lattice, points, octave);
        float scale = lattice->amplitude * (noise->fold == NB_FOLD_NONE ? 0.5f : 1);
        for (size_t lane = 0; lane < NB_BRICK_WIDTH; lane += NB_LANES)
            nb_add_octave(&sum, lane, nb_load(octave + lane) * scale, true);
        sum.from = values;
    }
}

const nb_point_kernel_table NB_KERNEL(nb_point_kernels) = {find_taps, fill_row};
