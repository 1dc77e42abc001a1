#include "format/encoder.h"

#include "format/bc/blocks.h"
#include "format/bc_encode/encode.h"
#include "format/decoder.h"
#include "format/frames.h"
#include "volume/recode.h"

#include <assert.h>
#include <string.h>

/* A chunk of voxels is small enough to stay in the cache, and holds at least a row of blocks. */
enum { MOST_CHUNK_BYTES = 1 << 20, TASK_VOXELS = 1 << 15 };

typedef struct {
    nb_sink sink; /* takes the floats that are stored, of any level */
    nb_encoder encoder;
    nb_decoder original; /* open if levels are copied */
    uint8_t *chunk, *blocks;
    uint8_t *bands[NB_MAX_LEVELS]; /* where a sheet's slices gather */
} encoder_sink;

static void format_row(const nb_texture *texture, const uint8_t *row, size_t size, uint8_t *to, size_t file_size) {
    static const uint8_t digits[] = "0123456789abcdef";
    for (size_t i = 0; texture->is_hex && i < size; i++) {
        to[2 * i] = digits[row[i] >> 4];
        to[2 * i + 1] = digits[row[i] & 15];
    }
    if (!texture->is_hex)
        memset((uint8_t *)memcpy(to, row, size) + size, 0, file_size - size);
}

/* Writes rows that follow each other in the file. The state is a buffer of rows. */
static bool write_together(nb_encoder *encoder, nb_rows rows, const uint8_t *bytes, nb_error *error) {
    const nb_texture *texture = &encoder->plan.texture;
    size_t size = nb_row_bytes(texture, rows.level), file_size = nb_file_row_bytes(texture, rows.level);
    uint64_t offset = nb_rows_offset(texture, rows);
    if (file_size == size)
        return encoder->file->write(encoder->file, offset, bytes, rows.count * size, error);
    if (!encoder->state)
        encoder->state = nb_arena_allocate(&encoder->memory, NB_LONGEST_ROW, 1, error);
    uint8_t *buffer = encoder->state;
    bool going = buffer;
    for (size_t first = 0, count; going && first < rows.count; first += count) {
        count = NB_MIN(rows.count - first, NB_LONGEST_ROW / file_size);
        for (size_t i = 0; i < count; i++)
            format_row(texture, bytes + (first + i) * size, size, buffer + i * file_size, file_size);
        going = encoder->file->write(encoder->file, offset + first * file_size, buffer, count * file_size, error);
    }
    return going;
}

/* For the containers whose levels lie uncompressed at known offsets. */
static bool write_in_place(nb_encoder *encoder, nb_rows rows, const uint8_t *bytes, nb_error *error) {
    const nb_texture *texture = &encoder->plan.texture;
    for (nb_rows part; rows.count > 0; rows.first += part.count, rows.count -= part.count) {
        part = (nb_rows){rows.level, rows.first, nb_rows_together(texture, rows)};
        if (!write_together(encoder, part, bytes, error))
            return false;
        bytes += part.count * nb_row_bytes(texture, rows.level);
    }
    return true;
}

/* A band is the fewest rows of a sheet's slices that can be passed on together: they end at the edge of a block. 0 if
 * the slices can be passed on as they come. */
static uint32_t frame_rows_in_band(const nb_plan *plan, int level) {
    if (level >= plan->mips.sliced_levels)
        return 0;
    if (plan->reverses_frame_rows)
        return plan->sheet.rows;
    uint32_t height = nb_level_extent(plan->info.size, level).side[1], rows = 1;
    while (rows < plan->sheet.rows && rows * height % nb_block_of(plan->texture.format).side != 0)
        rows++;
    return rows > 1 || plan->sheet.columns > 1 ? rows : 0;
}

static nb_extent band_size(const nb_plan *plan, int level) {
    nb_extent frame = nb_level_extent(plan->info.size, level);
    return (nb_extent){{plan->sheet.columns * frame.side[0], frame_rows_in_band(plan, level) * frame.side[1], 1}};
}

static uint64_t band_bytes(const nb_plan *plan, int level) {
    return nb_extent_voxels(band_size(plan, level)) * nb_voxel_bytes(plan->texture.format.voxel);
}

