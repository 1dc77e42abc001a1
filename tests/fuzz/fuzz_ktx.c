/* The KTX 1 reader. */
#include "volume.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_volume("fuzz.ktx", data, size, NULL);
    return 0;
}
