#include "format/frames.h"

#include "base/checked.h"

static size_t source_of(uint32_t at, uint32_t padding, uint32_t side, bool tiles) {
    return tiles ? (at + padding * (side - 1)) % side : NB_MIN(NB_MAX(at, padding) - padding, side - 1);
}

void nb_pad_frame(const float *frame, nb_extent size, const bool tile[3], uint32_t padding, float *padded) {
    for (uint32_t y = 0; y < size.side[1] + 2 * padding; y++) {
        const float *row = frame + source_of(y, padding, size.side[1], tile[1]) * size.side[0];
        for (uint32_t x = 0; x < size.side[0] + 2 * padding; x++)
            *padded++ = row[source_of(x, padding, size.side[0], tile[0])];
    }
}

typedef struct {
    size_t first, second;
    float share; /* of the second */
} taps;

/* For pixel `at` of `side` in one of the `count` frames that lie along `length` pixels. A pixel belongs to the frame
 * that holds its centre. */
static taps taps_of(uint32_t at, uint32_t side, uint32_t frame, uint32_t count, uint32_t length) {
    double width = (double)length / count, place = (frame + (at + 0.5) / side) * width - 0.5;
    size_t least = (size_t)(frame * width + 0.5), most = (size_t)((frame + 1) * width + 0.5) - 1;
    place = NB_MIN(NB_MAX(place, (double)least), (double)most);
    size_t first = (size_t)place;
    return (taps){first, NB_MIN(first + 1, most), (float)(place - (double)first)};
}

/* Rows are decoded and encoded as one long channel, which serves for three channels too. */
void nb_resample_frame(const uint8_t *image, const nb_volume_spec *sheet, const uint32_t grid[2], uint32_t index,
                       nb_extent size, float *rows, uint8_t *frame) {
    const nb_encoding samples = {.format = {sheet->format.type, 1}, .channels = 1};
    size_t channels = (size_t)sheet->format.channels, bytes = nb_voxel_bytes(sheet->format);
    size_t width = sheet->size.side[0];
    size_t left = taps_of(0, size.side[0], index % grid[0], grid[0], sheet->size.side[0]).first;
    size_t count = channels * NB_MIN(size.side[0] + 2, width - left);
    float *upper = rows, *lower = upper + count, *mixed = lower + count;
    for (uint32_t y = 0; y < size.side[1]; y++, frame += size.side[0] * bytes) {
        taps down = taps_of(y, size.side[1], index / grid[0], grid[1], sheet->size.side[1]);
        nb_decode_channel(NB_ISA_BASELINE, samples.format, 0, image + (down.first * width + left) * bytes, count,
                          upper);
        nb_decode_channel(NB_ISA_BASELINE, samples.format, 0, image + (down.second * width + left) * bytes, count,
                          lower);
        for (size_t i = 0; i < count; i++)
            upper[i] += down.share * (lower[i] - upper[i]);
        for (uint32_t x = 0; x < size.side[0]; x++) {
            taps across = taps_of(x, size.side[0], index % grid[0], grid[0], sheet->size.side[0]);
            const float *first = upper + (across.first - left) * channels,
                        *second = upper + (across.second - left) * channels;
            for (size_t i = 0; i < channels; i++)
                mixed[x * channels + i] = first[i] + across.share * (second[i] - first[i]);
        }
        nb_encode_voxels(NB_ISA_BASELINE, &samples, (const float *const[]){mixed}, size.side[0] * channels, frame);
    }
}
