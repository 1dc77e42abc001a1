/* --check: an encoder that reads the file which a writer would replace, and compares what the two hold. */
#include "format/detect.h"
#include "format/file_plan.h"
#include "format/sidecar.h"
#include "format/writer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const nb_plan *plan;
    const nb_file_system *files;
    nb_diagnostics *differences;
    nb_decoder decoder; /* closed once the file is known to differ */
    char *slice_path;
    uint8_t *chunk;
} checker;

/* Below, an error that is NB_INVALID or NB_DIFFERENT is a difference. A failure of the system stays one. */
static bool report_unless(bool same, checker *self, const nb_error *error) {
    if (same)
        return true;
    nb_decoder_close(&self->decoder);
    if (error->status != NB_SYSTEM)
        nb_report(self->differences, (nb_place){0}, NB_DIFFERENT, "%s", error->message);
    return error->status != NB_SYSTEM;
}

static bool report_if_missing(void *context, const char *path, nb_error *error) {
    checker *self = context;
    nb_path_kind kind = self->files->kind_of(self->files, path);
    const char *problem = kind == NB_PATH_MISSING ? "missing" : "not a regular file";
    return report_unless(kind == NB_PATH_FILE || nb_fail(error, NB_DIFFERENT, "%s: %s", path, problem), self, error);
}

/* All that a file says besides its voxels, in words that serve to compare and to explain. An image is described by the
 * volume that it shows, and only its sidecar tells the kind of texture. */
static bool describe(const nb_texture *texture, const nb_reader_info *about, const nb_container *container,
                     nb_text *text, nb_error *error) {
    static const char *const kinds[] = {[NB_TEXTURE_3D] = "", [NB_TEXTURE_2D] = ", 2D", [NB_TEXTURE_ARRAY] = ", array"};
    const uint32_t *side = container->is_image ? about->info.size.side : texture->size.side;
    nb_text_printf(text, "%s, %ux%ux%u, %s%s%s", about->container, side[0], side[1], side[2],
                   nb_texture_format_name(texture->format), texture->format.traits & NB_TRAIT_SRGB ? ", sRGB" : "",
                   container->is_texture ? kinds[texture->kind] : "");
    if (texture->format.traits & NB_PACKINGS)
        nb_text_add(text, ", signed or packed");
    if (texture->is_premultiplied)
        nb_text_add(text, ", premultiplied");
    if (texture->levels > 1)
        nb_text_printf(text, ", %d mip levels", texture->levels);
    if (strcmp(about->compression, "none") != 0)
        nb_text_printf(text, ", %s", about->compression);
    if (!container->is_image && !nb_extent_equal(about->info.size, texture->size))
        nb_text_printf(text, ", %u frames", about->info.size.side[2]);
    if (about->columns > 1)
        nb_text_printf(text, ", %u columns", about->columns);
    if (about->rows_go_up || texture->y_goes_up)
        nb_text_add(text, ", from the bottom row up");
    for (int axis = 0; axis < 3; axis++)
        if (texture->clamps[axis])
            nb_text_printf(text, ", clamped in %c", 'x' + axis);
    return nb_text_check(text, error);
}

static bool compare_headers(const checker *self, nb_error *error) {
    const nb_plan *plan = self->plan;
    const nb_decoder *decoder = &self->decoder;
    nb_reader_info planned = {
        .info.size = plan->info.size,
        .container = plan->container->extension + 1,
        .compression = nb_choice_name(nb_compressions, (int)plan->output->options.compress),
        .columns = plan->sheet.columns,
        .rows_go_up = plan->reverses_frame_rows,
    };
    if (plan->sheet.layout == NB_LAYOUT_SLICES)
        planned.info.size.side[2] = 1;
    nb_text found = {0}, wanted = {0};
    bool same =
        describe(&decoder->texture, &decoder->about, plan->container, &found, error) &&
        describe(&plan->texture, &planned, plan->container, &wanted, error) &&
        (strcmp(found.bytes, wanted.bytes) == 0 ||
         nb_fail(error, NB_DIFFERENT, "%s: differs: it is (%s), not (%s)", decoder->path, found.bytes, wanted.bytes));
    nb_text_free(&found);
    nb_text_free(&wanted);
    return same;
}

/* The voxels can still be compared after this, which tells the user whether only the label is stale. A PNG's layout
 * counts only by its columns. */
static void compare_labels(const checker *self) {
    char found[NB_LABEL_BYTES], wanted[NB_LABEL_BYTES];
    nb_label label = self->decoder.label;
    label.layout = label.layout ? self->plan->label.layout : NB_LAYOUT_AUTO;
    if (strcmp(nb_label_format(label, found), nb_label_format(self->plan->label, wanted)) != 0)
        nb_report(self->differences, (nb_place){0}, NB_DIFFERENT, "%s: differs in its label: it is \"%s\", not \"%s\"",
                  self->decoder.path, found, wanted);
}

