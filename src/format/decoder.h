/* The way out of a container: one open file, which gives the rows of its texture. */
#ifndef NB_FORMAT_DECODER_H
#define NB_FORMAT_DECODER_H

#include "base/io.h"
#include "base/memory.h"
#include "format/label.h"
#include "format/reader_info.h"
#include "format/texture.h"

typedef struct nb_decoder nb_decoder;
struct nb_decoder {
    const nb_file_system *files;
    const char *path;
    nb_byte_reader *file; /* NULL for a sequence of files */
    nb_input_hint hint;
    nb_arena memory; /* lasts as long as the decoder */

    nb_texture texture;
    nb_label label;
    nb_reader_info about; /* a container need only fill in what those two do not say */

    void *state;
    /* NULL if the levels lie uncompressed at the texture's offsets. */
    bool (*read)(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error);
    void (*destroy)(void *state); /* may be NULL */
    /* nb_decoder_open(), for code that must link without the readers, as the editor's writers do. */
    bool (*reopen)(nb_decoder *decoder, nb_error *error);
};

/* Once a container has read the header: checks that the file holds every level, and completes `about`. Only a
 * container for textures has a kind, and linear light in its 16 bits and floats. */
bool nb_decoder_complete(nb_decoder *decoder, bool is_texture, nb_error *error);
/* Gives rows tightly packed, in RGBA order, or as they are stored if they are blocks. Calls for one level go on from
 * row 0 without gaps, and take whole slices if the decoder is a sequence. Levels may take turns, and a level may start
 * again. */
bool nb_decoder_read(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error);
/* Puts the path before an error's message, unless it is there. Is false. */
bool nb_decoder_fail(const nb_decoder *decoder, nb_error *error);
/* Leaves {0}, and accepts that. */
void nb_decoder_close(nb_decoder *decoder);

/* What most headers say. A texture with a depth of 0 is not 3D, and one with 0 layers is not an array. A height or a
 * level count of 0 stands for 1. */
typedef struct {
    uint32_t width, height, depth, levels, layers;
    bool is_cube;
} nb_dimensions;

/* Checks them, and enters them in the texture, which has its format. */
bool nb_set_dimensions(nb_texture *texture, nb_dimensions said, nb_error *error);
/* Refuses a level whose length, as a file states it, is not what its size and format take. */
bool nb_check_level_length(const nb_texture *texture, int level, uint64_t length, nb_error *error);
/* NB_INVALID unless the file holds `length` bytes at the level's offset. */
bool nb_check_level_in_file(const nb_decoder *decoder, int level, uint64_t length, nb_error *error);

/* NB_INVALID if the file goes on after `end`, as it does when a damaged header has lost slices or levels. */
bool nb_check_file_end(const nb_decoder *decoder, uint64_t end, nb_error *error);

/* True if compressed data must be seen to unpack before anyone allocates what its header claims. */
static inline bool nb_claim_needs_proof(uint64_t claimed, uint64_t compressed) {
    return claimed > 4 * NB_MIB && claimed / 8 > compressed;
}

/* No deflate stream unpacks to more than this many times its size. */
enum { NB_MOST_DEFLATE_RATIO = 1032 };

#endif
