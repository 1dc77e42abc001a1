/* Written as text, not through cJSON, which would pass bytes that are not UTF-8 from a file name into the result. */
#include "job/report.h"

#include "format/texture.h"
#include "ops/operations.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *const phase_names[NB_PHASE_COUNT] = {"open", "prepare", "sweep", "commit"};

/* Starts an element or a member on a new line, after a comma unless it is the first. */
static void start_line(nb_text *text, int depth) {
    const char *last = text->length > 0 ? &text->bytes[text->length - 1] : "[";
    nb_text_printf(text, "%s\n%*s", *last == '[' || *last == '{' ? "" : ",", 2 * depth, "");
}

static void start_member(nb_text *text, int depth, const char *key, const char *opening) {
    start_line(text, depth);
    nb_text_printf(text, "\"%s\": %s", key, opening);
}

static void close_bracket(nb_text *text, int depth, char bracket) {
    if (text->length > 0 && text->bytes[text->length - 1] != '[')
        nb_text_printf(text, "\n%*s", 2 * depth, "");
    nb_text_append(text, &bracket, 1);
}

static void add_list(nb_text *text, int depth, const char *key, const nb_text *list) {
    start_member(text, depth, key, "[");
    nb_text_append(text, list->bytes, list->length);
    text->failed |= list->failed;
    close_bracket(text, depth, ']');
}

static void add_string(nb_text *text, const char *before, const char *string) {
    nb_text_add(text, before);
    if (string)
        nb_text_add_json(text, string);
    else
        nb_text_add(text, "null");
}

static const char *boolean(bool value) {
    return value ? "true" : "false";
}

/* Nine digits tell any two floats apart. */
static void add_number(nb_text *text, const char *before, double number) {
    nb_text_add(text, before);
    if (isfinite(number))
        nb_text_printf(text, "%.9g", number);
    else
        nb_text_add(text, "null");
}

static void add_triple(nb_text *text, const char *before, const double numbers[3]) {
    nb_text_add(text, before);
    for (int axis = 0; axis < 3; axis++)
        add_number(text, axis == 0 ? "[" : ", ", numbers[axis]);
    nb_text_add(text, "]");
}

/* `codec` is NULL without block compression. */
static void add_shape(nb_text *text, int depth, nb_extent size, nb_voxel_format format, const char *codec) {
    start_member(text, depth, "size", "");
    nb_text_printf(text, "[%u, %u, %u]", size.side[0], size.side[1], size.side[2]);
    start_member(text, depth, "format", "");
    nb_text_add_json(text, nb_voxel_format_name(format));
    if (codec) {
        start_member(text, depth, "block_format", "");
        nb_text_add_json(text, codec);
    }
}

static void add_channels(nb_text *text, int depth, const nb_volume_stats *stats) {
    start_member(text, depth, "channels", "[");
    for (int i = 0; i < stats->channel_count; i++) {
        const nb_channel_stats *channel = &stats->channels[i];
        start_line(text, depth + 1);
        add_number(text, "{\"min\": ", channel->min);
        add_number(text, ", \"max\": ", channel->max);
        add_number(text, ", \"mean\": ", channel->mean);
        add_number(text, ", \"std\": ", channel->deviation);
        add_triple(text, ", \"seam\": ", channel->seam);
        nb_text_printf(text, ", \"nan\": %" PRIu64 ", \"infinite\": %" PRIu64 "}", channel->nans, channel->infinities);
    }
    close_bracket(text, depth, ']');
}

static void add_params(nb_text *text, const nb_checked_preset *preset) {
    start_member(text, 2, "params", "[");
    for (size_t i = 0; i < preset->param_count; i++) {
        const nb_param_info *param = &preset->params[i];
        start_line(text, 3);
        add_string(text, "{\"name\": ", param->name);
        nb_text_printf(text, ", \"value\": %s", param->value);
        add_number(text, ", \"min\": ", param->min);
        add_number(text, ", \"max\": ", param->max);
        add_string(text, ", \"comment\": ", param->comment);
        nb_text_add(text, "}");
    }
    close_bracket(text, 2, ']');
}

void nb_report_add_info(nb_text *list, const nb_job *job) {
    start_line(list, 1);
    nb_text_add(list, "{");
    start_member(list, 2, "path", "");
    nb_text_add_json(list, job->path);
    add_shape(list, 2, job->input.spec.size, job->input.spec.format, job->input.codec);
    start_member(list, 2, "mip_levels", "");
    nb_text_printf(list, "%d", job->input.levels);
    const nb_volume_spec *spec = &job->input.spec;
    start_member(list, 2, "content", "");
    nb_text_add_json(list, nb_choice_name(nb_contents, (int)spec->content));
    start_member(list, 2, "tile", "");
    nb_text_printf(list, "[%s, %s, %s]", boolean(spec->tile[0]), boolean(spec->tile[1]), boolean(spec->tile[2]));
    start_member(list, 2, "as", "");
    nb_text_add_json(list, nb_choice_name(nb_texture_kinds, (int)job->input.texture_kind));
    start_member(list, 2, "premultiplied", boolean(spec->is_premultiplied));
    start_member(list, 2, "flip_y", boolean(spec->rows == NB_ROWS_UP));
    if (spec->motion_scale) {
        start_member(list, 2, "motion_scale", "");
        add_number(list, "", (double)spec->motion_scale / NB_MOTION_UNIT);
    }
    add_channels(list, 2, &job->stats);
    if (nb_input_preset(&job->input) && nb_input_preset(&job->input)->param_count > 0)
        add_params(list, nb_input_preset(&job->input));
    close_bracket(list, 1, '}');
}

