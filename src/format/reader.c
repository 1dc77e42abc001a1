#include "format/reader.h"

#include "format/bc/rows.h"
#include "format/frames.h"
#include "format/packed.h"
#include "format/sequence.h"

#include <stdlib.h>
#include <string.h>

struct nb_reader {
    nb_decoder decoder;
    nb_reader_info about; /* the decoder's, but for frames that are cut out of its slices */
    uint8_t *uncut;       /* such a slice, and then floats for resampling */
    nb_bc_rows blocks;
    uint8_t *band; /* some rows of a sheet's slices */
    char path[];
};

typedef struct {
    nb_source source;
    nb_reader *reader;
    bool finite;
    const nb_host *host;
    uint8_t chunk[];
} reader_source;

/* How many rows of a sheet's slices are read at once, or 0 if the slices follow each other in the file. Files are read
 * from start to end, so a sheet whose rows go up is held whole. */
static uint32_t rows_in_band(const nb_reader_info *about) {
    return about->rows_go_up ? (uint32_t)nb_divide_up(about->info.size.side[2], about->columns) : about->columns > 1;
}

static uint64_t band_bytes(const nb_reader_info *about) {
    return (uint64_t)rows_in_band(about) * about->columns * nb_slice_bytes(about->info.size, about->info.format);
}

static bool is_resampled(const nb_reader_info *own) {
    return own->grid[0] * own->grid[1] > own->info.size.side[2];
}

static uint64_t uncut_bytes(const nb_volume_spec *info) {
    return nb_round_up(nb_slice_bytes(info->size, info->format), sizeof(float));
}

static uint64_t resampling_bytes(const nb_volume_spec *info) {
    return 3 * sizeof(float) * NB_MAX_CHANNELS * info->size.side[0];
}

static void describe_frames(nb_reader *reader) {
    const nb_decoder *decoder = &reader->decoder;
    const nb_reader_info *own = &decoder->about;
    reader->about = *own;
    uint32_t *side = reader->about.info.size.side, padding = decoder->label.padding;
    if (is_resampled(own)) {
        for (int axis = 0; axis < 2; axis++)
            side[axis] = (2 * side[axis] + own->grid[axis]) / (2 * own->grid[axis]);
        side[2] = own->grid[0] * own->grid[1];
        reader->about.kind = NB_TEXTURE_3D;
    } else if (padding < (NB_MIN(side[0], side[1]) + 1) / 2 && decoder->label.size.side[0] == side[0]) {
        side[0] -= 2 * padding;
        side[1] -= 2 * padding;
    }
    if (!nb_extent_equal(own->info.size, reader->about.info.size))
        reader->about.memory += uncut_bytes(&own->info) + resampling_bytes(&own->info);
}

nb_reader *nb_reader_open(const nb_file_system *files, const char *path, const nb_input_hint *hint, nb_error *error) {
    static const nb_input_hint no_hint;
    nb_reader *reader = nb_allocate(1, sizeof *reader + strlen(path) + 1, error);
    if (!reader) {
        nb_error_prefix(error, path);
        return NULL;
    }
    nb_decoder *decoder = &reader->decoder;
    *decoder = (nb_decoder){
        .files = files, .path = memcpy(reader->path, path, strlen(path) + 1), .hint = hint ? *hint : no_hint};
    bool is_sequence =
        nb_is_picture_path(path) && strstr(path, NB_SLICE_MARK) && files->kind_of(files, path) == NB_PATH_MISSING;
    if (!(is_sequence ? nb_sequence_open : nb_decoder_open)(decoder, error)) {
        nb_reader_close(reader);
        return NULL;
    }
    nb_reader_info *about = &decoder->about;
    about->memory += band_bytes(about) + nb_chunk_bytes(about->info.size, about->info.format); /* as a source */
    about->memory += about->codec ? nb_bc_rows_memory(&decoder->texture) : 0;
    describe_frames(reader);
    return reader;
}

void nb_reader_close(nb_reader *reader) {
    if (reader)
        nb_decoder_close(&reader->decoder);
    free(reader);
}

const nb_reader_info *nb_reader_describe(const nb_reader *reader) {
    return &reader->about;
}

const nb_decoder *nb_reader_decoder(const nb_reader *reader) {
    return &reader->decoder;
}

const char *nb_reader_path(const nb_reader *reader) {
    return reader->path;
}

