/* The runtime's view of a volume: any bytes as a KTX2 file, and as a layout with raw voxels after it. Whatever is
 * accepted is sampled at its corners, which reach the first and the last voxel, and drives a shake. */
#include "runtime/noisebake.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition) {
    if (!condition)
        abort();
}

static void use(nb_volume volume) {
    require(!volume.error != !volume.voxels);
    bool is_float = volume.layout.type == NB_TEXEL_FLOAT16 || volume.layout.type == NB_TEXEL_FLOAT32;
    const double places[] = {0, 0.37, -1e-12, 1e12 + 0.5, NAN};
    for (int channel = -1; channel <= 4; channel++) {
        for (int i = 0; i < 5; i++) {
            float value = nb_volume_sample(&volume, channel, places[i], places[i], places[i]);
            require(is_float || (value >= 0 && value <= 1));
        }
    }
    if (volume.error)
        return;
    nb_shake shake = nb_shake_make_from_volume(nb_shake_defaults(1), &volume);
    nb_shake_add(&shake, 1);
    nb_pose pose = nb_shake_offset(&shake);
    require(fabsf(pose.translation.x) <= 0.5f && fabsf(pose.rotation.z) <= 2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    use(nb_volume_from_ktx2(bytes, size));
    if (size >= 6) {
        int shift = bytes[5] % 32; /* large sides, whose product overflows */
        nb_volume_layout layout = {(uint32_t)bytes[0] << shift, (uint32_t)bytes[1] << shift, bytes[2], bytes[3] % 6,
                                   (nb_texel_type)(bytes[4] % 5)};
        use(nb_volume_from_raw(bytes + 6, size - 6, layout));
    }
    return 0;
}
