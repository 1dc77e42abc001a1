#include "format/exr/stream.h"

static void take_error(exr_const_context_t context, exr_result_t code, const char *message) {
    void *data = NULL;
    if (!context || exr_get_user_data(context, &data) != EXR_ERR_SUCCESS || !data)
        return;
    nb_error *error = &((nb_exr_stream *)data)->error;
    if (error->status == NB_OK && code != EXR_ERR_OUT_OF_MEMORY)
        nb_error_set(error, NB_INVALID, "the EXR is damaged, or of a rare kind (%.200s)", message);
}

/* The library reads ahead in the header, so a range may pass the end. */
static int64_t read_bytes(exr_const_context_t context, void *data, void *bytes, uint64_t count, uint64_t offset,
                          exr_stream_error_func_ptr_t tell) {
    (void)context, (void)tell;
    nb_exr_stream *self = data;
    count = offset < self->reader->size ? NB_MIN(count, self->reader->size - offset) : 0;
    return count == 0 || nb_bytes_read(self->reader, offset, bytes, (size_t)count, &self->error) ? (int64_t)count : -1;
}

static int64_t size_of_file(exr_const_context_t context, void *data) {
    (void)context;
    return (int64_t)((nb_exr_stream *)data)->reader->size;
}

static int64_t write_bytes(exr_const_context_t context, void *data, const void *bytes, uint64_t count, uint64_t offset,
                           exr_stream_error_func_ptr_t tell) {
    (void)context, (void)tell;
    nb_exr_stream *self = data;
    return self->writer && self->writer->write(self->writer, offset, bytes, (size_t)count, &self->error)
               ? (int64_t)count
               : -1;
}

exr_context_initializer_t nb_exr_initializer(nb_exr_stream *stream) {
    exr_context_initializer_t given = EXR_DEFAULT_CONTEXT_INITIALIZER;
    given.user_data = stream;
    given.error_handler_fn = take_error;
    given.read_fn = stream->reader ? read_bytes : NULL;
    given.size_fn = stream->reader ? size_of_file : NULL;
    given.write_fn = stream->writer ? write_bytes : NULL;
    given.flags = EXR_CONTEXT_FLAG_STRICT_HEADER | EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    return given;
}

bool nb_exr_check(nb_exr_stream *stream, exr_result_t result, nb_error *error) {
    bool has_failed = result != EXR_ERR_SUCCESS || stream->error.status == NB_SYSTEM;
    if (has_failed && stream->error.status != NB_OK)
        *error = stream->error;
    else if (has_failed)
        nb_error_set(error, result == EXR_ERR_OUT_OF_MEMORY ? NB_SYSTEM : NB_INVALID, "%s",
                     result == EXR_ERR_OUT_OF_MEMORY ? "out of memory" : exr_get_default_error_message(result));
    stream->error.status = NB_OK;
    return !has_failed;
}

void nb_exr_aim(exr_coding_channel_info_t *channel, nb_voxel_format format, size_t width, const uint8_t *sample) {
    channel->encode_from_ptr = sample;
    channel->user_data_type = format.type == NB_FLOAT16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = (int16_t)nb_sample_bytes(format.type);
    channel->user_pixel_stride = (int32_t)nb_voxel_bytes(format);
    channel->user_line_stride = (int32_t)(width * nb_voxel_bytes(format));
}
