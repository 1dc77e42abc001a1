/* Shake from trauma. Each channel is the noise along its own path, and a function of the seed and the phase alone. */
#include "lattice.h"
#include "numbers.h"

enum { CHANNELS = 6 };

/* The maximum stands for this many standard deviations, so most of it is used and about one value in 100 is clipped.
 * In a volume it stands for the furthest value, if that is nearer. */
#define DEVIATIONS 2.5
#define PERLIN_DEVIATION 0.19 /* along the line of sample_perlin() */

/* Five years at the default frequency. Up to here a double holds the phase to a millionth of a cycle. */
#define LONGEST_PHASE NB_TWO_TO_32

/* ---- The paths -------------------------------------------------------------------------------------------------- */

static float corner(nb_tap x, nb_tap y) {
    uint32_t key = x.key ^ y.key;
    return nb_vertex_number(key, NB_TIMES_X) * x.distance + nb_vertex_number(key, NB_TIMES_Y) * y.distance;
}

/* Perlin noise along the line y = 1/3, z = 0, where only four of a cell's corners count. It passes beside them, not
 * through them, where the noise is 0: a frequency equal to the frame rate could meet only those. */
static void sample_perlin(const uint32_t seeds[CHANNELS], double phase, float values[CHANNELS]) {
    for (int i = 0; i < CHANNELS; i++) {
        const nb_lattice lattice = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {seeds[i], 0, 0}, 1, false};
        double position = phase + seeds[i] / NB_TWO_TO_32;
        nb_tap x0 = nb_cubic_tap(&lattice, 0, position, 0), x1 = nb_cubic_tap(&lattice, 0, position, 1);
        nb_tap y0 = nb_cubic_tap(&lattice, 1, 1.0 / 3, 0), y1 = nb_cubic_tap(&lattice, 1, 1.0 / 3, 1);
        float left = nb_weigh(corner(x0, y0), corner(x0, y1), nb_fade(y0.distance));
        float right = nb_weigh(corner(x1, y0), corner(x1, y1), nb_fade(y0.distance));
        values[i] = nb_weigh(left, right, nb_fade(x0.distance)) * NB_UNIT;
    }
}

/* A tiling volume is a sum of a few strong waves. Along straight lines those can stay in step for minutes, between two
 * channels or two seeds. So each line also drifts, to a random place in the volume every 32 cycles. */
static void sample_volume(const nb_volume *volume, const uint32_t seeds[CHANNELS], double phase,
                          float values[CHANNELS]) {
    /* Unit vectors, away from the axes, the diagonals and each other. */
    static const double headings[CHANNELS][3] = {{0.8513, 0.4472, 0.2744},  {-0.3361, 0.7937, 0.5070},
                                                 {0.5623, -0.2153, 0.7984}, {0.7321, -0.6180, -0.2865},
                                                 {0.1892, 0.8844, -0.4267}, {-0.4655, -0.3027, 0.8317}};
    static const uint32_t times[3] = {NB_TIMES_X, NB_TIMES_Y, NB_TIMES_Z};
    uint32_t leg = (uint32_t)(phase / 32);
    nb_fixed_point points[CHANNELS];
    double progress = phase / 32 - leg, distance = phase / 4 * NB_TWO_TO_32;
    for (int i = 0; i < CHANNELS; i++) {
        uint32_t from = nb_mix(seeds[i] + leg), way = nb_mix(seeds[i] + leg + 1) - from;
        for (int axis = 0; axis < 3; axis++) {
            double moved = headings[i][axis] * distance + (int32_t)(way * times[axis]) * progress;
            points[i].along[axis] = from * times[axis] + (uint32_t)(int64_t)moved;
        }
    }
    nb_volume_gather(volume, 0, points, CHANNELS, values);
}

/* ---- Shake ------------------------------------------------------------------------------------------------------ */

nb_shake_def nb_shake_defaults(float unit) {
    nb_shake_def def;
    def.translation = nb_vec3_of(0.5 * unit, 0.5 * unit, 0.5 * unit);
    def.rotation = nb_vec3_of(2, 2, 2);
    def.frequency = 25;
    def.recovery = 1.5f;
    def.exponent = 2;
    def.sustain = 0;
    def.scale = 1;
    def.seed = 0;
    return def;
}

nb_shake_def nb_shake_blast_defaults(float unit) {
    nb_shake_def def = nb_shake_defaults(unit);
    def.translation = nb_vec3_of(unit, unit, unit);
    def.rotation = nb_vec3_of(15, 15, 10);
    def.exponent = 1;
    return def;
}

nb_shake nb_shake_make(nb_shake_def def) {
    nb_shake shake;
    memset(&shake, 0, sizeof shake);
    shake.def = def;
    shake.gain = (float)(1 / (DEVIATIONS * PERLIN_DEVIATION));
    return shake;
}

