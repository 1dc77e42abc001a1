/* Writing OpenEXR: scanlines in ZIP, which loses nothing. The label is a string attribute. */
#include "format/exr/stream.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_LINES = 16, ZIP_LEVEL = 4 };

typedef struct {
    nb_exr_stream stream;
    uint8_t lines[];
} exr_writer;

static const char *const channel_names[] = {"R", "G", "B", "A"};

static uint64_t memory(const nb_plan *plan, int workers) {
    (void)workers;
    return (uint64_t)4 * CHUNK_LINES * nb_row_bytes(&plan->texture, 0);
}

static exr_result_t write_header(nb_exr_stream *stream, const nb_plan *plan) {
    const nb_texture *image = &plan->texture;
    nb_voxel_format format = image->format.voxel;
    exr_context_initializer_t given = nb_exr_initializer(stream);
    given.zip_level = ZIP_LEVEL;
    char label[NB_LABEL_BYTES];
    int part;
    exr_result_t result = exr_start_write(&stream->context, "file", EXR_WRITE_FILE_DIRECTLY, &given);
    result = result ? result : exr_add_part(stream->context, NULL, EXR_STORAGE_SCANLINE, &part);
    result = result ? result
                    : exr_initialize_required_attr_simple(stream->context, 0, (int32_t)image->size.side[0],
                                                          (int32_t)image->size.side[1], EXR_COMPRESSION_ZIP);
    for (int i = 0; !result && i < format.channels; i++)
        result = exr_add_channel(stream->context, 0, format.channels == 1 ? "Y" : channel_names[i],
                                 format.type == NB_FLOAT16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    result =
        result ? result : exr_attr_set_string(stream->context, 0, NB_LABEL_KEY, nb_label_format(plan->label, label));
    return result ? result : exr_write_header(stream->context);
}

static bool start_image(nb_encoder *encoder, uint32_t z, nb_error *error) {
    nb_exr_stream *stream = encoder->state;
    const nb_plan *plan = &encoder->plan;
    stream->writer = encoder->file;
    if (!stream->writer) {
        char *path = nb_slice_path(plan->output, plan->info.size, z, error);
        stream->writer = path ? encoder->destination->create(encoder->destination, path, false, error) : NULL;
        free(path);
    }
    return stream->writer && nb_exr_check(stream, write_header(stream, plan), error);
}

static exr_result_t write_chunk(exr_writer *self, const nb_texture *image, uint32_t y) {
    exr_context_t context = self->stream.context;
    nb_voxel_format format = image->format.voxel;
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline = {0};
    exr_result_t result = exr_write_scanline_chunk_info(context, 0, (int)y, &chunk);
    result = result ? result : exr_encoding_initialize(context, 0, &chunk, &pipeline);
    /* Channels are sorted by name, which reverses them. */
    for (int i = 0; !result && i < format.channels; i++)
        nb_exr_aim(&pipeline.channels[i], format, image->size.side[0],
                   self->lines + (size_t)(format.channels - 1 - i) * nb_sample_bytes(format.type));
    result = result ? result : exr_encoding_choose_default_routines(context, 0, &pipeline);
    result = result ? result : exr_encoding_run(context, 0, &pipeline);
    exr_encoding_destroy(context, &pipeline);
    return result;
}

static bool write_rows(nb_encoder *encoder, nb_rows rows, const uint8_t *bytes, nb_error *error) {
    exr_writer *self = encoder->state;
    nb_exr_stream *stream = &self->stream;
    const nb_texture *image = &encoder->plan.texture;
    size_t size = nb_row_bytes(image, 0);
    uint32_t height = image->size.side[1];
    bool going = true;
    for (uint32_t row = rows.first; going && row < rows.first + rows.count; row++, bytes += size) {
        uint32_t y = row % height, line = y % CHUNK_LINES;
        memcpy(self->lines + line * size, bytes, size);
        going = y > 0 || start_image(encoder, row / height, error);
        if (going && (line == CHUNK_LINES - 1 || y == height - 1))
            going = nb_exr_check(stream, write_chunk(self, image, y - line), error);
        if (going && y == height - 1)
            going =
                nb_exr_check(stream, exr_finish(&stream->context), error) && stream->writer->end(stream->writer, error);
    }
    return going;
}

static void destroy(void *state) {
    nb_exr_stream *stream = state;
    stream->writer = NULL;
    if (stream->context)
        exr_finish(&stream->context);
}

static bool start(nb_encoder *encoder, nb_error *error) {
    encoder->state = nb_arena_allocate(
        &encoder->memory, 1, sizeof(exr_writer) + CHUNK_LINES * nb_row_bytes(&encoder->plan.texture, 0), error);
    encoder->write = write_rows;
    encoder->destroy = encoder->state ? destroy : NULL;
    return encoder->state;
}

const nb_container nb_exr = {
    .extension = ".exr", .is_image = true, .has_only_floats = true, .memory = memory, .start = start};