/* Of the levels from `first` on, the size of that whose slices are the largest. A flipbook's last are whole sheets. */
static nb_extent widest_level(const nb_plan *plan, int first) {
    nb_extent size = nb_mip_extent(plan->info.size, plan->mips, first);
    if (plan->mips.levels <= plan->mips.sliced_levels)
        return size;
    nb_extent sheet = nb_mip_extent(plan->info.size, plan->mips, plan->mips.sliced_levels);
    return nb_slice_voxels(sheet) > nb_slice_voxels(size) ? sheet : size;
}

static size_t chunk_bytes(const nb_plan *plan) {
    nb_voxel_format format = plan->texture.format.voxel;
    return NB_MIN(NB_MAX(nb_chunk_bytes(plan->info.size, format), nb_slice_bytes(widest_level(plan, 0), format)),
                  MOST_CHUNK_BYTES);
}

static uint64_t compressed_bytes(const nb_plan *plan, nb_extent size) {
    return nb_level_bytes(&(nb_texture){.format = plan->texture.format, .size = size}, 0);
}

/* The most that a chunk or a band turns into under block compression, and 0 without it. Blocks take more bytes than
 * their voxels only where slices are tiny. */
static uint64_t blocks_bytes(const nb_plan *plan) {
    if (!plan->texture.format.codec)
        return 0;
    nb_extent chunk = plan->info.size;
    chunk.side[2] = nb_chunk_depth(chunk, plan->texture.format.voxel);
    bool is_cut = nb_slice_bytes(chunk, plan->texture.format.voxel) > MOST_CHUNK_BYTES;
    uint64_t bytes = is_cut ? MOST_CHUNK_BYTES : compressed_bytes(plan, chunk);
    for (int level = 0; level < plan->texture.levels; level++)
        bytes = NB_MAX(bytes, level < plan->mips.sliced_levels
                                  ? compressed_bytes(plan, band_size(plan, level))
                                  : NB_MIN(nb_level_bytes(&plan->texture, level), MOST_CHUNK_BYTES));
    return bytes;
}

/* Blocks and copied rows need a buffer of their own. */
static uint64_t finished_bytes(const nb_plan *plan) {
    return plan->texture.format.codec || plan->copied_levels > 1 ? nb_encoder_piece_bytes(plan) : 0;
}

/* Plain voxels of level 0 come out as they went in anyway. */
static bool is_copied(const nb_plan *plan, int level) {
    return level < plan->copied_levels && (level > 0 || plan->texture.format.codec);
}

/* Passes on the voxels of some pictures, which are slices or bands, or those of one picture from row `y` on. `first`
 * counts pictures of `height` rows. */
static bool write_pictures(encoder_sink *self, int level, uint32_t first, uint32_t height, uint32_t y, nb_extent size,
                           const uint8_t *voxels, nb_error *error) {
    nb_encoder *encoder = &self->encoder;
    nb_texture_format format = encoder->plan.texture.format;
    uint32_t side = nb_block_of(format).side;
    nb_rows rows = {level, first * (uint32_t)nb_divide_up(height, side) + y / side,
                    (uint32_t)nb_divide_up(size.side[1], side) * size.side[2]};
    assert(!format.codec || compressed_bytes(&encoder->plan, size) <= blocks_bytes(&encoder->plan));
    if (is_copied(&encoder->plan, level))
        return nb_decoder_read(&self->original, rows, self->blocks, error) &&
               encoder->write(encoder, rows, self->blocks, error);
    if (format.codec)
        nb_encode_blocks(encoder->host, format, size, voxels, self->blocks);
    return encoder->write(encoder, rows, format.codec ? self->blocks : voxels, error);
}

static nb_slab_rows rows_of(const nb_plan *plan, const nb_slab *slab) {
    return (nb_slab_rows){slab, nb_encoding_of(&plan->stored, plan->stored.format), .flip_y = plan->flips,
                          .negate_y = plan->flips && plan->stored.content == NB_HOLDS_VECTOR};
}

