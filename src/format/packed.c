#include "format/packed.h"

#include <string.h>

nb_voxel_format nb_unpacked_format(nb_texture_format format) {
    if (!(format.traits & NB_PACKINGS))
        return format.voxel;
    return (nb_voxel_format){NB_FLOAT32, format.traits & NB_TRAIT_SIGNED ? format.voxel.channels : 3};
}

static float signed_sample(nb_sample_type type, const uint8_t *bytes) {
    int most = type == NB_UNORM8 ? INT8_MAX : INT16_MAX, number = bytes[0] | (type == NB_UNORM8 ? 0 : bytes[1] << 8);
    return (float)NB_MAX(number > most ? number - 2 * (most + 1) : number, -most) / (float)most;
}

static float packed_sample(unsigned traits, uint32_t bits, size_t channel) {
    if (traits & NB_TRAIT_RGB9E5)
        return (float)(bits >> 9 * channel & 511) * (float)(1u << (bits >> 27)) * 0x1p-24f;
    /* A half without its sign, and without the end of its mantissa. */
    uint16_t half = (uint16_t)(channel < 2 ? (bits >> 11 * channel & 2047) << 4 : bits >> 22 << 5);
    float value;
    nb_decode_channel(NB_ISA_BASELINE, (nb_voxel_format){NB_FLOAT16, 1}, 0, &half, 1, &value);
    return value;
}

void nb_unpack_voxels(nb_texture_format format, uint8_t *voxels, size_t count) {
    size_t channels = (size_t)nb_unpacked_format(format).channels;
    for (size_t voxel = format.traits & NB_PACKINGS ? count : 0; voxel-- > 0;) {
        const uint8_t *stored = voxels + voxel * nb_voxel_bytes(format.voxel);
        float values[NB_MAX_CHANNELS];
        uint32_t bits = 0;
        memcpy(&bits, stored, NB_MIN(sizeof bits, nb_voxel_bytes(format.voxel)));
        for (size_t i = 0; i < channels; i++)
            values[i] = format.traits & NB_TRAIT_SIGNED
                            ? signed_sample(format.voxel.type, stored + i * nb_sample_bytes(format.voxel.type))
                            : packed_sample(format.traits, bits, i);
        memcpy(voxels + voxel * channels * sizeof(float), values, channels * sizeof(float));
    }
}
