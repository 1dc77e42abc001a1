/* The orientation and our label, among the keys of KTX 1 and KTX2. */
#ifndef NB_FORMAT_KTX_READ_KEYS_H
#define NB_FORMAT_KTX_READ_KEYS_H

#include "format/decoder.h"

/* Looks for them in the `bytes` of keys and values at `offset`, and cuts the decoder's texture into slices if it is a
 * flipbook. */
bool nb_ktx_read_keys(nb_decoder *decoder, uint64_t offset, uint32_t bytes, nb_error *error);

#endif