void nb_report_add_file(nb_text *list, const nb_job *job, const char *path, const uint64_t *size, bool written) {
    start_line(list, 4);
    add_string(list, "{\"path\": ", path);
    if (size)
        nb_text_printf(list, ", \"bytes\": %" PRIu64, *size);
    for (size_t i = 0; i < NB_MIN(job->outputs.count, job->outputs.main_files.count); i++)
        if (job->outputs.items[i].motion_scale && strcmp(job->outputs.main_files.items[i], path) == 0)
            add_number(list, ", \"motion_scale\": ", (double)job->outputs.items[i].motion_scale / NB_MOTION_UNIT);
    nb_text_printf(list, ", \"written\": %s}", boolean(written));
}

static void start_placed_object(nb_text *text, nb_place place) {
    start_line(text, 4);
    add_string(text, "{\"file\": ", place.file);
    add_number(text, ", \"line\": ", place.line > 0 ? (double)place.line : NAN);
    add_number(text, ", \"column\": ", place.line > 0 ? (double)place.column : NAN);
    add_string(text, ", \"key\": ", place.key && *place.key ? place.key : NULL);
}

static void add_noise(void *context, const nb_field *field, const nb_noise *noise) {
    nb_text *text = context;
    start_placed_object(text, field->place);
    add_string(text, ", \"noise\": ", nb_choice_name(nb_noise_types, (int)noise->type));
    nb_text_add(text, ", \"cells\": [");
    for (int octave = 0; octave < noise->octaves; octave++)
        add_triple(text, octave > 0 ? ", " : "", noise->lattices[octave].cells);
    nb_text_add(text, "]}");
}

static void add_diagnostics(nb_text *text, const nb_diagnostics *list, bool warnings) {
    start_member(text, 3, warnings ? "warnings" : "errors", "[");
    for (size_t i = 0; i < list->count; i++) {
        const nb_diagnostic *item = &list->items[i];
        if ((item->warning != NB_NO_WARNING) != warnings)
            continue;
        start_placed_object(text, item->place);
        if (warnings)
            add_string(text, ", \"name\": ", nb_choice_name(nb_warnings, (int)item->warning));
        add_string(text, ", \"message\": ", item->message);
        nb_text_add(text, "}");
    }
    close_bracket(text, 3, ']');
}

void nb_report_add_job(nb_text *list, const nb_job *job, nb_text *files) {
    start_line(list, 2);
    nb_text_add(list, "{");
    start_member(list, 3, "input", "");
    nb_text_add_json(list, job->path);
    if (job->request->seed_count > 0) {
        start_member(list, 3, "seed", "");
        nb_text_printf(list, "%u", job->request->seed);
    }
    start_member(list, 3, "status", "");
    nb_text_printf(list, "%d", (int)job->context.diagnostics.status);
    nb_texture_format asked = {.codec = job->request->options.codec};
    if (job->input.is_open)
        add_shape(list, 3, job->input.spec.size, nb_job_format(job),
                  asked.codec ? nb_texture_format_name(asked) : NULL);
    for (size_t i = 0; job->request->check && i < job->outputs.files.count; i++)
        nb_report_add_file(files, job, job->outputs.files.items[i], NULL, false);
    add_list(list, 3, "outputs", files);
    add_channels(list, 3, &job->stats);
    start_member(list, 3, "noises", "[");
    if (job->input.is_open && job->input.kind == NB_INPUT_PRESET &&
        !nb_recipe_each_noise(&nb_input_preset(&job->input)->recipe, add_noise, list))
        list->failed = true;
    close_bracket(list, 3, ']');
    add_diagnostics(list, &job->context.diagnostics, true);
    add_diagnostics(list, &job->context.diagnostics, false);
    start_member(list, 3, "seconds", "{");
    for (int phase = 0; phase < NB_PHASE_COUNT; phase++)
        nb_text_printf(list, "%s\"%s\": %.6f", phase > 0 ? ", " : "", phase_names[phase], job->seconds[phase]);
    nb_text_add(list, "}");
    close_bracket(list, 2, '}');
}

void nb_report_format(nb_status status, const nb_host *host, const nb_text *jobs, nb_text *text) {
    nb_text_printf(text, "{\n  \"status\": %d,\n  \"threads\": %d,\n  \"isa\": \"%s\"", (int)status, host->workers,
                   nb_choice_name(nb_isas, (int)host->isa));
    add_list(text, 1, "jobs", jobs);
    nb_text_add(text, "\n}\n");
}
