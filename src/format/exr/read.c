/* Reading the first part of an OpenEXR file, as scanlines or tiles. A band is the rows of one chunk, across the image.
 */
#include "format/exr/stream.h"
#include "format/slicing.h"

#include <string.h>

/* No compression packs tighter than this. */
enum { MOST_RATIO = 2 * NB_MOST_DEFLATE_RATIO, MOST_IMAGE_SIDE = 1 << 22 };

typedef struct {
    nb_exr_stream stream;
    exr_attr_box2i_t window;
    bool is_tiled, is_b44;
    int32_t chunk_side[2];
    int sources[NB_MAX_CHANNELS]; /* the file's channel for each of ours, or -1 */
    uint8_t *band;
} exr_reader;

static int find_channel(const exr_attr_chlist_t *list, const char *layer, size_t length, const char *name) {
    for (int i = 0; i < list->num_channels; i++)
        if (strncmp(list->entries[i].name.str, layer, length) == 0 &&
            nb_names_equal(list->entries[i].name.str + length, name))
            return i;
    return -1;
}

/* R, G, B and A, of the first layer that has them if none stand alone. Else Y, or whichever channel comes first. */
static bool choose_channels(exr_reader *self, const exr_attr_chlist_t *list, nb_voxel_format *format, nb_error *error) {
    static const char *const names[] = {"R", "G", "B", "A"};
    const char *layer = "";
    size_t length = 0;
    for (int i = 0; i < list->num_channels && find_channel(list, layer, length, "R") < 0; i++) {
        const char *dot = strrchr(layer = list->entries[i].name.str, '.');
        length = dot ? (size_t)(dot + 1 - layer) : 0;
    }
    for (int i = 0; i < NB_MAX_CHANNELS; i++)
        self->sources[i] = find_channel(list, layer, length, names[i]);
    if (self->sources[0] < 0)
        self->sources[0] = NB_MAX(find_channel(list, "", 0, "Y"), 0);
    if (self->sources[3] == self->sources[0])
        self->sources[3] = -1;
    *format = (nb_voxel_format){NB_FLOAT16, 0};
    for (int i = 0; i < NB_MAX_CHANNELS; i++) {
        format->channels = self->sources[i] < 0 ? format->channels : i + 1;
        if (self->sources[i] >= 0 && list->entries[self->sources[i]].pixel_type != EXR_PIXEL_HALF)
            format->type = NB_FLOAT32;
    }
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return nb_fail(error, NB_INVALID, "an EXR with subsampled channels is not supported; save it as RGB");
        /* Version 3.1.5 of the library mixes these up. */
        if (self->is_b44 && list->entries[i].pixel_type != EXR_PIXEL_HALF)
            return nb_fail(error, NB_INVALID,
                           "an EXR with B44 and channels of 32 bits is not supported; save it with ZIP");
    }
    return true;
}

static exr_result_t read_chunk(exr_reader *self, const nb_texture *image, int column, int row) {
    exr_context_t context = self->stream.context;
    nb_voxel_format format = image->format.voxel;
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t pipeline = {0};
    exr_result_t result =
        self->is_tiled
            ? exr_read_tile_chunk_info(context, 0, column, row, 0, 0, &chunk)
            : exr_read_scanline_chunk_info(context, 0, self->window.min.y + row * self->chunk_side[1], &chunk);
    result = result ? result : exr_decoding_initialize(context, 0, &chunk, &pipeline);
    uint8_t *corner = self->band + (size_t)column * (size_t)self->chunk_side[0] * nb_voxel_bytes(format);
    for (int i = 0; !result && i < format.channels; i++)
        if (self->sources[i] >= 0)
            nb_exr_aim(&pipeline.channels[self->sources[i]], format, image->size.side[0],
                       corner + (size_t)i * nb_sample_bytes(format.type));
    result = result ? result : exr_decoding_choose_default_routines(context, 0, &pipeline);
    result = result ? result : exr_decoding_run(context, 0, &pipeline);
    exr_decoding_destroy(context, &pipeline);
    return result;
}

