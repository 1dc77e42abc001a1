/* Decoding stored voxels and encoding them again gives back every bit, on every instruction set. */
#include "volume/voxel.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { SAMPLES = 65536 + 8 };

static void round_trip(nb_isa isa, nb_voxel_format format, const unsigned char *stored) {
    static float planes[NB_MAX_CHANNELS][SAMPLES];
    static unsigned char again[4 * SAMPLES + 2];
    size_t count = (size_t)nb_sample_bytes(format.type) * SAMPLES / nb_voxel_bytes(format);
    for (int channel = 0; channel < format.channels; channel++)
        nb_decode_channel(isa, format, channel, stored, count, planes[channel]);
    memset(again, 0x5a, sizeof again);
    const float *const from[] = {planes[0], planes[1], planes[2], planes[3]};
    nb_encode_voxels(isa, &(nb_encoding){.format = format, .channels = format.channels}, from, count, again + 1);
    assert_memory_equal(again + 1, stored, count * nb_voxel_bytes(format));
    assert_int_equal(again[1 + count * nb_voxel_bytes(format)], 0x5a);
}

static void test_every_code_survives(void **state) {
    (void)state;
    /* Every 16-bit pattern, at an odd address. As floats they have NaNs of both kinds among them. */
    static unsigned char stored[4 * SAMPLES + 1];
    for (size_t i = 0; i < 2 * SAMPLES; i++) {
        uint16_t code = (uint16_t)(i + i / 65536);
        memcpy(stored + 1 + 2 * i, &code, 2);
    }
    for (int isa = 0; isa < NB_ISA_COUNT; isa++)
        for (int type = NB_UNORM8; type <= NB_FLOAT32 && nb_isa_runs_here((nb_isa)isa); type++)
            for (int channels = 1; channels <= NB_MAX_CHANNELS; channels++)
                round_trip((nb_isa)isa, (nb_voxel_format){(nb_sample_type)type, channels}, stored + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_every_code_survives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
