/* usage: kernels ENGINE TYPE SIZE CELLS OCTAVES [turned|points]    Prints the best time, in seconds, to fill a cube of
 * floats.
 *
 * The last word turns the noise about z, or about all three axes, which takes the kernel for any points.
 * ENGINE is an instruction set for nb_bake(), or "stb" for stb_perlin. One thread; the buffer is already touched; the
 * preset is parsed inside the timed part. Apart from ENGINE this is what `make bench PEER=...` expects of a peer. */
#include "library/noisebake_bake.h"

#define STB_PERLIN_IMPLEMENTATION
#include <stb_perlin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { STB, RUNS = 3, ALIGNMENT = 64 };
static const char *const engines[] = {
    [STB] = "stb", [NB_SIMD_BASELINE] = "baseline", [NB_SIMD_AVX2] = "avx2", [NB_SIMD_AVX512] = "avx512"};

typedef struct {
    int engine;
    const char *type;
    size_t side;
    double cells;
    int octaves;
    const char *rotate;
} request;

static double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool fill_ours(const request *r, void *voxels, size_t bytes) {
    char text[200];
    snprintf(text, sizeof text,
             "{\"noise\": \"%.20s\", \"size\": %zu, \"frequency\": %g, \"octaves\": %d, \"rotate\": %s}", r->type,
             r->side, r->cells, r->octaves, r->rotate);
    nb_preset_def def = nb_preset_defaults();
    def.text = text;
    nb_preset *preset = nb_preset_create(&def);
    nb_bake_def bake = nb_bake_defaults();
    bake.format = NB_FORMAT_R32F;
    bake.simd = (nb_simd)r->engine;
    bake.voxels = voxels;
    bake.capacity = bytes;
    nb_result result = nb_bake(preset, &bake);
    nb_preset_destroy(preset);
    if (result != NB_RESULT_OK)
        fprintf(stderr, "%s: %s\n", text, nb_result_text(result));
    return result == NB_RESULT_OK;
}

static bool fill_stb(const request *r, float *voxels) {
    float step = (float)r->cells / (float)r->side;
    for (size_t z = 0; z < r->side; z++)
        for (size_t y = 0; y < r->side; y++)
            for (size_t x = 0; x < r->side; x++)
                *voxels++ =
                    stb_perlin_fbm_noise3((float)x * step, (float)y * step, (float)z * step, 2, 0.5f, r->octaves);
    return true;
}

int main(int argc, char **argv) {
    int engine = NB_SIMD_AVX512;
    bool is_whole = argc == 6 || argc == 7;
    while (is_whole && engine >= 0 && strcmp(argv[1], engines[engine]) != 0)
        engine--;
    size_t side = is_whole ? strtoul(argv[3], NULL, 10) : 0;
    if (engine < 0 || side < 1 || side > 1024) {
        fputs("usage: kernels baseline|avx2|avx512|stb value|simplex|perlin|worley SIZE CELLS OCTAVES\n", stderr);
        return 2;
    }
    request r = {engine,
                 argv[2],
                 side,
                 strtod(argv[4], NULL),
                 (int)strtol(argv[5], NULL, 10),
                 argc == 6                        ? "0"
                 : strcmp(argv[6], "turned") == 0 ? "30"
                                                  : "[20, 25, 30]"};
    size_t count = side * side * side, bytes = (count * sizeof(float) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    float *voxels = aligned_alloc(ALIGNMENT, bytes);
    if (!voxels)
        return 4;
    memset(voxels, 1, bytes);

    /* As many runs as a peer is expected to make, so that neither side gets more tries at a quiet moment. For the same
     * reason a run of a small cube fills it again and again, to last as long as one of 128^3. */
    size_t repeats = ((size_t)128 * 128 * 128 + count - 1) / count;
    double best = 1e9;
    bool ok = true;
    for (int run = 0; ok && run < (engine == STB ? 1 : RUNS); run++) {
        double start = seconds_now();
        for (size_t i = 0; ok && i < repeats; i++)
            ok = engine == STB ? fill_stb(&r, voxels) : fill_ours(&r, voxels, bytes);
        double seconds = (seconds_now() - start) / (double)repeats;
        best = seconds < best ? seconds : best;
    }
    printf("%.9f\n", best);
    free(voxels);
    return ok ? 0 : 4;
}