static bool read_rows(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error) {
    exr_reader *self = decoder->state;
    const nb_texture *image = &decoder->texture;
    uint32_t lines = (uint32_t)self->chunk_side[1];
    size_t size = nb_row_bytes(image, 0), sample = nb_sample_bytes(image->format.voxel.type);
    if (!self->band &&
        !(self->band = nb_arena_allocate(&decoder->memory, NB_MIN(lines, image->size.side[1]), size, error)))
        return false;
    for (uint32_t y = rows.first; y < rows.first + rows.count; y++, bytes += size) {
        for (uint32_t x = 0; y % lines == 0 && x < image->size.side[0]; x += (uint32_t)self->chunk_side[0])
            if (!nb_exr_check(&self->stream, read_chunk(self, image, (int)x / self->chunk_side[0], (int)(y / lines)),
                              error))
                return false;
        memcpy(bytes, self->band + y % lines * size, size);
        /* Grey with alpha. */
        for (size_t at = 0; image->format.voxel.channels == 4 && self->sources[1] < 0 && at < size; at += 4 * sample)
            nb_copy_rows(bytes + at + sample, sample, bytes + at, 0, sample, 2);
    }
    return true;
}

static void destroy(void *state) {
    nb_exr_stream *stream = state;
    if (stream->context)
        exr_finish(&stream->context);
}

static bool read_layout(exr_reader *self, nb_extent *image, nb_error *error) {
    exr_context_t context = self->stream.context;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    exr_result_t result = exr_get_storage(context, 0, &storage);
    result = result ? result : exr_get_compression(context, 0, &compression);
    result = result ? result : exr_get_data_window(context, 0, &self->window);
    if (!nb_exr_check(&self->stream, result, error))
        return false;
    if (storage > EXR_STORAGE_TILED || compression >= EXR_COMPRESSION_DWAA)
        return nb_fail(error, NB_INVALID, "an EXR with %s is not supported; save it flat, with ZIP or PIZ",
                       storage > EXR_STORAGE_TILED ? "deep data" : "DWA compression");
    *image = (nb_extent){{(uint32_t)self->window.max.x - (uint32_t)self->window.min.x + 1,
                          (uint32_t)self->window.max.y - (uint32_t)self->window.min.y + 1, 1}};
    self->is_b44 = compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
    self->is_tiled = storage == EXR_STORAGE_TILED;
    self->chunk_side[0] = (int32_t)image->side[0];
    return nb_exr_check(&self->stream,
                        self->is_tiled
                            ? exr_get_tile_sizes(context, 0, 0, 0, &self->chunk_side[0], &self->chunk_side[1])
                            : exr_get_scanlines_per_chunk(context, 0, &self->chunk_side[1]),
                        error);
}

bool nb_exr_read(nb_decoder *decoder, nb_error *error) {
    exr_reader *self = decoder->state = nb_arena_allocate(&decoder->memory, 1, sizeof *self, error);
    if (!self)
        return false;
    nb_exr_stream *stream = &self->stream;
    nb_texture *image = &decoder->texture;
    stream->reader = decoder->file;
    decoder->read = read_rows;
    decoder->destroy = destroy;
    image->levels = 1;
    exr_context_initializer_t given = nb_exr_initializer(stream);
    given.max_image_width = given.max_image_height = given.max_tile_width = given.max_tile_height = MOST_IMAGE_SIDE;
    const exr_attr_chlist_t *channels;
    if (!nb_exr_check(stream, exr_start_read(&stream->context, "file", &given), error) ||
        !read_layout(self, &image->size, error) ||
        !nb_exr_check(stream, exr_get_channels(stream->context, 0, &channels), error) ||
        !choose_channels(self, channels, &image->format.voxel, error))
        return false;
    if (nb_multiply(nb_extent_voxels(image->size), 2 * (uint64_t)channels->num_channels) / MOST_RATIO >
        decoder->file->size)
        return nb_fail(error, NB_INVALID, "the header claims %ux%u pixels, more than the file can unpack to",
                       image->size.side[0], image->size.side[1]);
    const exr_attribute_t *label;
    if (exr_get_attribute_by_name(stream->context, 0, NB_LABEL_KEY, &label) != EXR_ERR_SUCCESS ||
        label->type != EXR_ATTR_STRING)
        decoder->label.is_linear = decoder->label.is_premultiplied = decoder->hint.content == NB_HOLDS_COLOR;
    else if (!nb_label_parse(label->string->str, &decoder->label, error))
        return false;
    stream->error.status = NB_OK;
    decoder->about.memory =
        (uint64_t)self->chunk_side[1] * image->size.side[0] * 3 * sizeof(float) * (uint64_t)channels->num_channels;
    return nb_slice_labelled(image->size, decoder, error);
}
