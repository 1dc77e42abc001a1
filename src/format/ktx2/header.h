/* KTX2: a header, an index of levels, a descriptor of the format, keys, and then the levels, smallest first. */
#ifndef NB_FORMAT_KTX2_HEADER_H
#define NB_FORMAT_KTX2_HEADER_H

#include "format/containers.h"

enum { NB_SCHEME_NONE, NB_SCHEME_BASIS, NB_SCHEME_ZSTD, NB_SCHEME_ZLIB };

typedef struct {
    char magic[12];
    uint32_t format, type_size, width, height, depth, layers, faces, levels, scheme;
    uint32_t descriptor_offset, descriptor_bytes, keys_offset, keys_bytes;
    uint64_t basis_offset, basis_bytes;
} nb_ktx2_header;

static const uint8_t nb_ktx2_color_models[] = {
    [NB_PLAIN] = 1, [NB_BC1] = 128, [NB_BC2] = 129, [NB_BC3] = 130, [NB_BC4] = 131, [NB_BC5] = 132, [NB_BC7] = 134};

/* A row of the index. */
typedef struct {
    uint64_t offset, length, uncompressed_length;
} nb_ktx2_level;

/* Has the encoder append each level as one zstd frame, whose bytes do not depend on how the rows are cut up. */
bool nb_ktx2_compress(nb_encoder *encoder, nb_error *error);
uint64_t nb_ktx2_compress_memory(const nb_plan *plan, int workers);

/* Has the decoder unpack each level as it passes. */
bool nb_ktx2_decompress(nb_decoder *decoder, const nb_ktx2_level *index, bool is_zstd, nb_error *error);

#endif