/* The slices of a slab that belong to one band. */
typedef struct {
    const encoder_sink *self;
    nb_slab_rows rows;
    size_t rows_per_task;
} band_work;

static void fill_band(void *context, size_t task, int worker) {
    (void)worker;
    const band_work *work = context;
    const nb_encoder *encoder = &work->self->encoder;
    nb_slab_rows part = work->rows;
    const nb_slab *slab = part.slab;
    size_t height = slab->size.side[1], bytes = slab->size.side[0] * nb_voxel_bytes(part.encoding.format);
    size_t columns = encoder->plan.sheet.columns, frame_rows = frame_rows_in_band(&encoder->plan, slab->level);
    part.first += task * work->rows_per_task;
    size_t end = NB_MIN(part.first + work->rows_per_task, work->rows.first + work->rows.count);
    for (; part.first < end; part.first += part.count) {
        size_t z = slab->z + part.first / height, y = part.first % height, frame_row = z / columns % frame_rows;
        part.count = NB_MIN(end - part.first, height - y);
        y += (encoder->plan.reverses_frame_rows ? frame_rows - 1 - frame_row : frame_row) * height;
        nb_encode_rows_apart(encoder->host->isa, &part,
                             work->self->bands[slab->level] + (y * columns + z % columns) * bytes, columns * bytes);
    }
}

static bool write_bands(encoder_sink *self, const nb_slab *slab, nb_error *error) {
    const nb_plan *plan = &self->encoder.plan;
    nb_extent band = band_size(plan, slab->level);
    uint32_t height = slab->size.side[1], columns = plan->sheet.columns;
    uint32_t slices = columns * frame_rows_in_band(plan, slab->level);
    band_work work = {self, rows_of(plan, slab), TASK_VOXELS / slab->size.side[0]};
    for (uint32_t z = slab->z, end; z < slab->z + slab->depth; z = end) {
        uint32_t start = z - z % slices, band_end = NB_MIN(start + slices, plan->info.size.side[2]);
        end = NB_MIN(band_end, slab->z + slab->depth);
        work.rows.first = (size_t)(z - slab->z) * height;
        work.rows.count = (size_t)(end - z) * height;
        nb_host_run(self->encoder.host, (size_t)nb_divide_up(work.rows.count, work.rows_per_task), fill_band, &work);
        nb_extent filled = {{band.side[0], (end - start) / columns * height, 1}};
        if (end == band_end &&
            !write_pictures(self, slab->level, z / slices, band.side[1], 0, filled, self->bands[slab->level], error))
            return false;
    }
    return true;
}

/* A chunk is some whole slices or, where one is too large, some of its rows. */
static bool write_chunks(encoder_sink *self, const nb_slab *slab, nb_error *error) {
    const nb_plan *plan = &self->encoder.plan;
    nb_slab_rows rows = rows_of(plan, slab);
    uint32_t width = slab->size.side[0], height = slab->size.side[1];
    uint32_t fitting = (uint32_t)(MOST_CHUNK_BYTES / (width * nb_voxel_bytes(rows.encoding.format)));
    uint32_t most_rows = fitting < height ? fitting - fitting % NB_BLOCK_SIDE : height;
    uint32_t most_slices = nb_chunk_depth(plan->info.size, rows.encoding.format);
    for (; rows.first < (size_t)slab->depth * height; rows.first += rows.count) {
        uint32_t z = (uint32_t)(rows.first / height), y = (uint32_t)(rows.first % height);
        nb_extent size = {{width, NB_MIN(height - y, most_rows), NB_MIN(slab->depth - z, most_slices)}};
        rows.count = (size_t)size.side[1] * size.side[2];
        const uint8_t *voxels = nb_encode_rows(self->encoder.host, &rows, self->chunk);
        if (!write_pictures(self, slab->level, slab->z + z, height, y, size, voxels, error))
            return false;
    }
    return true;
}

static bool store_slab(nb_sink *sink, const nb_slab *slab, nb_error *error) {
    encoder_sink *self = (encoder_sink *)sink;
    return (frame_rows_in_band(&self->encoder.plan, slab->level) ? write_bands : write_chunks)(self, slab, error);
}

