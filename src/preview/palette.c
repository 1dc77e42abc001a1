#include "preview/palette.h"

#include "base/memory.h"

#include <stdlib.h>

enum { ALL_COLORS = 1 << 24 };

typedef struct {
    uint32_t rgb, weight;
} counted_color;

typedef struct {
    counted_color *colors;
    size_t count;
    double mean[3];
    double error; /* the weighted sum of squared distances from the mean; 0 for a single colour */
    int widest;
} group;

static uint32_t pack(const uint8_t *pixel) {
    return (uint32_t)(pixel[0] | pixel[1] << 8 | pixel[2] << 16);
}

static uint32_t component(counted_color color, int axis) {
    return color.rgb >> (8 * axis) & 255;
}

static group measure(counted_color *colors, size_t count) {
    uint64_t weight = 0, sums[3] = {0}, squares[3] = {0};
    for (size_t i = 0; i < count; i++) {
        weight += colors[i].weight;
        for (int axis = 0; axis < 3; axis++) {
            uint64_t value = component(colors[i], axis);
            sums[axis] += value * colors[i].weight;
            squares[axis] += value * value * colors[i].weight;
        }
    }
    group result = {.colors = colors, .count = count};
    double spreads[3];
    for (int axis = 0; axis < 3; axis++) {
        result.mean[axis] = (double)sums[axis] / (double)weight;
        spreads[axis] = (double)squares[axis] - result.mean[axis] * (double)sums[axis];
        result.error += spreads[axis];
        if (spreads[axis] > spreads[result.widest])
            result.widest = axis;
    }
    return result;
}

/* Keeps the lower part in `whole` and returns the upper. Neither is empty, since the mean lies between unequal values.
 */
static group split(group *whole) {
    size_t lower = 0;
    for (size_t i = 0; i < whole->count; i++) {
        counted_color color = whole->colors[i];
        if (component(color, whole->widest) <= whole->mean[whole->widest]) {
            whole->colors[i] = whole->colors[lower];
            whole->colors[lower++] = color;
        }
    }
    group upper = measure(whole->colors + lower, whole->count - lower);
    *whole = measure(whole->colors, lower);
    return upper;
}

bool nb_palette_start(nb_palette *palette, nb_error *error) {
    *palette = (nb_palette){.table = nb_allocate(ALL_COLORS, sizeof *palette->table, error)};
    return palette->table;
}

void nb_palette_count(nb_palette *palette, const uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++)
        palette->table[pack(pixels + 3 * i)]++;
}

bool nb_palette_choose(nb_palette *palette, nb_error *error) {
    size_t distinct = 0;
    for (uint32_t rgb = 0; rgb < ALL_COLORS; rgb++)
        distinct += palette->table[rgb] > 0;
    counted_color *colors = nb_allocate(distinct, sizeof *colors, error);
    if (!colors)
        return false;
    for (uint32_t rgb = 0, filled = 0; filled < distinct; rgb++)
        if (palette->table[rgb] > 0)
            colors[filled++] = (counted_color){rgb, palette->table[rgb]};

    group groups[NB_PALETTE_SIZE] = {measure(colors, distinct)};
    uint32_t used = 1;
    for (; used < NB_PALETTE_SIZE && used < distinct; used++) {
        group *worst = groups;
        for (uint32_t i = 1; i < used; i++)
            if (groups[i].error > worst->error)
                worst = &groups[i];
        groups[used] = split(worst);
    }
    for (uint32_t entry = 0; entry < used; entry++) {
        for (int axis = 0; axis < 3; axis++)
            palette->colors[entry][axis] = (uint8_t)(groups[entry].mean[axis] + 0.5);
        for (size_t i = 0; i < groups[entry].count; i++)
            palette->table[groups[entry].colors[i].rgb] = entry;
    }
    free(colors);
    return true;
}

void nb_palette_map(const nb_palette *palette, const uint8_t *pixels, size_t count, uint8_t *entries) {
    for (size_t i = 0; i < count; i++)
        entries[i] = (uint8_t)palette->table[pack(pixels + 3 * i)];
}

void nb_palette_free(nb_palette *palette) {
    free(palette->table);
    palette->table = NULL;
}
