/* Shake from trauma. Each channel is the noise along its own path, and a function of the seed and the phase alone. */
#include "lattice.h"
#include "motion.h"

/* The maximum stands for this many standard deviations: most of it is used, and about one value in 100 is clipped. */
#define DEVIATIONS 2.5
#define PERLIN_DEVIATION (0.2437 * NB_PERLIN_SCALE)

/* Five years at the default frequency. Up to here a double holds the phase to a millionth of a cycle. */
#define LONGEST_PHASE 4294967296.0

/* ---- The paths -------------------------------------------------------------------------------------------------- */

/* Unit vectors, far from the axes, the diagonals and each other. */
static const double headings[6][3] = {{0.8513, 0.4472, 0.2744},  {-0.3361, 0.7937, 0.5070},
                                      {0.5623, -0.2153, 0.7984}, {0.7321, -0.6180, -0.2865},
                                      {0.1892, 0.8844, -0.4267}, {-0.4655, -0.3027, 0.8317}};

/* A lattice that never repeats, with a seed of its own for each channel. */
static float perlin_channel(uint32_t seed, const double heading[3], double phase) {
    nb_lattice lattice;
    double position[3];
    memset(&lattice, 0, sizeof lattice);
    for (int axis = 0; axis < 3; axis++) {
        lattice.seed[axis] = seed = nb_mix(seed + 1);
        position[axis] = heading[axis] * phase + (double)seed / 4294967296.0;
    }
    return nb_perlin_octave(&lattice, position);
}

/* A tiling volume is a sum of a few strong waves. Along straight lines those can stay in step for minutes, between two
 * channels or two seeds. So the line also drifts, to a random place in the volume every 32 cycles. */
static float volume_channel(const nb_volume *volume, uint32_t seed, const double heading[3], double phase) {
    static const uint32_t times[3] = {NB_TIMES_X, NB_TIMES_Y, NB_TIMES_Z};
    uint32_t leg = (uint32_t)(phase / 32), from = nb_reseed(seed, leg), to = nb_reseed(seed, leg + 1);
    double progress = phase / 32 - leg, point[3];
    for (int axis = 0; axis < 3; axis++) {
        double drift = (from * times[axis]) * (1 - progress) + (to * times[axis]) * progress;
        point[axis] = heading[axis] * phase / 4 + drift / 4294967296.0;
    }
    return nb_volume_sample(volume, 0, point[0], point[1], point[2]);
}

static double channel_noise(const nb_shake *shake, int channel) {
    uint32_t seed = nb_reseed(shake->def.seed, (uint32_t)channel);
    float value = shake->volume.voxels ? volume_channel(&shake->volume, seed, headings[channel], shake->phase)
                                       : perlin_channel(seed, headings[channel], shake->phase);
    return nb_between(((double)nb_finite_or(value, shake->mean) - shake->mean) * shake->gain, -1, 1);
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

static nb_vec3 three_channels(const nb_shake *shake, int first, nb_vec3 maximum, double strength) {
    const float maxima[3] = {nb_amount(maximum.x), nb_amount(maximum.y), nb_amount(maximum.z)};
    double offsets[3] = {0, 0, 0};
    for (int i = 0; i < 3; i++)
        if (strength * maxima[i] > 0)
            offsets[i] = strength * maxima[i] * channel_noise(shake, first + i);
    return nb_vec3_of(offsets[0], offsets[1], offsets[2]);
}

nb_pose nb_shake_offset(const nb_shake *shake) {
    const nb_shake_def *def = &shake->def;
    float trauma = nb_shake_trauma(shake);
    double strength = trauma > 0 ? nb_amount(def->scale) * powf(trauma, nb_amount(def->exponent)) : 0;
    nb_pose pose = {three_channels(shake, 0, def->translation, strength),
                    three_channels(shake, 3, def->rotation, strength)};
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
