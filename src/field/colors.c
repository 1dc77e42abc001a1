#include "field/colors.h"

#include <float.h>

/* The values from `from` up to but not including `to`. */
typedef struct {
    float from, to;
    float start, per_value; /* (value - start) * per_value runs from 0 to 1 */
    float color[4], rise[4];
} segment;

static segment segment_of(const nb_color_stop *stops, size_t count, float value) {
    size_t passed = 0;
    for (size_t end = count; passed < end;) {
        size_t middle = passed + (end - passed) / 2;
        if ((float)stops[middle].position <= value)
            passed = middle + 1;
        else
            end = middle;
    }
    const nb_color_stop *before = &stops[passed > 0 ? passed - 1 : 0], *after = &stops[passed - (passed == count)];
    segment s = {.from = passed > 0 ? (float)before->position : -FLT_MAX,
                 .to = passed < count ? (float)after->position : FLT_MAX,
                 .start = (float)before->position};
    if (before != after && s.to - s.from >= FLT_MIN)
        s.per_value = 1 / (s.to - s.from);
    for (int channel = 0; channel < 4; channel++) {
        s.color[channel] = (float)before->rgba[channel] / 255;
        s.rise[channel] = (float)after->rgba[channel] / 255 - s.color[channel];
    }
    return s;
}

void nb_colors_apply(const nb_color_stop *stops, size_t stop_count, const float *values, size_t count,
                     float *const planes[4]) {
    segment s = {0};
    for (size_t i = 0; i < count; i++) {
        if (!(values[i] >= s.from && values[i] < s.to))
            s = segment_of(stops, stop_count, values[i]);
        float t = (values[i] - s.start) * s.per_value;
        for (int channel = 0; channel < 4; channel++)
            planes[channel][i] = s.color[channel] + s.rise[channel] * t;
    }
}