bool nb_reader_each_path(const nb_reader *reader, nb_path_visitor *visit, void *context, nb_error *error) {
    const nb_reader_info *about = nb_reader_describe(reader);
    if (reader->decoder.file)
        return visit(context, reader->path, error) &&
               (!about->description_path || visit(context, about->description_path, error));
    bool going = true;
    for (uint32_t z = 0; going && z < about->info.size.side[2]; z++) {
        char *path = nb_sequence_path(&reader->decoder, z, error);
        going = path && visit(context, path, error);
        free(path);
    }
    return going;
}

/* Rows of voxels of level 0. */
static bool read_rows(nb_reader *reader, uint32_t first, uint32_t count, uint8_t *voxels, nb_error *error) {
    nb_decoder *decoder = &reader->decoder;
    if (decoder->texture.format.codec)
        return nb_bc_rows_read(&reader->blocks, decoder, first, count, voxels, error);
    if (!nb_decoder_read(decoder, (nb_rows){0, first, count}, voxels, error))
        return false;
    nb_unpack_voxels(decoder->texture.format, voxels, (size_t)count * decoder->texture.size.side[0]);
    return true;
}

static bool read_slices(nb_reader *reader, uint32_t z, uint32_t depth, void *voxels, nb_error *error) {
    nb_decoder *decoder = &reader->decoder;
    nb_extent size = decoder->about.info.size;
    uint32_t columns = decoder->about.columns, height = size.side[1], rows = rows_in_band(&decoder->about);
    if (rows == 0)
        return read_rows(reader, z * height, depth * height, voxels, error);
    if (!reader->band)
        reader->band = nb_arena_allocate(&decoder->memory, band_bytes(&decoder->about), 1, error);
    if (!reader->band)
        return nb_decoder_fail(decoder, error);
    size_t row = size.side[0] * nb_voxel_bytes(decoder->about.info.format);
    for (uint8_t *slice = voxels; depth > 0; depth--, z++, slice += row * height) {
        if (z % (rows * columns) == 0 && !read_rows(reader, z / columns * height, rows * height, reader->band, error))
            return false;
        size_t top = (size_t)(rows - 1 - z / columns % rows) * height;
        nb_copy_rows(slice, row, reader->band + (top * columns + z % columns) * row, columns * row, row, height);
    }
    return true;
}

static void turn_over(const nb_volume_spec *info, uint8_t *slice) {
    size_t row = info->size.side[0] * nb_voxel_bytes(info->format);
    for (uint8_t *top = slice, *bottom = slice + (info->size.side[1] - 1) * row; top < bottom;
         top += row, bottom -= row) {
        for (size_t i = 0; i < row; i++) {
            uint8_t byte = top[i];
            top[i] = bottom[i];
            bottom[i] = byte;
        }
    }
    if (info->content == NB_HOLDS_VECTOR)
        nb_negate_y(info->format, slice, nb_slice_voxels(info->size));
}

static bool cut_frames(nb_reader *reader, uint32_t z, uint32_t depth, uint8_t *frame, nb_error *error) {
    nb_decoder *decoder = &reader->decoder;
    const nb_volume_spec *uncut = &decoder->about.info;
    nb_extent size = reader->about.info.size;
    if (!reader->uncut)
        reader->uncut = nb_arena_allocate(&decoder->memory, uncut_bytes(uncut) + resampling_bytes(uncut), 1, error);
    if (!reader->uncut)
        return nb_decoder_fail(decoder, error);
    size_t bytes = nb_voxel_bytes(uncut->format), row = size.side[0] * bytes, uncut_row = uncut->size.side[0] * bytes;
    for (; depth > 0; depth--, z++, frame += row * size.side[1]) {
        if (z < uncut->size.side[2] && !read_slices(reader, z, 1, reader->uncut, error))
            return false;
        if (is_resampled(&decoder->about))
            nb_resample_frame(reader->uncut, uncut, decoder->about.grid, z, size,
                              (float *)(void *)(reader->uncut + uncut_bytes(uncut)), frame);
        else
            nb_copy_rows(frame, row, reader->uncut + decoder->label.padding * (uncut_row + bytes), uncut_row, row,
                         size.side[1]);
    }
    return true;
}

