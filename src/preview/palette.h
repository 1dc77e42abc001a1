/* Chooses 256 colours for many. It splits the group of colours with the largest error at its mean, along its widest
 * axis, until there are 256 groups. So a ramp gets all entries along its curve, and up to 256 colours stay exact. */
#ifndef NB_PREVIEW_PALETTE_H
#define NB_PREVIEW_PALETTE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { NB_PALETTE_SIZE = 256 };

typedef struct {
    uint8_t colors[NB_PALETTE_SIZE][3];
    uint32_t *table; /* for each 24-bit colour: how often it occurs, and after choosing, its entry */
} nb_palette;

/* In this order. Pixels are RGB, fewer than 2^32 in all, and only those that were counted can be mapped. */
bool nb_palette_start(nb_palette *palette, nb_error *error);
void nb_palette_count(nb_palette *palette, const uint8_t *pixels, size_t count);
bool nb_palette_choose(nb_palette *palette, nb_error *error);
void nb_palette_map(const nb_palette *palette, const uint8_t *pixels, size_t count, uint8_t *entries);
void nb_palette_free(nb_palette *palette);

#endif
