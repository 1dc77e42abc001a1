#include "volume/recode.h"

#include "base/memory.h"
#include "volume/recode_kernels.h"

#include <string.h>

enum { TASK_VOXELS = 1 << 13, PIECE_VOXELS = 1 << 16 };

static nb_recode_function *const kernels[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_recode_kernel)};

nb_volume_spec nb_averaging_form(nb_volume_spec spec) {
    if (spec.content == NB_HOLDS_COLOR || spec.content == NB_HOLDS_NORMAL)
        spec.is_decoded = spec.is_averaged = true;
    if (spec.content == NB_HOLDS_NORMAL)
        spec.channels = NB_MAX(spec.channels, 3);
    return spec;
}

static unsigned step_if(bool condition, unsigned step) {
    return condition ? step : 0;
}

static bool is_weighted(const nb_volume_spec *spec) {
    return spec->is_averaged && spec->content == NB_HOLDS_COLOR && spec->channels == 4 && !spec->is_premultiplied;
}

/* What goes into 8 or 16 bits is multiplied as it would be stored, so it is clamped first. */
static unsigned alpha_steps(const nb_volume_spec *from, const nb_volume_spec *to) {
    bool multiplies = to->is_premultiplied && !from->is_premultiplied;
    return step_if(multiplies && !is_weighted(from) && !nb_sample_is_float(to->format.type), NB_STEP_CLAMP) |
           step_if(is_weighted(from) && !is_weighted(to), NB_STEP_UNWEIGH) |
           step_if(from->is_premultiplied && !to->is_premultiplied, NB_STEP_DIVIDE) |
           step_if(multiplies, NB_STEP_MULTIPLY) | step_if(is_weighted(to) && !is_weighted(from), NB_STEP_WEIGH);
}

static unsigned steps_between(const nb_volume_spec *from, const nb_volume_spec *to) {
    bool is_color = from->content == NB_HOLDS_COLOR, is_normal = from->content == NB_HOLDS_NORMAL;
    unsigned steps = nb_is_direction(from) || from->channels < 4 ? 0 : alpha_steps(from, to);
    steps |= step_if(is_normal && from->channels < 3 && to->channels >= 3, NB_STEP_FIND_Z) |
             step_if(is_normal && from->is_averaged && !to->is_averaged, NB_STEP_NORMALIZE);
    if (from->content == NB_HOLDS_DATA || (!steps && from->is_decoded == to->is_decoded))
        return steps;
    return steps | step_if(!from->is_decoded, is_color ? NB_STEP_TO_LIGHT : NB_STEP_TO_SIGNED) |
           step_if(!to->is_decoded, is_color ? NB_STEP_TO_SRGB : NB_STEP_TO_UNSIGNED);
}

bool nb_needs_recoding(const nb_volume_spec *from, const nb_volume_spec *to) {
    return steps_between(from, to) != 0 || to->channels > from->channels;
}

void nb_recode(nb_isa isa, const nb_volume_spec *from, const nb_volume_spec *to, const float *const *planes,
               size_t count, float *const *results) {
    unsigned steps = steps_between(from, to);
    for (size_t first = 0; first < count; first += NB_RECODE_RUN) {
        _Alignas(64) float channels[NB_MAX_CHANNELS][NB_RECODE_RUN];
        size_t run = NB_MIN(count - first, NB_RECODE_RUN);
        for (int channel = 0; channel < NB_MAX_CHANNELS; channel++) {
            size_t given = channel < from->channels ? run : 0;
            if (given)
                memcpy(channels[channel], planes[channel] + first, given * sizeof(float));
            for (size_t i = given; i < NB_RECODE_RUN; i++)
                channels[channel][i] = from->is_decoded ? 0.0f : 0.5f; /* a direction's missing z is 0 */
        }
        kernels[isa](steps, channels);
        for (int channel = 0; channel < to->channels; channel++)
            memcpy(results[channel] + first, channels[channel], run * sizeof(float));
    }
}

typedef struct {
    nb_sink sink;
    nb_sink *const *next;
    size_t next_count;
    const nb_host *host;
    nb_volume_spec from, to;

    const float *planes[NB_MAX_CHANNELS]; /* of the piece in hand */
    size_t count;
    float results[]; /* a plane of `count` for each channel */
} recoder;

static void recode_task(void *context, size_t task, int worker) {
    (void)worker;
    recoder *self = context;
    size_t first = task * TASK_VOXELS;
    const float *planes[NB_MAX_CHANNELS] = {0};
    float *results[NB_MAX_CHANNELS];
    for (int channel = 0; channel < NB_MAX_CHANNELS; channel++) {
        planes[channel] = channel < self->from.channels ? self->planes[channel] + first : NULL;
        results[channel] = self->results + (size_t)channel * self->count + first;
    }
    nb_recode(self->host->isa, &self->from, &self->to, planes, NB_MIN(self->count - first, TASK_VOXELS), results);
}

/* A piece is as many whole slices as fit. */
static size_t piece_voxels(nb_extent size) {
    return (size_t)NB_MIN(NB_MAX(PIECE_VOXELS, nb_slice_voxels(size)), nb_extent_voxels(size));
}

static bool write_slab(nb_sink *sink, const nb_slab *slab, nb_error *error) {
    recoder *self = (recoder *)sink;
    size_t slice = nb_slice_voxels(slab->size);
    for (nb_slab piece = *slab; piece.z < slab->z + slab->depth; piece.z += piece.depth) {
        piece.depth = (uint32_t)NB_MIN(piece_voxels(self->from.size) / slice, slab->z + slab->depth - piece.z);
        self->count = piece.depth * slice;
        for (int channel = 0; channel < self->from.channels; channel++)
            self->planes[channel] = slab->planes[channel] + (piece.z - slab->z) * slice;
        for (int channel = 0; channel < self->to.channels; channel++)
            piece.planes[channel] = self->results + (size_t)channel * self->count;
        nb_host_run(self->host, (size_t)nb_divide_up(self->count, TASK_VOXELS), recode_task, self);
        if (!nb_sinks_write(self->next, self->next_count, &piece, error))
            return false;
    }
    return true;
}

static void destroy(nb_sink *sink) {
    nb_host_free(sink);
}

uint64_t nb_recoder_memory(nb_extent size) {
    return sizeof(recoder) + (uint64_t)piece_voxels(size) * NB_MAX_CHANNELS * sizeof(float);
}

nb_sink *nb_recoder_open(const nb_volume_spec *from, const nb_volume_spec *to, nb_sink *const *next, size_t next_count,
                         const nb_host *host, nb_error *error) {
    recoder *self = nb_host_allocate(host, nb_recoder_memory(from->size), 1, error);
    if (!self)
        return NULL;
    *self = (recoder){{write_slab, NULL, destroy}, next, next_count, host, *from, .to = *to};
    return &self->sink;
}
