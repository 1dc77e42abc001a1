#include "cli/shake_plot.h"

#include <math.h>

const char *const nb_shake_columns[NB_SHAKE_COLUMNS] = {"trauma", "x", "y", "z", "pitch", "yaw", "roll"};

enum { LEFT = 110, WIDTH = 720, TOP = 16, STRIP = 56, GAP = 16, BOTTOM = TOP + NB_SHAKE_COLUMNS * (STRIP + GAP) - GAP };

typedef struct {
    double low, high;
    const char *unit, *color;
} strip;

/* The least of 1, 2 or 5 times a power of ten that gives at most ten steps. */
static double tick_step(double span) {
    double power = pow(10, floor(log10(span / 10))), needed = span / 10 / power;
    return power * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
}

static void draw_time_axis(double span, nb_text *svg) {
    double step = tick_step(span);
    for (int tick = 0; tick * step <= span * (1 + 1e-9); tick++) {
        double x = LEFT + WIDTH * tick * step / span;
        nb_text_printf(svg, "<path d=\"M%.1f %dV%d\" stroke=\"#e4e4e4\"/>\n", x, TOP, BOTTOM + 4);
        nb_text_printf(svg, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g s</text>\n", x, BOTTOM + 20,
                       tick * step);
    }
}

static void draw_strip(const nb_shake_row *rows, size_t count, int column, strip look, double span, nb_text *svg) {
    int top = TOP + column * (STRIP + GAP);
    nb_text_printf(svg, "<path d=\"M%d %dh%dv%dH%dz\" fill=\"none\" stroke=\"#bbb\"/>\n", LEFT, top, WIDTH, STRIP,
                   LEFT);
    nb_text_printf(svg, "<text x=\"12\" y=\"%d\" font-size=\"14\" fill=\"%s\">%s</text>\n", top + STRIP / 2 + 5,
                   look.color, nb_shake_columns[column]);
    for (int low = 0; low < 2; low++)
        nb_text_printf(svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%g%s</text>\n", LEFT - 6,
                       low ? top + STRIP : top + 9, low ? look.low : look.high, look.unit);
    nb_text_printf(
        svg, "<polyline id=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.3\" stroke-linejoin=\"round\" points=\"",
        nb_shake_columns[column], look.color);
    for (size_t i = 0; i < count; i++)
        nb_text_printf(svg, "%s%.2f,%.2f", i ? " " : "", LEFT + WIDTH * rows[i].time / span,
                       top + STRIP * (look.high - rows[i].values[column]) / (look.high - look.low));
    nb_text_add(svg, "\"/>\n");
}

void nb_plot_shake(const nb_shake_row *rows, size_t count, const nb_shake_def *def, nb_text *svg) {
    const float maxima[] = {def->translation.x, def->translation.y, def->translation.z,
                            def->rotation.x,    def->rotation.y,    def->rotation.z};
    double span = count > 1 ? rows[count - 1].time : 1;
    nb_text_printf(svg,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" "
                   "font-size=\"11\" fill=\"#444\">\n<title>Trauma and the six channels of shake</title>\n"
                   "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                   LEFT + WIDTH + 30, BOTTOM + 32);
    draw_time_axis(span, svg);
    draw_strip(rows, count, 0, (strip){0, 1, "", "#222"}, span, svg);
    for (int i = 0; i < 6; i++) {
        strip look = {-maxima[i], maxima[i], i < 3 ? "" : "&#176;", i < 3 ? "#0b69b3" : "#c2500a"};
        draw_strip(rows, count, i + 1, look, span, svg);
    }
    nb_text_add(svg, "</svg>\n");
}
