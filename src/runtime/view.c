/* A view of a baked volume. Every length is checked when the view is made, so sampling checks none. Bytes are read one
 * at a time, which needs no alignment and works in either byte order. */
#include "numbers.h"

static uint32_t read16(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8;
}

static uint32_t read32(const uint8_t *at) {
    return read16(at) | read16(at + 2) << 16;
}

static uint64_t read64(const uint8_t *at) {
    return read32(at) | (uint64_t)read32(at + 4) << 32;
}

static size_t texel_bytes(nb_texel_type type) {
    return type == NB_TEXEL_UNORM8 ? 1 : type == NB_TEXEL_FLOAT32 ? 4 : 2;
}

/* ---- Opening ---------------------------------------------------------------------------------------------------- */

static nb_volume refuse(const char *why) {
    nb_volume volume;
    memset(&volume, 0, sizeof volume);
    volume.error = why;
    return volume;
}

/* Divides the size, since the product of the sides could overflow. A side of 0 counts as 1, as it does in KTX2. */
static bool fills(const nb_volume_layout *layout, uint32_t level, uint64_t size) {
    const uint64_t factors[4] = {layout->width >> level, layout->height >> level, layout->depth >> level,
                                 texel_bytes(layout->type) * (size_t)layout->channels};
    for (int i = 0; i < 4; i++) {
        uint64_t factor = factors[i] ? factors[i] : 1;
        size = size % factor ? 0 : size / factor;
    }
    return size == 1;
}

nb_volume nb_volume_from_raw(const void *bytes, size_t size, nb_volume_layout layout) {
    if (layout.channels < 1 || layout.channels > 4 || (unsigned)layout.type > NB_TEXEL_FLOAT32)
        return refuse("the format is not 1 to 4 channels of a known type");
    if (layout.width == 0 || layout.height == 0 || layout.depth == 0)
        return refuse("a side is 0");
    if (!bytes || !fills(&layout, 0, size))
        return refuse("the number of bytes does not match the sides and the format");
    nb_volume volume = {NULL, (const uint8_t *)bytes, layout};
    return volume;
}

/* Where the fields of a KTX2 header lie. */
enum {
    KTX2_FORMAT = 12,
    KTX2_WIDTH = 20,
    KTX2_HEIGHT = 24,
    KTX2_DEPTH = 28,
    KTX2_LAYERS = 32,
    KTX2_FACES = 36,
    KTX2_LEVELS = 40,
    KTX2_COMPRESSION = 44,
    KTX2_INDEX = 80,
    KTX2_INDEX_ROW = 24
};

static uint32_t read_count(const uint8_t *at) {
    return read32(at) ? read32(at) : 1;
}

/* No channels, if the format is none of these. */
static nb_volume_layout ktx2_layout(const uint8_t *file) {
    /* VkFormat by type and number of channels. The last row is sRGB. */
    static const uint8_t formats[5][4] = {
        {9, 16, 23, 37}, {70, 77, 84, 91}, {76, 83, 90, 97}, {100, 103, 106, 109}, {15, 22, 29, 43}};
    nb_volume_layout layout = {read32(file + KTX2_WIDTH), read_count(file + KTX2_HEIGHT), read_count(file + KTX2_DEPTH),
                               0, NB_TEXEL_UNORM8};
    for (int row = 0; row < 5; row++) {
        for (int column = 0; column < 4; column++) {
            if (formats[row][column] == read32(file + KTX2_FORMAT)) {
                layout.type = (nb_texel_type)(row % 4);
                layout.channels = column + 1;
            }
        }
    }
    return layout;
}

nb_volume nb_volume_from_ktx2(const void *bytes, size_t size) {
    const uint8_t *file = (const uint8_t *)bytes;
    if (!file || size < 12 || memcmp(file, "\xabKTX 20\xbb\r\n\x1a\n", 12) != 0)
        return refuse("not a KTX2 file");
    if (size < KTX2_INDEX)
        return refuse("the file is cut short");
    if (read32(file + KTX2_COMPRESSION) != 0)
        return refuse("the file is compressed; bake it without `compress`");
    if (read32(file + KTX2_LAYERS) != 0 || read32(file + KTX2_FACES) != 1)
        return refuse("the file is an array or a cube map");
    nb_volume_layout layout = ktx2_layout(file);
    if (layout.channels == 0)
        return refuse("the format is not R, RG, RGB or RGBA in 8 bits, 16 bits, halves or floats");

    uint32_t levels = read_count(file + KTX2_LEVELS);
    uint64_t index_end = KTX2_INDEX + (uint64_t)levels * KTX2_INDEX_ROW;
    if (levels > 32 || index_end > size)
        return refuse("the file is cut short, or claims too many levels");
    for (uint32_t level = 0; level < levels; level++) {
        const uint8_t *row = file + KTX2_INDEX + level * KTX2_INDEX_ROW;
        uint64_t offset = read64(row), length = read64(row + 8);
        if (offset > size || length > size - offset)
            return refuse("the file is cut short");
        if (offset < index_end || !fills(&layout, level, length))
            return refuse("a level does not match the header");
    }
    return nb_volume_from_raw(file + read64(file + KTX2_INDEX), (size_t)read64(file + KTX2_INDEX + 8), layout);
}

