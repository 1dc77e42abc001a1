/* The Unity asset reader. */
#include "volume.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_volume("fuzz.asset", data, size, NULL);
    return 0;
}
