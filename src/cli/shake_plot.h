/* The rows of `noisebake shake`, and their plot. */
#ifndef NB_CLI_SHAKE_PLOT_H
#define NB_CLI_SHAKE_PLOT_H

#include "base/text.h"
#include "runtime/noisebake.h"

enum { NB_SHAKE_COLUMNS = 7 };

/* Trauma, x, y, z, pitch, yaw and roll, at a time in seconds. */
typedef struct {
    double time;
    float values[NB_SHAKE_COLUMNS];
} nb_shake_row;

extern const char *const nb_shake_columns[NB_SHAKE_COLUMNS];

/* Appends an SVG document with one strip for each column, scaled to the maxima of `def`. `count` is at least 1. */
void nb_plot_shake(const nb_shake_row *rows, size_t count, const nb_shake_def *def, nb_text *svg);

#endif
