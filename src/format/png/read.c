/* Reading a PNG through libpng, with every checksum enforced and every value as it is stored. */
#include "format/png/chunks.h"
#include "format/slicing.h"

#include <png.h>
#include <stdlib.h>

typedef struct {
    nb_byte_reader *file;
    nb_png_info info;
    nb_voxel_format format;
    size_t pixel_bytes; /* as libpng gives them: grey for a grey volume, else RGBA */
    uint8_t *pixels;    /* one row, or all of an interlaced image */
    nb_rows rows;       /* of the call in progress, and where they go */
    uint8_t *voxels;

    png_structp png;
    png_infop png_info;
    uint64_t offset;
    int passes;
    bool lacks_memory;
    nb_error *error; /* of the call in progress */
} png_decoder;

/* libpng leaves an error by longjmp(). guarded() is the one place that it comes back to. */

static void on_error(png_structp png, png_const_charp message) {
    png_decoder *self = png_get_error_ptr(png);
    if (self->lacks_memory)
        nb_error_set(self->error, NB_SYSTEM, "out of memory");
    else
        nb_error_set(self->error, NB_INVALID, "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static png_voidp on_allocate(png_structp png, png_alloc_size_t bytes) {
    void *memory = malloc(bytes);
    ((png_decoder *)png_get_mem_ptr(png))->lacks_memory |= !memory;
    return memory;
}

static void on_free(png_structp png, png_voidp memory) {
    (void)png;
    free(memory);
}

static void on_read(png_structp png, png_bytep bytes, size_t count) {
    png_decoder *self = png_get_io_ptr(png);
    if (!nb_bytes_read(self->file, self->offset, bytes, count, self->error))
        png_longjmp(png, 1);
    self->offset += count;
}

static bool guarded(png_decoder *self, void (*work)(png_decoder *), nb_error *error) {
    self->error = error;
    if (setjmp(png_jmpbuf(self->png)))
        return false;
    work(self);
    return true;
}

static void read_head(png_decoder *self) {
    png_structp png = self->png;
    png_set_read_fn(png, self, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_benign_errors(png, 0);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* no text or profile is ever unpacked */
    png_set_chunk_malloc_max(png, 0);                                   /* so an editor's metadata may be any size */
    png_read_info(png, self->png_info);

    png_set_expand(png);
    png_set_swap(png);
    (self->format.type == NB_UNORM16 ? png_set_expand_16 : png_set_scale_16)(png);
    if (self->pixel_bytes == nb_sample_bytes(self->format.type)) {
        png_set_strip_alpha(png);
    } else {
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    }
    self->passes = png_set_interlace_handling(png);
    png_read_update_info(png, self->png_info);
    if (png_get_rowbytes(png, self->png_info) != self->info.width * self->pixel_bytes ||
        png_get_image_height(png, self->png_info) != self->info.height ||
        (self->passes > 1) != self->info.is_interlaced)
        png_error(png, "it changed while it was read");
}

static void read_all_passes(png_decoder *self) {
    size_t row_bytes = self->info.width * self->pixel_bytes;
    for (int pass = 0; pass < self->passes; pass++)
        for (uint32_t y = 0; y < self->info.height; y++)
            png_read_row(self->png, self->pixels ? self->pixels + y * row_bytes : NULL, NULL);
    png_read_end(self->png, self->png_info);
}

static void copy_rows(png_decoder *self) {
    size_t width = self->info.width, from = self->pixel_bytes, to = nb_voxel_bytes(self->format);
    uint32_t y = self->rows.first, end = y + self->rows.count;
    bool is_interlaced = self->info.is_interlaced;
    if (is_interlaced && y == 0)
        read_all_passes(self);
    for (uint8_t *voxels = self->voxels; y < end; y++, voxels += width * to) {
        uint8_t *pixels = is_interlaced ? self->pixels + y * width * from : from == to ? voxels : self->pixels;
        if (!is_interlaced)
            png_read_row(self->png, pixels, NULL);
        for (size_t x = 0; pixels != voxels && x < width; x++)
            for (size_t i = 0; i < to; i++)
                voxels[x * to + i] = pixels[x * from + i];
    }
    if (!is_interlaced && end == self->info.height)
        png_read_end(self->png, self->png_info);
}

static bool start(png_decoder *self, nb_error *error) {
    png_destroy_read_struct(&self->png, &self->png_info, NULL);
    self->offset = 0;
    self->error = error;
    self->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, self, on_error, on_warning, self, on_allocate, on_free);
    self->png_info = self->png ? png_create_info_struct(self->png) : NULL;
    return self->png_info ? guarded(self, read_head, error) : nb_fail(error, NB_SYSTEM, "out of memory");
}

static uint64_t buffer_bytes(const png_decoder *self) {
    return (uint64_t)(self->info.is_interlaced ? self->info.height : 1) * self->info.width * self->pixel_bytes;
}

static bool read_rows(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error) {
    png_decoder *self = decoder->state;
    if (!self->pixels)
        self->pixels = nb_arena_allocate(&decoder->memory, buffer_bytes(self), 1, error);
    self->rows = rows;
    self->voxels = bytes;
    return self->pixels && (rows.first > 0 || start(self, error)) && guarded(self, copy_rows, error);
}

static void destroy(void *state) {
    png_decoder *self = state;
    png_destroy_read_struct(&self->png, &self->png_info, NULL);
}

static bool choose_format(const nb_png_info *info, const nb_input_hint *hint, nb_voxel_format *format,
                          nb_error *error) {
    bool is_grey = info->color_type == NB_PNG_GREY || (info->color_type == NB_PNG_PALETTE && info->has_grey_palette);
    bool has_alpha = info->has_transparency || (info->color_type & PNG_COLOR_MASK_ALPHA);
    *format = (nb_voxel_format){info->bits == 16 ? NB_UNORM16 : NB_UNORM8, has_alpha ? 4 : is_grey ? 1 : 3};
    if (info->label.layout) {
        /* An optimiser may have found a smaller form for the same values, and an artist may have added colour. */
        nb_voxel_format said = info->label.format;
        format->type = NB_MAX(format->type, said.type);
        format->channels = said.channels == 2 && !has_alpha ? 2 : NB_MAX(format->channels, said.channels);
    } else if (hint->format.channels != 0) {
        *format = hint->format;
    }
    return !nb_sample_is_float(format->type) ||
           nb_fail(error, NB_INVALID, "a PNG holds 8 or 16 bits, so its input format cannot be %s",
                   nb_voxel_format_name(*format));
}

bool nb_png_read(nb_decoder *decoder, nb_error *error) {
    png_decoder *self = decoder->state = nb_arena_allocate(&decoder->memory, 1, sizeof *self, error);
    if (!self || !nb_png_scan(decoder->file, &self->info, error))
        return false;
    nb_png_info *info = &self->info;
    nb_voxel_format *format = &self->format;
    decoder->read = read_rows;
    decoder->destroy = destroy;
    decoder->label = info->label;
    if (!nb_slice_labelled((nb_extent){{info->width, info->height, 1}}, decoder, error))
        return false;
    info->label = decoder->label;
    if (!choose_format(info, &decoder->hint, format, error))
        return false;
    bool stays_grey = format->channels == 1 && !(info->color_type & PNG_COLOR_MASK_COLOR);
    bool is_srgb = info->is_srgb && format->channels >= 3;
    self->file = decoder->file;
    self->pixel_bytes = nb_sample_bytes(format->type) * (stays_grey ? 1 : 4);
    decoder->texture = (nb_texture){.format = {.voxel = *format, .traits = is_srgb ? NB_TRAIT_SRGB : 0},
                                    .size = {{info->width, info->height, 1}},
                                    .levels = 1};
    uint64_t row_bytes = (uint64_t)info->width * self->pixel_bytes;
    decoder->about.memory = buffer_bytes(self) + 4 * row_bytes + NB_MIB;
    return !nb_claim_needs_proof(row_bytes * info->height, info->data_bytes) ||
           (start(self, error) && guarded(self, read_all_passes, error));
}