bool nb_reader_read(nb_reader *reader, uint32_t z, uint32_t depth, void *voxels, nb_error *error) {
    const nb_reader_info *about = &reader->about;
    bool is_cut = !nb_extent_equal(about->info.size, reader->decoder.about.info.size);
    if (!(is_cut ? cut_frames(reader, z, depth, voxels, error) : read_slices(reader, z, depth, voxels, error)))
        return false;
    for (size_t i = 0; about->is_turned_back && i < depth; i++)
        turn_over(&about->info, (uint8_t *)voxels + i * nb_slice_bytes(about->info.size, about->info.format));
    return true;
}

/* The index of the first sample whose exponent is all ones, or `count`. The exponent is in a sample's last two bytes.
 */
static size_t first_not_finite(nb_sample_type type, const uint8_t *samples, size_t count) {
    size_t bytes = nb_sample_bytes(type), i = 0;
    unsigned exponent = type == NB_FLOAT16 ? 0x7c00 : 0x7f80;
    for (const uint8_t *top = samples + bytes - 2; i < count; i++, top += bytes)
        if (((top[0] | (unsigned)top[1] << 8) & exponent) == exponent)
            break;
    return i;
}

static bool read_chunk(nb_reader *reader, bool finite, uint32_t z, uint32_t depth, uint8_t *voxels, nb_error *error) {
    const nb_volume_spec *info = &nb_reader_describe(reader)->info;
    if (!nb_reader_read(reader, z, depth, voxels, error))
        return false;
    if (!finite || !nb_sample_is_float(info->format.type))
        return true;
    size_t slice = nb_slice_voxels(info->size), channels = (size_t)info->channels, width = info->size.side[0];
    size_t at = first_not_finite(info->format.type, voxels, depth * slice * channels) / channels;
    return at == depth * slice ||
           nb_fail(error, NB_INVALID,
                   "%s: voxel (%zu, %zu, %zu) is NaN or infinity, which only `convert` to a float format can carry",
                   nb_reader_path(reader), at % width, at % slice / width, z + at / slice);
}

bool nb_reader_load(nb_reader *reader, bool finite, nb_loaded_volume *volume, nb_error *error) {
    const nb_volume_spec *info = &nb_reader_describe(reader)->info;
    *volume = (nb_loaded_volume){*info, NULL};
    uint8_t *voxels = nb_host_allocate(NULL, nb_extent_voxels(info->size), nb_voxel_bytes(info->format), error);
    if (!voxels) {
        nb_error_prefix(error, nb_reader_path(reader));
        return false;
    }
    uint32_t step = nb_chunk_depth(info->size, info->format), depth = info->size.side[2];
    for (uint32_t z = 0; z < depth; z += step) {
        uint8_t *chunk = voxels + z * nb_slice_bytes(info->size, info->format);
        if (!read_chunk(reader, finite, z, NB_MIN(step, depth - z), chunk, error)) {
            nb_host_free(voxels);
            return false;
        }
    }
    volume->voxels = voxels;
    return true;
}

static bool read_floats(nb_source *source, uint32_t z, uint32_t depth, float *const *planes, nb_error *error) {
    reader_source *self = (reader_source *)source;
    const nb_volume_spec *info = &nb_reader_describe(self->reader)->info;
    size_t slice = nb_slice_voxels(info->size);
    uint32_t step = nb_chunk_depth(info->size, info->format);
    for (uint32_t first = 0; first < depth; first += step) {
        uint32_t count = NB_MIN(step, depth - first);
        if (!read_chunk(self->reader, self->finite, z + first, count, self->chunk, error))
            return false;
        float *targets[NB_MAX_CHANNELS] = {NULL};
        for (int channel = 0; channel < info->channels; channel++)
            targets[channel] = planes[channel] + first * slice;
        nb_decode_voxels(self->host, info->format, self->chunk, count * slice, targets);
    }
    return true;
}

static void destroy(nb_source *source) {
    free(source);
}

nb_source *nb_reader_source_open(nb_reader *reader, bool finite, const nb_host *host, nb_error *error) {
    const nb_volume_spec *info = &nb_reader_describe(reader)->info;
    reader_source *self = nb_allocate(1, sizeof *self + nb_chunk_bytes(info->size, info->format), error);
    if (!self)
        return NULL;
    *self = (reader_source){{*info, read_floats, destroy}, reader, finite, host};
    return &self->source;
}