/* Measures at evenly spread points, not at every voxel: that takes no longer for a large volume, and sees the contrast
 * that is left between the voxels. */
nb_shake nb_shake_make_from_volume(nb_shake_def def, const nb_volume *volume) {
    nb_shake shake = nb_shake_make(def);
    if (!volume->voxels)
        return shake;
    double count = 0, mean = 0, squares = 0, least = 1e39, most = -1e39;
    for (int i = 0; i < 4096; i++) {
        float value = nb_volume_sample(volume, 0, i * 0.8191725134, i * 0.6710436067, i * 0.5497004779);
        if (!nb_is_finite(value))
            continue;
        double difference = value - mean;
        mean += difference / ++count;
        squares += difference * (value - mean);
        least = fmin(least, value);
        most = fmax(most, value);
    }
    double reach = squares > 0 ? fmin(DEVIATIONS * sqrt(squares / count), fmax(most - mean, mean - least)) : 0;
    shake.volume = *volume;
    shake.mean = (float)mean;
    shake.gain = reach > 1e-30 ? (float)(1 / reach) : 0;
    return shake;
}

static double sustained(const nb_shake *shake, double trauma) {
    double least = nb_between(nb_amount(shake->def.sustain), 0, 1);
    return nb_between(trauma, least, 1);
}

float nb_shake_trauma(const nb_shake *shake) {
    return (float)sustained(shake, shake->trauma);
}

void nb_shake_add(nb_shake *shake, float trauma) {
    if (nb_amount(trauma) > 0)
        shake->trauma = sustained(shake, sustained(shake, shake->trauma) + trauma);
}

void nb_shake_update(nb_shake *shake, float dt) {
    if (nb_amount(dt) == 0)
        return;
    double left = shake->trauma - (double)nb_amount(shake->def.recovery) * dt;
    shake->trauma = sustained(shake, left > 1e-6 ? left : 0); /* rounded dts must not leave a trace for another frame */
    shake->phase += (double)nb_amount(shake->def.frequency) * dt;
    if (shake->phase >= LONGEST_PHASE)
        shake->phase = fmod(shake->phase, LONGEST_PHASE);
}

static inline nb_vec3 times_maxima(const float values[3], nb_vec3 maxima) {
    nb_vec3 v = {values[0] * nb_amount(maxima.x), values[1] * nb_amount(maxima.y), values[2] * nb_amount(maxima.z)};
    return v;
}

nb_pose nb_shake_offset(const nb_shake *shake) {
    const nb_shake_def *def = &shake->def;
    nb_pose pose = {{0, 0, 0}, {0, 0, 0}};
    float trauma = nb_shake_trauma(shake), scale = nb_amount(def->scale);
    if (trauma == 0 || scale == 0)
        return pose;
    float strength = scale * powf(trauma, nb_amount(def->exponent)), values[CHANNELS];

    uint32_t seeds[CHANNELS];
    for (int i = 0; i < CHANNELS; i++)
        seeds[i] = nb_reseed(def->seed, (uint32_t)i);
    if (shake->volume.voxels)
        sample_volume(&shake->volume, seeds, shake->phase, values);
    else
        sample_perlin(seeds, shake->phase, values);

    for (int i = 0; i < CHANNELS; i++) {
        float noise = (nb_finite_or(values[i], shake->mean) - shake->mean) * shake->gain;
        values[i] = strength * (float)nb_between(noise, -1, 1);
    }
    pose.translation = times_maxima(values, def->translation);
    pose.rotation = times_maxima(values + 3, def->rotation);
    return pose;
}

/* ---- Causes ----------------------------------------------------------------------------------------------------- */

nb_explosion_def nb_explosion_defaults(float unit) {
    nb_explosion_def def = {0.6f, 45 * unit, NB_FALLOFF_DOME};
    return def;
}

float nb_explosion_trauma(const nb_explosion_def *explosion, float distance) {
    if (!nb_is_amount(distance))
        return 0;
    double d = nb_share(distance, nb_amount(explosion->range));
    const double falloffs[] = {1 - d * d, 1 - d, (1 - d) * (1 - d), 1 - d * d * (3 - 2 * d)};
    return (float)(nb_amount(explosion->trauma) * falloffs[explosion->falloff & 3]);
}

nb_landing_def nb_landing_defaults(float unit) {
    nb_landing_def def = {4.2f * unit, 8 * unit};
    return def;
}

float nb_landing_trauma(const nb_landing_def *landing, float drop) {
    return (float)nb_share(nb_amount(drop) - nb_amount(landing->safe_drop), nb_amount(landing->range));
}
