/* The readers of OpenEXR and of vector fields. */
#include "volume.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    nb_input_hint hint = {.grid = {size % 2 ? 3 : 0, size % 2 ? 2 : 0}};
    read_volume("fuzz.fga", data, size, &hint); /* the other two are known by how they start */
    return 0;
}
