/* A raw file's description, and the raw reader with what that says. */
#include "format/raw.h"
#include "volume.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    memcpy(text, data, size);
    nb_error error;
    nb_input_hint hint;
    if (!nb_description_parse(text, size, &hint, &error))
        hint = (nb_input_hint){{{5, 3, 4}}, {(nb_sample_type)(size % 4), 0}};
    free(text);
    read_volume("fuzz.raw", data, size, &hint);
    return 0;
}