/* Level 0 takes the short way, so that it is not changed by a trip through linear light:
 *
 *     slabs -> [pad] -+-> [recode] --------------------> store
 *                     +-> [recode] -> mips -> [recode] -> store
 */
enum { STORE, RECODE_LEVEL_0, RECODE_MIPS, MAKE_MIPS, RECODE_FOR_MIPS, STEP_COUNT };

typedef struct {
    nb_sink sink;
    encoder_sink store;
    float *padded;              /* one slice of each channel */
    nb_sink *steps[STEP_COUNT]; /* a step that is not needed stands for the one that it would lead to */
} pipeline;

static bool write_padded(const pipeline *self, const nb_slab *slab, nb_error *error) {
    return nb_sinks_write(&self->steps[RECODE_LEVEL_0], 1, slab, error) &&
           (!self->steps[RECODE_FOR_MIPS] || nb_sinks_write(&self->steps[RECODE_FOR_MIPS], 1, slab, error));
}

static bool write_slab(nb_sink *sink, const nb_slab *slab, nb_error *error) {
    const pipeline *self = (pipeline *)sink;
    const nb_volume_spec *info = &self->store.encoder.plan.info;
    if (!self->padded)
        return write_padded(self, slab, error);
    for (uint32_t z = 0; z < slab->depth; z++) {
        nb_slab slice = {.size = info->size, .z = slab->z + z, .depth = 1};
        for (int channel = 0; channel < info->channels; channel++) {
            float *to = self->padded + (size_t)channel * nb_slice_voxels(info->size);
            nb_pad_frame(slab->planes[channel] + z * nb_slice_voxels(slab->size), slab->size, info->tile,
                         self->store.encoder.plan.output->options.padding, to);
            slice.planes[channel] = to;
        }
        if (!write_padded(self, &slice, error))
            return false;
    }
    return true;
}

static uint64_t padded_bytes(const nb_plan *plan) {
    return plan->output->options.padding
               ? nb_slice_bytes(plan->info.size, (nb_voxel_format){NB_FLOAT32, plan->info.channels})
               : 0;
}

static bool finish(nb_sink *sink, nb_error *error) {
    nb_encoder *encoder = &((pipeline *)sink)->store.encoder;
    return !encoder->finish || encoder->finish(encoder, error);
}

static void destroy(nb_sink *sink) {
    pipeline *self = (pipeline *)sink;
    for (int step = STORE + 1; step < STEP_COUNT; step++)
        if (self->steps[step] != self->steps[STORE] && self->steps[step] != self->steps[step - 1])
            nb_sink_destroy(self->steps[step]);
    nb_decoder_close(&self->store.original);
    nb_encoder encoder = self->store.encoder; /* a copy, since the sink lies in its own arena */
    if (encoder.destroy)
        encoder.destroy(encoder.state);
    nb_arena_free(&encoder.memory);
}

bool nb_encoder_needs_floats(const nb_plan *plan) {
    return plan->texture.levels > 1 || padded_bytes(plan) || nb_needs_recoding(&plan->info, &plan->stored) ||
           plan->stored.channels < plan->info.channels;
}

uint64_t nb_encoder_piece_bytes(const nb_plan *plan) {
    return plan->texture.format.codec ? blocks_bytes(plan) : NB_MAX(chunk_bytes(plan), band_bytes(plan, 0));
}

static uint64_t recoder_memory(const nb_volume_spec *from, const nb_volume_spec *to) {
    return nb_needs_recoding(from, to) ? nb_recoder_memory(from->size) : 0;
}

/* The form in which the smaller levels are made, and the largest of their slices. */
static nb_volume_spec mips_form(const nb_plan *plan) {
    nb_volume_spec form = nb_averaging_form(plan->stored);
    form.channels = NB_MAX(form.channels, plan->info.channels);
    form.size = widest_level(plan, 1);
    return form;
}