/* ---- Sampling --------------------------------------------------------------------------------------------------- */

static float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float float_from_half(uint32_t half) {
    uint32_t rest = half & 0x7fff;
    float size = rest < 0x400    ? (float)rest / (1 << 24)                        /* denormal */
                 : rest < 0x7c00 ? float_from_bits((rest << 13) + (112u << 23))   /* a bias of 127, not 15 */
                                 : float_from_bits((rest << 13) | (0xffu << 23)); /* infinity or NaN */
    return half & 0x8000 ? -size : size;
}

/* The two voxels around a coordinate on one axis, as offsets in bytes, and the weight of the second. */
typedef struct {
    size_t first, second;
    float weight;
} neighbours;

static inline neighbours neighbours_of(uint32_t coordinate, uint32_t side, size_t stride) {
    uint64_t position = (uint64_t)coordinate * side + 0x80000000u;
    uint32_t above = (uint32_t)(position >> 32);
    neighbours pair = {((above > 0 ? above : side) - 1) * stride, (above < side ? above : 0) * stride,
                       (float)(uint32_t)position / (float)NB_TWO_TO_32};
    return pair;
}

static float read_wide(const uint8_t *at, nb_texel_type type) {
    return type == NB_TEXEL_UNORM16   ? (float)read16(at)
           : type == NB_TEXEL_FLOAT16 ? float_from_half(read16(at))
                                      : float_from_bits(read32(at));
}

/* 8 and 16 bits stay whole numbers here, and are divided once, after blending. */
static inline float sample_row(const uint8_t *row, nb_texel_type type, neighbours x) {
    if (type == NB_TEXEL_UNORM8)
        return nb_weigh(row[x.first], row[x.second], x.weight);
    return nb_weigh(read_wide(row + x.first, type), read_wide(row + x.second, type), x.weight);
}

/* All places are worked out before any voxel is read, so that the waits for memory overlap. */
void nb_volume_gather(const nb_volume *volume, int channel, const nb_fixed_point *points, int count, float *values) {
    const nb_volume_layout *layout = &volume->layout;
    nb_texel_type type = layout->type;
    size_t stride = texel_bytes(type) * (size_t)layout->channels;
    neighbours x[NB_MOST_POINTS], y[NB_MOST_POINTS], z[NB_MOST_POINTS];
    for (int i = 0; i < count; i++) {
        x[i] = neighbours_of(points[i].along[0], layout->width, stride);
        y[i] = neighbours_of(points[i].along[1], layout->height, stride * layout->width);
        z[i] = neighbours_of(points[i].along[2], layout->depth, stride * layout->width * layout->height);
    }
    const uint8_t *start = volume->voxels + texel_bytes(type) * (size_t)channel;
    float whole = type == NB_TEXEL_UNORM8 ? 255.0f : type == NB_TEXEL_UNORM16 ? 65535.0f : 1.0f;
    for (int i = 0; i < count; i++) {
        const uint8_t *front = start + z[i].first, *back = start + z[i].second;
        float top = nb_weigh(sample_row(front + y[i].first, type, x[i]), sample_row(back + y[i].first, type, x[i]),
                             z[i].weight);
        float bottom = nb_weigh(sample_row(front + y[i].second, type, x[i]), sample_row(back + y[i].second, type, x[i]),
                                z[i].weight);
        values[i] = nb_weigh(top, bottom, y[i].weight) / whole;
    }
}

/* A NaN, or a coordinate too large to have a fraction, counts as 0. */
static uint32_t to_fixed(double u) {
    return fabs(u) < 4e15 ? (uint32_t)(int64_t)((u - (double)(int64_t)u) * NB_TWO_TO_32) : 0;
}

float nb_volume_sample(const nb_volume *volume, int channel, double u, double v, double w) {
    if (!volume->voxels || channel < 0 || channel >= volume->layout.channels)
        return volume->voxels && channel == 3 ? 1.0f : 0.0f;
    nb_fixed_point point = {{to_fixed(u), to_fixed(v), to_fixed(w)}};
    float value;
    nb_volume_gather(volume, channel, &point, 1, &value);
    return value;
}