/* A missing file has been reported already. */
static bool open_file(checker *self, const char *path, nb_error *error) {
    nb_decoder_close(&self->decoder);
    if (self->files->kind_of(self->files, path) != NB_PATH_FILE)
        return true;
    self->decoder = (nb_decoder){.files = self->files, .path = path};
    bool same = nb_decoder_open(&self->decoder, error) && compare_headers(self, error);
    if (same)
        compare_labels(self);
    return report_unless(same, self, error);
}

static bool compare_rows(checker *self, nb_rows rows, const uint8_t *bytes, nb_error *error) {
    const nb_plan *plan = self->plan;
    size_t row_bytes = nb_row_bytes(&plan->texture, rows.level), at = 0;
    if (!nb_decoder_read(&self->decoder, rows, self->chunk, error))
        return false;
    if (memcmp(self->chunk, bytes, rows.count * row_bytes) == 0)
        return true;
    while (self->chunk[at] == bytes[at])
        at++;
    nb_block block = nb_block_of(plan->texture.format);
    size_t row = rows.first + at / row_bytes, rows_per_slice = nb_rows_per_slice(&plan->texture, rows.level);
    size_t x = at % row_bytes / block.bytes * block.side, y = row % rows_per_slice * block.side;
    nb_extent frame = nb_mip_extent(plan->info.size, plan->mips, rows.level);
    bool counts_back = plan->reverses_frame_rows && rows.level < plan->mips.sliced_levels;
    size_t frame_row = counts_back ? plan->sheet.rows - 1 - y / frame.side[1] : y / frame.side[1];
    return nb_fail(error, NB_DIFFERENT, "%s: differs, first %s voxel (%zu, %zu, %zu) of level %d", self->decoder.path,
                   block.side > 1 ? "in the block that starts at" : "at", x % frame.side[0], y % frame.side[1],
                   row / rows_per_slice + frame_row * plan->sheet.columns + x / frame.side[0], rows.level);
}

static bool check_rows(nb_encoder *encoder, nb_rows rows, const uint8_t *bytes, nb_error *error) {
    checker *self = encoder->state;
    return !self->decoder.file || report_unless(compare_rows(self, rows, bytes, error), self, error);
}

static bool open_slice_file(checker *self, uint32_t z, nb_error *error) {
    nb_decoder_close(&self->decoder);
    free(self->slice_path);
    self->slice_path = nb_slice_path(self->plan->output, self->plan->info.size, z, error);
    return self->slice_path && open_file(self, self->slice_path, error);
}

static bool check_slice_files(nb_encoder *encoder, nb_rows rows, const uint8_t *bytes, nb_error *error) {
    uint32_t height = encoder->plan.info.size.side[1];
    bool going = true;
    for (uint32_t done = 0; going && done < rows.count;) {
        uint32_t y = (rows.first + done) % height, count = NB_MIN(rows.count - done, height - y);
        going =
            (y > 0 || open_slice_file(encoder->state, (rows.first + done) / height, error)) &&
            check_rows(encoder, (nb_rows){0, y, count}, bytes + done * nb_row_bytes(&encoder->plan.texture, 0), error);
        done += count;
    }
    return going;
}

static bool compare_sidecar(const checker *self, nb_error *error) {
    nb_sidecar_file sidecar;
    bool same = nb_sidecar_compose(self->plan, self->files, &sidecar, error) &&
                (!sidecar.is_stale || nb_fail(error, NB_DIFFERENT, "%s: differs in its import settings", sidecar.path));
    nb_sidecar_free(&sidecar);
    return same;
}

static void destroy(void *state) {
    checker *self = state;
    nb_decoder_close(&self->decoder);
    free(self->slice_path);
}

static bool start(nb_encoder *encoder, nb_error *error) {
    const nb_plan *plan = &encoder->plan;
    checker *self = nb_arena_allocate(&encoder->memory, sizeof *self + nb_encoder_piece_bytes(plan), 1, error);
    if (!self)
        return false;
    *self = *(checker *)encoder->state;
    self->plan = plan;
    self->chunk = (uint8_t *)(self + 1);
    bool has_slice_files = plan->sheet.layout == NB_LAYOUT_SLICES;
    encoder->state = self;
    encoder->write = has_slice_files ? check_slice_files : check_rows;
    encoder->destroy = destroy;
    return nb_output_each_path(plan->output, &plan->info, report_if_missing, self, error) &&
           (!plan->output->options.sidecar || report_unless(compare_sidecar(self, error), self, error)) &&
           (has_slice_files || open_file(self, plan->output->path, error));
}

nb_sink *nb_checker_open(const nb_output *output, const nb_volume_spec *info, const nb_file_system *files,
                         nb_diagnostics *differences, const nb_host *host, nb_error *error) {
    checker given = {.files = files, .differences = differences};
    nb_encoder prototype = {.plan = nb_plan_output(output, info), .host = host, .state = &given};
    return nb_encoder_open(&prototype, start, error);
}
