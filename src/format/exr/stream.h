/* What joins OpenEXR's C core to our files and errors. */
#ifndef NB_FORMAT_EXR_STREAM_H
#define NB_FORMAT_EXR_STREAM_H

#include "format/containers.h"

#include <openexr.h>

/* Must not move while it has a context. */
typedef struct {
    exr_context_t context;
    nb_byte_reader *reader;
    nb_byte_writer *writer;
    nb_error error; /* the first since the last nb_exr_check() */
} nb_exr_stream;

exr_context_initializer_t nb_exr_initializer(nb_exr_stream *stream);
bool nb_exr_check(nb_exr_stream *stream, exr_result_t result, nb_error *error);

/* Points a channel at one sample of each voxel, in rows that are `width` long. */
void nb_exr_aim(exr_coding_channel_info_t *channel, nb_voxel_format format, size_t width, const uint8_t *sample);

#endif