uint64_t nb_encoder_memory(const nb_plan *plan) {
    uint64_t bytes = padded_bytes(plan) + chunk_bytes(plan) + finished_bytes(plan) +
                     (plan->container->formats_rows ? NB_LONGEST_ROW : 0) + recoder_memory(&plan->info, &plan->stored) +
                     (plan->copied_levels ? plan->output->original->about.memory : 0);
    for (int level = 0; level < plan->texture.levels; level++)
        bytes += band_bytes(plan, level);
    if (plan->texture.levels == 1)
        return bytes;
    nb_volume_spec form = mips_form(plan);
    return bytes + recoder_memory(&plan->info, &form) + nb_mips_memory(plan->info.size, form.channels, plan->mips) +
           recoder_memory(&form, &plan->stored);
}

static bool allocate_buffers(encoder_sink *self, nb_error *error) {
    const nb_plan *plan = &self->encoder.plan;
    nb_arena *memory = &self->encoder.memory;
    for (int level = 0; level < plan->texture.levels; level++)
        if (!(self->bands[level] = nb_arena_allocate(memory, band_bytes(plan, level), 1, error)))
            return false;
    if (!(self->blocks = nb_arena_allocate(memory, finished_bytes(plan), 1, error)))
        return false;
    self->chunk = nb_arena_allocate(memory, chunk_bytes(plan), 1, error);
    return self->chunk;
}

/* The job's own reader goes through level 0 at another pace, so the file is opened once more. */
static bool open_original(encoder_sink *self, nb_error *error) {
    const nb_plan *plan = &self->encoder.plan;
    const nb_decoder *first = plan->output->original;
    if (!is_copied(plan, 0) && !is_copied(plan, 1))
        return true;
    self->original = (nb_decoder){.files = first->files, .path = first->path, .hint = first->hint};
    const nb_texture *was = &first->texture, *is = &self->original.texture;
    return first->reopen(&self->original, error) &&
           ((nb_extent_equal(was->size, is->size) && was->kind == is->kind && was->levels == is->levels &&
             memcmp(&was->format, &is->format, sizeof is->format) == 0) ||
            nb_fail(error, NB_SYSTEM, "%s: the file changed while it was being read", first->path));
}

static bool add_recoder(pipeline *self, int step, int next, const nb_volume_spec *from, const nb_volume_spec *to,
                        nb_error *error) {
    self->steps[step] = nb_needs_recoding(from, to)
                            ? nb_recoder_open(from, to, &self->steps[next], 1, self->store.encoder.host, error)
                            : self->steps[next];
    return self->steps[step];
}

static bool add_filters(pipeline *self, nb_error *error) {
    const nb_plan *plan = &self->store.encoder.plan;
    if (padded_bytes(plan) &&
        !(self->padded = nb_arena_allocate(&self->store.encoder.memory, padded_bytes(plan), 1, error)))
        return false;
    if (!add_recoder(self, RECODE_LEVEL_0, STORE, &plan->info, &plan->stored, error))
        return false;
    if (plan->texture.levels == 1)
        return true;
    nb_volume_spec form = mips_form(plan);
    return add_recoder(self, RECODE_MIPS, STORE, &form, &plan->stored, error) &&
           (self->steps[MAKE_MIPS] = nb_mips_open(plan->info.size, form.channels, plan->mips, self->steps[RECODE_MIPS],
                                                  self->store.encoder.host, error)) &&
           add_recoder(self, RECODE_FOR_MIPS, MAKE_MIPS, &plan->info, &form, error);
}

nb_sink *nb_encoder_open(const nb_encoder *prototype, bool (*start)(nb_encoder *, nb_error *), nb_error *error) {
    assert(prototype->plan.container);
    nb_arena memory = {.host = prototype->host};
    pipeline *self = nb_arena_allocate(&memory, 1, sizeof *self, error);
    if (!self)
        return NULL;
    encoder_sink *store = &self->store;
    *self = (pipeline){
        {write_slab, finish, destroy}, {.sink.write = store_slab, .encoder = *prototype}, NULL, {&store->sink}};
    store->encoder.memory = memory;
    store->encoder.write = write_in_place;
    if (allocate_buffers(store, error) && open_original(store, error) && start(&store->encoder, error) &&
        add_filters(self, error))
        return &self->sink;
    destroy(&self->sink);
    return NULL;
}
