#include "preview/miniature.h"

#include "base/checked.h"
#include "base/memory.h"
#include "volume/recode.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    nb_sink sink;
    nb_miniature *miniature;
    nb_isa isa;
    bool detailed;
    uint32_t first;      /* the first slice of those chosen */
    nb_extent chosen;    /* the size of those, before shrinking */
    nb_volume_spec form; /* in which it is averaged */
    float *averages;     /* one shrunk slice for each channel; NULL if nothing shrinks */
    double sums[];       /* likewise */
} miniature_sink;

static nb_extent chosen_size(const nb_miniature_def *def, const nb_volume_spec *info) {
    return (nb_extent){{info->size.side[0], info->size.side[1], def->middle_slice ? 1 : info->size.side[2]}};
}

static nb_voxel_format voxel_format(const nb_miniature_def *def, const nb_volume_spec *info) {
    return (nb_voxel_format){def->detailed ? info->format.type : NB_UNORM8, info->channels};
}

static nb_extent fitted_size(const nb_miniature_def *def, const nb_volume_spec *info) {
    nb_extent size = chosen_size(def, info);
    nb_voxel_format format = voxel_format(def, info);
    for (uint32_t factor = 1;; factor++) {
        nb_extent fitted;
        uint32_t longest = 0;
        for (int axis = 0; axis < 3; axis++) {
            fitted.side[axis] = (uint32_t)nb_divide_up(size.side[axis], factor);
            longest = NB_MAX(longest, fitted.side[axis]);
        }
        if (longest == 1 ||
            (longest <= def->max_side && nb_extent_voxels(fitted) * nb_voxel_bytes(format) <= def->max_bytes))
            return fitted;
    }
}

uint64_t nb_miniature_memory(const nb_miniature_def *def, const nb_volume_spec *info) {
    nb_extent size = fitted_size(def, info);
    size_t shrinking = nb_extent_equal(size, chosen_size(def, info)) ? 0 : sizeof(double) + sizeof(float);
    return nb_extent_voxels(size) * nb_voxel_bytes(voxel_format(def, info)) +
           nb_slice_voxels(size) * (size_t)info->channels * shrinking;
}

static void summarize(nb_channel_summary *summary, const float *values, size_t count, bool is_vector) {
    float min = summary->min, max = summary->max;
    double sum = summary->sum;
    for (size_t i = 0; i < count; i++) {
        float value = values[i], unit = is_vector ? 0.5f + 0.5f * value : value;
        min = NB_MIN(min, value);
        max = NB_MAX(max, value);
        sum += value;
        summary->low += unit <= 0;
        summary->high += unit >= 1;
        summary->histogram[(int)((unit > 0 ? NB_MIN(unit, 1) : 0) * 255.0 + 0.5)]++;
    }
    summary->min = min;
    summary->max = max;
    summary->sum = sum;
}

static void store_slice(const miniature_sink *self, uint32_t z, const float *const *planes) {
    const nb_miniature *miniature = self->miniature;
    nb_encoding encoding = nb_encoding_of(&miniature->full, miniature->format);
    size_t count = nb_slice_voxels(miniature->size);
    nb_encode_voxels(self->isa, &encoding, planes, count,
                     miniature->voxels + z * count * nb_voxel_bytes(miniature->format));
}

/* Shrunk voxel `index` averages the voxels from here to the start of the next. */
static uint32_t span_start(const miniature_sink *self, int axis, uint32_t index) {
    return (uint32_t)nb_divide_up((uint64_t)index * self->chosen.side[axis], self->miniature->size.side[axis]);
}

/* Adds a row of the full volume to the shrunk row that it belongs to. `share` is one over the rows that make that up.
 */
static void gather_row(const miniature_sink *self, const float *const *planes, size_t first, double share,
                       double *sums) {
    enum { RUN = 256 };
    const nb_miniature *miniature = self->miniature;
    uint32_t width = self->chosen.side[0];
    for (uint32_t done = 0; done < width; done += RUN) {
        float values[NB_MAX_CHANNELS][RUN], *results[] = {values[0], values[1], values[2], values[3]};
        const float *run[NB_MAX_CHANNELS] = {0};
        uint32_t count = NB_MIN(width - done, RUN);
        for (int channel = 0; channel < miniature->full.channels; channel++)
            run[channel] = planes[channel] + first + done;
        nb_recode(self->isa, &miniature->full, &self->form, run, count, results);
        for (uint32_t x = done, target = done * miniature->size.side[0] / width; x < done + count; target++) {
            uint32_t right = span_start(self, 0, target + 1), end = NB_MIN(right, done + count);
            for (size_t channel = 0; channel < (size_t)miniature->full.channels; channel++) {
                double sum = 0;
                for (uint32_t column = x; column < end; column++)
                    sum += values[channel][column - done];
                sums[channel * nb_slice_voxels(miniature->size) + target] +=
                    sum * share / (right - span_start(self, 0, target));
            }
            x = end;
        }
    }
}

