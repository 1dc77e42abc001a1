/* A volume with each slice in an image of its own, named by a path with {z}. */
#ifndef NB_FORMAT_SEQUENCE_H
#define NB_FORMAT_SEQUENCE_H

#include "format/decoder.h"

/* So many numbers may be missing before a later file no longer counts as part of a sequence. */
enum { NB_WIDEST_FRAME_GAP = 64 };

/* As nb_decoder_open(). */
bool nb_sequence_open(nb_decoder *decoder, nb_error *error);
/* Release with free(). */
char *nb_sequence_path(const nb_decoder *decoder, uint32_t z, nb_error *error);

#endif
