/* The extended box filter of Gwosdek, Grewenig, Bruhn and Weickert (2011): a running sum over whole voxels, and a part
 * of the next one on each side, which gives a box any variance. */
#include "ops/lines.h"

#include "base/simd.h"

enum { LANES = NB_LANES / 2 };
typedef double doubles __attribute__((vector_size(8 * LANES), aligned(8)));
typedef float halves __attribute__((vector_size(4 * LANES), aligned(4)));
typedef struct {
    doubles lanes[NB_STRIP / LANES];
} row;

/* Adding this and taking it away rounds a value to 2^-28. Sums of such values are exact, so a voxel's result does not
 * depend on where its line starts, and the blur tiles to the bit. */
static const double ROUNDER = 0x1.8p24;
static const float LARGEST = 128;
enum { NARROW_MARGIN = 3 };

static void apply_box(row *rows, size_t count, size_t radius, double part) {
    const double share = 1 / (2 * (double)radius + 1 + 2 * part);
    row sum = {0};
    for (size_t i = 1; i <= 2 * radius + 1; i++) {
        NB_UNROLL
        for (size_t n = 0; n < NB_STRIP / LANES; n++)
            sum.lanes[n] += rows[i].lanes[n];
    }
    for (size_t i = 0; i < count; i++) {
        NB_UNROLL
        for (size_t n = 0; n < NB_STRIP / LANES; n++) {
            doubles next = rows[i + 2 * radius + 2].lanes[n];
            rows[i].lanes[n] = ((sum.lanes[n] + (rows[i].lanes[n] + next) * part) * share + ROUNDER) - ROUNDER;
            sum.lanes[n] += next - rows[i + 1].lanes[n];
        }
    }
}

/* Boxes of a voxel or two are too unlike a Gaussian, so there it is summed as it is, over `radius` voxels each way. */
static void apply_taps(row *rows, size_t count, size_t radius, double sigma) {
    double weights[NARROW_MARGIN + 1], total = -1;
    for (size_t tap = 0; tap <= radius; tap++) {
        weights[tap] = 1 / (1 + (double)(tap * tap) / (2 * sigma * sigma + 1e-9) * 0x1p-16);
        for (int squaring = 0; squaring < 16; squaring++) /* stands in for exp() */
            weights[tap] *= weights[tap];
        total += 2 * weights[tap];
    }
    for (size_t i = 0; i < count; i++) {
        NB_UNROLL
        for (size_t n = 0; n < NB_STRIP / LANES; n++) {
            const row *middle = rows + i + radius;
            doubles sum = middle->lanes[n];
            for (size_t tap = 1; tap <= radius; tap++)
                sum += ((middle - tap)->lanes[n] + (middle + tap)->lanes[n]) * weights[tap];
            rows[i].lanes[n] = sum * (1 / total);
        }
    }
}

void NB_KERNEL(nb_blur_kernel)(const nb_strip *strip, double sigma, bool wraps) {
    double variance = sigma * sigma / 3;
    size_t radius = (size_t)(0.5 * __builtin_sqrt(12 * variance + 1) - 0.5), length = strip->length;
    double r = (double)radius, part = (2 * r + 1) * (variance - r * (r + 1) / 3) / (2 * ((r + 1) * (r + 1) - variance));
    size_t margin = 3 * (radius + 1), from = wraps ? (length - margin % length) % length : 0;
    row *rows = strip->scratch;
    for (float *v = strip->values[0]; v < strip->values[length]; v += NB_LANES)
        nb_store(v, nb_min(nb_max(nb_load(v), nb_splat(-LARGEST)), nb_splat(LARGEST)));
    for (size_t i = 0; i < length + 2 * margin; i++) {
        NB_UNROLL
        for (size_t n = 0; n < NB_STRIP / LANES; n++) {
            halves v = *(const halves *)(strip->values[from] + n * LANES);
            rows[i].lanes[n] = (__builtin_convertvector(v, doubles) + ROUNDER) - ROUNDER;
        }
        from = from + 1 < length ? from + (wraps || i >= margin) : wraps ? 0 : from;
    }
    if (sigma < 1)
        apply_taps(rows, length, NARROW_MARGIN, sigma);
    for (size_t left = sigma < 1 ? 0 : 3; left-- > 0;)
        apply_box(rows, length + 2 * left * (radius + 1), radius, part);
    for (size_t i = 0; i < length; i++) {
        NB_UNROLL
        for (size_t n = 0; n < NB_STRIP / LANES; n++)
            *(halves *)(strip->values[i] + n * LANES) = __builtin_convertvector(rows[i].lanes[n], halves);
    }
}