static void shrink_slice(miniature_sink *self, uint32_t z, const float *const *planes) {
    const nb_miniature *miniature = self->miniature;
    size_t count = nb_slice_voxels(miniature->size);
    uint32_t target = z * miniature->size.side[2] / self->chosen.side[2], end = span_start(self, 2, target + 1);
    for (uint32_t y = 0; y < miniature->size.side[1]; y++) {
        uint32_t top = span_start(self, 1, y), bottom = span_start(self, 1, y + 1);
        for (size_t row = top; row < bottom; row++)
            gather_row(self, planes, row * self->chosen.side[0],
                       1.0 / (bottom - top) / (end - span_start(self, 2, target)),
                       self->sums + (size_t)y * miniature->size.side[0]);
    }
    if (z + 1 < end)
        return;
    float *averages[NB_MAX_CHANNELS] = {0};
    for (size_t channel = 0; channel < (size_t)miniature->full.channels; channel++)
        averages[channel] = self->averages + channel * count;
    for (size_t i = 0; i < count * (size_t)miniature->full.channels; i++) {
        self->averages[i] = (float)self->sums[i];
        self->sums[i] = 0;
    }
    nb_recode(self->isa, &self->form, &miniature->full, (const float *const *)averages, count, averages);
    store_slice(self, target, (const float *const *)averages);
}

static bool write_slab(nb_sink *sink, const nb_slab *slab, nb_error *error) {
    (void)error;
    miniature_sink *self = (miniature_sink *)sink;
    nb_miniature *miniature = self->miniature;
    size_t count = nb_slice_voxels(slab->size);
    uint32_t end = NB_MIN(slab->z + slab->depth, self->first + self->chosen.side[2]);
    for (uint32_t z = NB_MAX(slab->z, self->first); z < end; z++) {
        const float *planes[NB_MAX_CHANNELS] = {0};
        for (int channel = 0; channel < miniature->full.channels; channel++) {
            planes[channel] = slab->planes[channel] + (z - slab->z) * count;
            if (self->detailed)
                summarize(&miniature->summaries[channel], planes[channel], count,
                          channel < 3 && nb_is_signed(&miniature->full));
        }
        if (self->averages)
            shrink_slice(self, z - self->first, planes);
        else
            store_slice(self, z - self->first, planes);
    }
    return true;
}

static void destroy(nb_sink *sink) {
    free(sink);
}

nb_sink *nb_miniature_open(const nb_miniature_def *def, const nb_volume_spec *info, const nb_host *host,
                           nb_miniature *miniature, nb_error *error) {
    nb_extent chosen = chosen_size(def, info);
    nb_voxel_format format = voxel_format(def, info);
    *miniature = (nb_miniature){.full = *info, .size = fitted_size(def, info), .format = format};
    for (int channel = 0; channel < info->channels; channel++)
        miniature->summaries[channel] = (nb_channel_summary){.min = FLT_MAX, .max = -FLT_MAX};

    size_t samples =
        nb_extent_equal(chosen, miniature->size) ? 0 : nb_slice_voxels(miniature->size) * (size_t)info->channels;
    miniature->voxels = nb_host_allocate(host, nb_extent_voxels(miniature->size), nb_voxel_bytes(format), error);
    miniature_sink *self =
        miniature->voxels ? nb_allocate(1, sizeof *self + samples * (sizeof(double) + sizeof(float)), error) : NULL;
    if (!self)
        return NULL;
    *self = (miniature_sink){.sink = {.write = write_slab, .destroy = destroy},
                             .miniature = miniature,
                             .isa = host->isa,
                             .detailed = def->detailed,
                             .first = def->middle_slice ? info->size.side[2] / 2 : 0,
                             .chosen = chosen,
                             .form = nb_averaging_form(*info),
                             .averages = samples ? (float *)(self->sums + samples) : NULL};
    return &self->sink;
}

void nb_miniature_free(nb_miniature *miniature) {
    nb_host_free(miniature->voxels);
    *miniature = (nb_miniature){0};
}

/* As the page opens it: a normal map lit from the top left, and of several masks the first. */
static void find_color(const nb_miniature *miniature, const uint8_t *voxel, uint8_t color[3]) {
    bool is_grey =
        miniature->format.channels == 1 || (miniature->full.content == NB_HOLDS_DATA && !miniature->has_opacity);
    int opacity = miniature->has_opacity ? voxel[3] : 255;
    for (int i = 0; i < 3; i++)
        color[i] = (uint8_t)(((is_grey                          ? voxel[0]
                               : i < miniature->format.channels ? voxel[i]
                                                                : 128) *
                                  opacity +
                              127) /
                             255);
    if (miniature->full.content == NB_HOLDS_NORMAL) {
        int facing = (-5 * (2 * color[0] - 255) + 5 * (2 * color[1] - 255) + 7 * (2 * color[2] - 255)) / 10;
        memset(color, 24 + NB_MIN(NB_MAX(facing, 0), 255) * 9 / 10, 3);
    }
}

void nb_miniature_draw(const nb_miniature *miniature, uint32_t z, uint32_t zoom, uint8_t *pixels, size_t stride) {
    size_t channels = (size_t)miniature->format.channels, width = miniature->size.side[0];
    const uint8_t *slice = miniature->voxels + z * nb_slice_voxels(miniature->size) * channels;
    for (size_t y = 0; y < (size_t)miniature->size.side[1] * zoom; y++) {
        const uint8_t *voxel = slice + y / zoom * width * channels;
        uint8_t *pixel = pixels + y * stride;
        for (size_t x = 0; x < width; x++, voxel += channels) {
            uint8_t color[3];
            find_color(miniature, voxel, color);
            for (uint32_t repeat = 0; repeat < zoom; repeat++, pixel += 3)
                memcpy(pixel, color, 3);
        }
    }
}
