/* The KTX2 reader. */
#include "volume.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_volume("fuzz.ktx2", data, size, NULL);
    return 0;
}
