/* The runtime's view of a volume, given bytes that are cut short or lie. Each buffer is a heap block of its exact size,
 * so AddressSanitizer sees any read past it. tests/program/test_runtime.py compares the samples with NumPy. */
#include "motion.h"

#include <stdlib.h>

/* A KTX2 file of 3 x 2 x 2 rg16 voxels and one more level, without the descriptor, which the view does not read. */
enum { SMALL_LEVEL = 128, LARGE_LEVEL = 132, FILE_SIZE = 180 };

static void put(uint8_t *file, size_t offset, uint32_t value) {
    for (int i = 0; i < 4; i++)
        file[offset + (size_t)i] = (uint8_t)(value >> 8 * i);
}

static uint8_t *make_file(void) {
    static const uint32_t fields[][2] = {{0, 0x58544bab},
                                         {4, 0xbb303220},
                                         {8, 0x0a1a0a0d},
                                         {12, 77},
                                         {16, 2},
                                         {20, 3},
                                         {24, 2},
                                         {28, 2},
                                         {36, 1},
                                         {40, 2},
                                         {80, LARGE_LEVEL},
                                         {88, 48},
                                         {96, 48},
                                         {104, SMALL_LEVEL},
                                         {112, 4},
                                         {120, 4},
                                         {FILE_SIZE - 4, 0xffff3333}};
    uint8_t *file = calloc(FILE_SIZE, 1);
    if (!file)
        abort();
    for (size_t i = 0; i < NB_COUNT(fields); i++)
        put(file, fields[i][0], fields[i][1]);
    return file;
}

static void assert_refused(nb_volume volume, const char *reason) {
    if (!volume.error || !strstr(volume.error, reason))
        fail_msg("expected \"%s\", got \"%s\"", reason, volume.error ? volume.error : "no error");
    for (int channel = 0; channel < 4; channel++)
        assert_exactly(nb_volume_sample(&volume, channel, 0.5, 0.5, 0.5), 0);
}

static void a_whole_file_is_sampled_as_a_gpu_would(void **state) {
    (void)state;
    uint8_t *file = make_file();
    nb_volume volume = nb_volume_from_ktx2(file, FILE_SIZE);
    assert_null(volume.error);
    const double last_voxel[] = {0, 0.2, 1, 0, 1, 0};
    for (int channel = -1; channel <= 4; channel++)
        assert_near(nb_volume_sample(&volume, channel, 2.5 / 3, 0.75, 0.75), last_voxel[channel + 1], 1e-6);
    /* At the corner it is one of eight. */
    const double corners[] = {0, 1, -1, -1e-300, 1e9, 3e15, -1e300, NAN, INFINITY};
    for (size_t i = 0; i < NB_COUNT(corners); i++)
        assert_near(nb_volume_sample(&volume, 1, corners[i], corners[i], corners[i]), 0.125, 1e-6);
    free(file);
}

static void a_file_cut_at_any_byte_is_refused(void **state) {
    (void)state;
    uint8_t *file = make_file();
    for (size_t size = 1; size < FILE_SIZE; size++) {
        uint8_t *part = malloc(size);
        if (!part)
            abort();
        assert_refused(nb_volume_from_ktx2(memcpy(part, file, size), size), size < 12 ? "not a KTX2" : "cut short");
        free(part);
    }
    assert_refused(nb_volume_from_ktx2(file, 0), "not a KTX2");
    assert_refused(nb_volume_from_ktx2(NULL, FILE_SIZE), "not a KTX2");
    free(file);
}

