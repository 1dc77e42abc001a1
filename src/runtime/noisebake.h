/* The noisebake runtime: noise, shake, camera and sway for games. MIT licence. */
#ifndef NOISEBAKE_H
#define NOISEBAKE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Noise ------------------------------------------------------------------------------------------------------ */

enum { NB_MAX_OCTAVES = 24, NB_MAX_CELLS = 1 << 24 };

typedef enum { NB_NOISE_VALUE, NB_NOISE_SIMPLEX, NB_NOISE_PERLIN, NB_NOISE_WORLEY } nb_noise_type;
typedef enum { NB_FOLD_NONE, NB_FOLD_BILLOW, NB_FOLD_RIDGED } nb_noise_fold;
typedef enum { NB_WORLEY_F1, NB_WORLEY_F1_SQUARED, NB_WORLEY_F2, NB_WORLEY_F2_F1, NB_WORLEY_CELL } nb_worley_feature;

typedef struct {
    double frequency, amplitude;
} nb_octave;

/* The keys of a flat preset, with the same names, meanings and defaults. */
typedef struct {
    nb_noise_type type;
    uint32_t seed;
    double frequency, scale[3], amplitude;
    int octaves;
    double lacunarity, gain;
    bool listed; /* the octaves are the first `octaves` of `list`, not a series */
    nb_octave list[NB_MAX_OCTAVES];
    nb_noise_fold fold;
    bool even_contrast;
    nb_worley_feature feature;
    double jitter;
    bool tile[3];
} nb_noise_def;

/* One octave, as nb_noise_make() lays it out. */
typedef struct {
    double cells[3];    /* across the volume, after tiling has rounded them */
    double boxes[3];    /* the same in the lattice's repeating boxes */
    double offset[3];   /* in boxes */
    uint32_t period[3]; /* in boxes; 0 on an axis that does not tile */
    uint32_t seed[3];
    float amplitude;
    bool turned; /* simplex only: the lattice's cube diagonal lies along z */
} nb_lattice;

typedef struct {
    nb_noise_type type;
    nb_noise_fold fold;
    nb_worley_feature feature;
    bool even_contrast;
    float jitter;
    int octaves;
    nb_lattice lattices[NB_MAX_OCTAVES];
} nb_noise;

nb_noise_def nb_noise_defaults(nb_noise_type type);

/* A setting that is out of range is moved to the nearest that is not. */
nb_noise nb_noise_make(const nb_noise_def *def);

/* The noise at a texture coordinate: 0 to 1 spans the volume, and tiled axes repeat. At a voxel's centre,
 * u = (x + 0.5) / width, this is the baked value before `renormalize` and the clamp, within 1e-5. */
float nb_noise_sample(const nb_noise *noise, double u, double v, double w);

#ifdef __cplusplus
}
#endif

#endif
