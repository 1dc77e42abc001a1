#include "job/input.h"

#include "format/slicing.h"
#include "job/flags.h"
#include "job/preset_file.h"
#include "library/volumes.h"
#include "volume/recode.h"

#include <assert.h>
#include <stdlib.h>

static bool note_file(void *files_read, const char *path, nb_error *error) {
    return nb_strings_add(files_read, path, error);
}

/* What a field says of its file wins over the flags. */
static nb_input_hint merge_hints(nb_input_hint own, const nb_input_hint *flags, bool is_field) {
    bool has_size = own.size.side[0] != 0 || own.grid[0] != 0;
    nb_input_hint merged = has_size ? own : *flags;
    merged.format = own.format.channels ? own.format : flags->format;
    merged.offset = own.offset || has_size ? own.offset : flags->offset;
    merged.is_shared = !has_size && (is_field || flags->is_shared);
    merged.content = is_field ? NB_HOLDS_DATA : flags->content;
    return merged;
}

static void warn_of_sheet(const nb_job_input *input, nb_job_context *context) {
    uint32_t grid[2];
    if (nb_guess_grid(input->path, input->spec.size, grid))
        nb_warn(&context->diagnostics, input->place, NB_WARN_SHEET,
                "%s: read as one slice of %ux%u, but it looks like a sheet; give --input-grid %ux%u to cut it up, or "
                "1x1 to keep it whole (\"input\": {\"grid\": ...} in a preset)",
                input->path, input->spec.size.side[0], input->spec.size.side[1], grid[0], grid[1]);
}

static bool open_file(nb_job_input *input, const nb_input *file, bool is_field, nb_job_context *context) {
    nb_input_hint hint = merge_hints(file->hint, &context->hint, is_field);
    nb_error error;
    *input = (nb_job_input){NB_INPUT_FILE, .reader = nb_reader_open(context->files, file->path, &hint, &error),
                            .path = file->path, .place = file->place};
    if (!input->reader) {
        note_file(&context->files_read, file->path, &error);
        return nb_job_fail(context, input->place, &error);
    }
    const nb_reader_info *header = nb_reader_describe(input->reader);
    context->flags_used |= nb_flags_reaching_file(&context->hint, header);
    input->spec = header->info;
    input->levels = header->levels;
    input->texture_kind = header->kind;
    input->codec = header->codec;
    if (header->may_be_sheet)
        warn_of_sheet(input, context);
    input->is_open = nb_reader_each_path(input->reader, note_file, &context->files_read, &error);
    return input->is_open || nb_job_fail(context, input->place, &error);
}

const nb_checked_preset *nb_input_preset(const nb_job_input *input) {
    return input->kind == NB_INPUT_PRESET && input->preset ? nb_preset_checked(input->preset) : NULL;
}

bool nb_input_read_preset(nb_job_input *input, const char *path, nb_job_context *context) {
    *input = (nb_job_input){NB_INPUT_PRESET, .path = path, .place.file = path, .levels = 1};
    context->flags_used |= NB_FLAG_SET;
    input->preset = nb_preset_file_open(context->files, path, &context->preset, &context->diagnostics);
    if (!input->preset)
        return false;
    const nb_checked_preset *preset = nb_input_preset(input);
    input->spec = preset->recipe.info;
    input->texture_kind = input->spec.size.side[2] == 1 ? NB_TEXTURE_2D : NB_TEXTURE_3D;
    nb_error error;
    for (size_t i = 0; i < preset->file_count; i++)
        if (!note_file(&context->files_read, preset->files[i], &error))
            return nb_job_fail(context, (nb_place){0}, &error);
    return preset->valid;
}

bool nb_input_add_sources(nb_job_input *input, size_t count, nb_job_context *context) {
    assert(!input->sources);
    nb_error error;
    input->sources = nb_allocate(count, sizeof *input->sources, &error);
    input->source_count = input->sources ? count : 0;
    return input->sources || nb_job_fail(context, (nb_place){0}, &error);
}

bool nb_input_open_for_field(nb_job_input *input, const nb_input *file, nb_job_context *context) {
    bool is_open = open_file(input, file, true, context);
    nb_volume_spec wanted = input->spec;
    wanted.is_decoded &= wanted.content != NB_HOLDS_COLOR; /* a preset's colours are sRGB */
    nb_input_recode(input, wanted);
    return is_open;
}

bool nb_input_open_sources(nb_job_input *input, nb_job_context *context) {
    const nb_checked_preset *preset = nb_input_preset(input);
    assert(preset && preset->valid);
    input->is_open = nb_input_add_sources(input, preset->recipe.input_count, context);
    for (size_t i = 0; i < input->source_count; i++)
        input->is_open &= nb_input_open_for_field(&input->sources[i], &preset->recipe.inputs[i], context);
    return input->is_open;
}

bool nb_input_open(nb_job_input *input, const char *path, nb_job_context *context) {
    if (nb_is_volume_file(context->files, path, &context->hint))
        return open_file(input, &(nb_input){.path = path}, false, context);
    return nb_input_read_preset(input, path, context) && nb_input_open_sources(input, context);
}

void nb_input_recode(nb_job_input *input, nb_volume_spec wanted) {
    if (!input->is_recoded)
        input->before_recoding = input->spec;
    input->is_recoded = nb_needs_recoding(&input->before_recoding, &wanted);
    input->spec = wanted;
}

bool nb_input_resample(nb_job_input *input, nb_scale scale, nb_volume_spec wanted, nb_job_context *context) {
    assert(input->is_open);
    nb_volume_spec form = nb_averaging_form(wanted);
    nb_job_input resampled = {NB_INPUT_RESAMPLED, .path = input->path, .place = input->place, .is_open = true,
                              .spec = form,       .levels = 1,         .scale = scale};
    if (!nb_input_add_sources(&resampled, 1, context))
        return false;
    form.size = input->spec.size;
    nb_input_recode(input, form);
    nb_input_recode(&resampled, wanted);
    resampled.sources[0] = *input;
    *input = resampled;
    return true;
}

nb_voxel_format nb_input_loaded_format(const nb_job_input *input) {
    return input->kind == NB_INPUT_FILE && !input->is_recoded ? input->spec.format
                                                              : (nb_voxel_format){NB_FLOAT32, input->spec.channels};
}

nb_volume nb_input_view(const nb_job_input *input) {
    return (nb_volume){NULL, input->loaded.voxels, nb_layout_of(input->spec.size, nb_input_loaded_format(input))};
}

void nb_input_close_files(nb_job_input *input) {
    if (input->kind == NB_INPUT_FILE && input->reader) {
        nb_reader_close(input->reader);
        input->reader = NULL;
    }
    for (size_t i = 0; i < input->source_count; i++)
        nb_input_close_files(&input->sources[i]);
}

void nb_input_close(nb_job_input *input) {
    nb_input_close_files(input);
    if (input->kind == NB_INPUT_PRESET)
        nb_preset_destroy(input->preset);
    for (size_t i = 0; i < input->source_count; i++)
        nb_input_close(&input->sources[i]);
    free(input->sources);
    nb_host_free(input->loaded.voxels);
    *input = (nb_job_input){0};
}