static void a_lying_header_is_refused(void **state) {
    (void)state;
    static const struct {
        size_t offset;
        uint32_t value;
        const char *reason;
    } lies[] = {
        {4, 0xbb313120, "not a KTX2"},
        {12, 0, "format"},
        {12, 131, "format"},
        {12, 256 + 77, "format"},
        {12, 109, "does not match"},
        {20, 0, "does not match"},
        {20, 4, "does not match"},
        {20, 0x40000003, "does not match"},
        {24, 0x80000002, "does not match"},
        {28, 0xffffffff, "does not match"},
        {28, 1, "does not match"},
        {32, 2, "array"},
        {36, 6, "cube map"},
        {40, 3, "does not match"},
        {40, 5, "too many levels"},
        {40, 0xaaaaaaab, "too many levels"},
        {44, 2, "compressed"},
        {80, LARGE_LEVEL + 1, "cut short"},
        {80, 0, "does not match"},
        {84, 0xffffffff, "cut short"},
        {88, 44, "does not match"},
        {92, 0xffffffff, "cut short"},
        {104, FILE_SIZE, "cut short"},
        {112, 8, "does not match"},
    };
    for (size_t i = 0; i < NB_COUNT(lies); i++) {
        uint8_t *file = make_file();
        put(file, lies[i].offset, lies[i].value);
        assert_refused(nb_volume_from_ktx2(file, FILE_SIZE), lies[i].reason);
        free(file);
    }
}

static void no_changed_byte_leads_outside_the_file(void **state) {
    (void)state;
    for (size_t offset = 0; offset < SMALL_LEVEL; offset++) {
        uint8_t *file = make_file();
        for (int value = 0; value < 256; value++) {
            file[offset] = (uint8_t)value;
            nb_volume volume = nb_volume_from_ktx2(file, FILE_SIZE);
            assert_true(volume.error || (volume.voxels >= file && volume.voxels + 48 <= file + FILE_SIZE));
            nb_volume_sample(&volume, volume.layout.channels - 1, 0, 0, 0);
        }
        free(file);
    }
}

static void raw_voxels_must_fill_their_layout(void **state) {
    (void)state;
    const uint8_t voxels[25] = {0};
    const nb_volume_layout good = {3, 2, 2, 1, NB_TEXEL_FLOAT16};
    nb_volume unaligned = nb_volume_from_raw(voxels + 1, 24, good);
    assert_null(unaligned.error);
    assert_exactly(nb_volume_sample(&unaligned, 0, 0, 0, 0), 0);
    assert_refused(nb_volume_from_raw(voxels, 23, good), "number of bytes");
    assert_refused(nb_volume_from_raw(voxels, 25, good), "number of bytes");
    assert_refused(nb_volume_from_raw(NULL, 24, good), "number of bytes");
    assert_refused(nb_volume_from_raw(voxels, 24, (nb_volume_layout){24, 0, 1, 1, NB_TEXEL_UNORM8}), "side");
    assert_refused(nb_volume_from_raw(voxels, 24, (nb_volume_layout){4, 1, 1, 6, NB_TEXEL_UNORM8}), "format");
    assert_refused(nb_volume_from_raw(voxels, 24, (nb_volume_layout){12, 1, 1, 1, (nb_texel_type)7}), "format");
    /* The product of these sides is 0 in 64 bits. */
    const nb_volume_layout huge = {1u << 31, 1u << 31, 4, 1, NB_TEXEL_UNORM8};
    assert_refused(nb_volume_from_raw(voxels, 0, huge), "number of bytes");
}

static void every_half_has_its_value(void **state) {
    (void)state;
    for (int half = 0; half < 0x10000; half++) {
        const uint8_t bytes[2] = {(uint8_t)half, (uint8_t)(half >> 8)};
        nb_volume volume = nb_volume_from_raw(bytes, 2, (nb_volume_layout){1, 1, 1, 1, NB_TEXEL_FLOAT16});
        int exponent = half >> 10 & 31, fraction = half & 1023;
        double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
        float sample = nb_volume_sample(&volume, 0, 0.3, 0.6, 0.9);
        if (exponent == 31)
            assert_true(!isfinite(sample));
        else
            assert_exactly(sample, half >> 15 ? -size : size);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_file_is_sampled_as_a_gpu_would),
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_lying_header_is_refused),
        cmocka_unit_test(no_changed_byte_leads_outside_the_file),
        cmocka_unit_test(raw_voxels_must_fill_their_layout),
        cmocka_unit_test(every_half_has_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
