#include "format/ktx/read_keys.h"

#include "format/slicing.h"

#include <string.h>

/* KTX 1 spells an orientation "S=r,T=u", and KTX2 "ru". Only y can be u. */
static bool parse_pair(nb_decoder *decoder, uint64_t offset, uint32_t length, nb_error *error) {
    static const char orientation[] = "KTXorientation";
    char pair[sizeof NB_LABEL_KEY + NB_LABEL_BYTES] = {0};
    if (!nb_bytes_read(decoder->file, offset, pair, NB_MIN(length, sizeof pair - 1), error))
        return false;
    if (strcmp(pair, orientation) == 0)
        decoder->texture.y_goes_up = strchr(pair + sizeof orientation, 'u');
    return strcmp(pair, NB_LABEL_KEY) != 0 || nb_label_parse(pair + sizeof NB_LABEL_KEY, &decoder->label, error);
}

/* Other tools' keys are not always well formed, so the search just ends at one that does not fit. */
bool nb_ktx_read_keys(nb_decoder *decoder, uint64_t offset, uint32_t bytes, nb_error *error) {
    enum { MOST_KEYS = 256 };
    uint64_t end = NB_MIN(offset + bytes, decoder->file->size);
    uint32_t length;
    for (int key = 0; key < MOST_KEYS && offset + sizeof length <= end; key++) {
        if (!nb_bytes_read(decoder->file, offset, &length, sizeof length, error))
            return false;
        offset += sizeof length;
        if (!parse_pair(decoder, offset, (uint32_t)NB_MIN(length, end - offset), error))
            return false;
        offset += nb_round_up(length, 4);
    }
    return nb_slice_texture(decoder, error);
}
