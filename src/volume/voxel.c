#include "volume/voxel.h"

#include "base/checked.h"
#include "volume/voxel_kernels.h"

#include <string.h>

/* Voxels are converted this many at a time, through buffers that stay in the nearest cache. */
enum { RUN = 512 };

const nb_choice nb_voxel_formats[] = {NB_VOXEL_FORMAT_ROWS, {0}};
const nb_choice nb_input_formats[] = {NB_VOXEL_FORMAT_ROWS,
                                      {"rgb8", NB_FORMAT_CHOICE(NB_UNORM8, 3), "three channels of 8 bits"},
                                      {"rgb16", NB_FORMAT_CHOICE(NB_UNORM16, 3), "three channels of 16 bits"},
                                      {"rgb16f", NB_FORMAT_CHOICE(NB_FLOAT16, 3), "three half floats"},
                                      {"rgb32f", NB_FORMAT_CHOICE(NB_FLOAT32, 3), "three floats"},
                                      {0}};

static const nb_voxel_kernel_table *const kernels[NB_ISA_COUNT] = {NB_KERNEL_TABLE(nb_voxel_kernels)};

nb_voxel_format nb_voxel_format_from_choice(int value) {
    return (nb_voxel_format){(nb_sample_type)(value / 8), value % 8};
}

const char *nb_voxel_format_name(nb_voxel_format format) {
    return nb_choice_name(nb_input_formats, NB_FORMAT_CHOICE((int)format.type, format.channels));
}

nb_voxel_format nb_voxel_format_for(nb_sample_type type, int channels) {
    return (nb_voxel_format){type, channels == 3 ? 4 : channels};
}

/* Copies samples between arrays with different strides. Each size has its own loop, so that the copy is one move. */
static void copy_samples(char *to, size_t to_stride, const char *from, size_t from_stride, size_t size, size_t count) {
    if (to_stride == size && from_stride == size) {
        memcpy(to, from, count * size);
        return;
    }
    for (size_t i = 0; size == 1 && i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, 1);
    for (size_t i = 0; size == 2 && i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, 2);
    for (size_t i = 0; size == 4 && i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, 4);
}

/* The floats that one stored channel takes, padded to whole groups: the plane itself, or `buffer`. */
static const float *values_to_store(const nb_encoding *encoding, const float *const *planes, int channel, size_t first,
                                    size_t count, float *buffer) {
    bool grey = encoding->channels == 1 && encoding->format.channels == 4 && channel < 3;
    const float *plane = grey ? planes[0] + first : channel < encoding->channels ? planes[channel] + first : NULL;
    bool bias = plane && encoding->is_vector && channel < 3 && !nb_sample_is_float(encoding->format.type);
    if (plane && !bias && count % NB_SAMPLE_GROUP == 0)
        return plane;

    size_t copied = plane ? count : 0, padded = (size_t)nb_round_up(count, NB_SAMPLE_GROUP);
    if (plane)
        memcpy(buffer, plane, count * sizeof *buffer);
    for (size_t i = copied; i < padded; i++)
        buffer[i] = channel == 3 ? 1.0f : 0.0f;
    for (size_t i = 0; bias && i < copied; i++)
        buffer[i] = 0.5f + 0.5f * buffer[i];
    return buffer;
}

void nb_encode_voxels(nb_isa isa, const nb_encoding *encoding, const float *const *planes, size_t count, void *voxels) {
    nb_voxel_format format = encoding->format;
    size_t size = nb_sample_bytes(format.type), stride = nb_voxel_bytes(format);
    for (size_t first = 0; first < count; first += RUN) {
        size_t run = NB_MIN(count - first, RUN), padded = (size_t)nb_round_up(run, NB_SAMPLE_GROUP);
        char samples[NB_MAX_CHANNELS * RUN * sizeof(float)], tail[sizeof samples];
        char *place = (char *)voxels + first * stride, *to = run == padded ? place : tail;
        for (int channel = 0; channel < format.channels; channel++) {
            float buffer[RUN];
            kernels[isa]->encode[format.type](values_to_store(encoding, planes, channel, first, run, buffer), padded,
                                              format.channels == 1 ? to : samples + (size_t)channel * padded * size);
        }
        for (size_t i = 0; format.channels == 3 && i < 3; i++)
            copy_samples(to + i * size, stride, samples + i * padded * size, size, size, run);
        if (format.channels % 2 == 0)
            kernels[isa]->interleave(samples, padded, size, format.channels, to);
        if (to != place)
            memcpy(place, tail, run * stride);
    }
}

void nb_decode_channel(nb_isa isa, nb_voxel_format format, int channel, const void *voxels, size_t count,
                       float *plane) {
    size_t size = nb_sample_bytes(format.type), stride = nb_voxel_bytes(format);
    for (size_t first = 0; first < count; first += RUN) {
        size_t run = NB_MIN(count - first, RUN), padded = (size_t)nb_round_up(run, NB_SAMPLE_GROUP);
        const char *from = (const char *)voxels + first * stride + (size_t)channel * size;
        if (format.channels == 1 && run == padded) {
            kernels[isa]->decode[format.type](from, run, plane + first);
            continue;
        }
        float values[RUN];
        char samples[RUN * sizeof(float)];
        copy_samples(samples, size, from, stride, size, run);
        memset(samples + run * size, 0, (padded - run) * size);
        kernels[isa]->decode[format.type](samples, padded, values);
        memcpy(plane + first, values, run * sizeof *values);
    }
}

void nb_negate_y(nb_voxel_format format, void *voxels, size_t count) {
    size_t size = nb_sample_bytes(format.type), stride = nb_voxel_bytes(format);
    bool is_float = nb_sample_is_float(format.type);
    for (size_t i = 0; i < count; i++) {
        uint8_t *y = (uint8_t *)voxels + i * stride + size;
        y[size - 1] ^= is_float ? 0x80 : 0xff; /* a float's sign, or the complement of a whole number */
        y[0] ^= format.type == NB_UNORM16 ? 0xff : 0;
    }
}
