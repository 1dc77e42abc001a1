#include "preview/page.h"

#include "base/checked.h"
#include "base/path.h"
#include "preview/html.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

/* In base64, one volume stays under the 25 MB that mail and code review take. Graphics cards take sides of 2048. */
enum { VOLUME_MIB = 16, PAGE_MIB = 48, LONGEST_SIDE = 2048 };

nb_miniature_def nb_page_limits(size_t count) {
    return (nb_miniature_def){.max_bytes = NB_MIN(VOLUME_MIB * NB_MIB, PAGE_MIB * NB_MIB / count),
                              .max_side = LONGEST_SIDE,
                              .detailed = true};
}

static const char *boolean(bool value) {
    return value ? "true" : "false";
}

static void add_size(nb_text *json, const char *key, nb_extent size) {
    nb_text_printf(json, "\"%s\":[%u,%u,%u],", key, size.side[0], size.side[1], size.side[2]);
}

static void add_summary(nb_text *json, const nb_channel_summary *summary, double voxels) {
    nb_text_printf(json, "{\"min\":%.9g,\"mean\":%.9g,\"max\":%.9g,\"low\":%.9g,\"high\":%.9g,\"histogram\":[",
                   summary->min, summary->sum / voxels, summary->max, (double)summary->low / voxels,
                   (double)summary->high / voxels);
    for (int bin = 0; bin < NB_HISTOGRAM_BINS; bin++)
        nb_text_printf(json, "%s%" PRIu64, bin ? "," : "", summary->histogram[bin]);
    nb_text_add(json, "]}");
}

static void add_volume(nb_text *json, const nb_miniature *miniature) {
    static const char *const samples[] = {
        [NB_UNORM8] = "unorm8", [NB_FLOAT16] = "float16", [NB_UNORM16] = "unorm16", [NB_FLOAT32] = "float32"};
    const nb_volume_spec *full = &miniature->full;
    nb_text_add(json, "{");
    add_size(json, "size", miniature->size);
    add_size(json, "fullSize", full->size);
    nb_text_printf(json, "\"format\":\"%s\",\"sample\":\"%s\",\"tile\":[%s,%s,%s],\"vector\":%s,\"opacity\":%s,",
                   nb_voxel_format_name(full->format), samples[miniature->format.type], boolean(full->tile[0]),
                   boolean(full->tile[1]), boolean(full->tile[2]), boolean(nb_is_direction(full)),
                   boolean(miniature->has_opacity));
    nb_text_printf(json, "\"content\":\"%s\",\"linear\":%s,\"premultiplied\":%s,",
                   nb_choice_name(nb_contents, (int)full->content),
                   boolean(full->content == NB_HOLDS_COLOR && full->is_decoded), boolean(full->is_premultiplied));
    nb_text_add(json, "\"channels\":[");
    for (int channel = 0; channel < full->channels; channel++) {
        nb_text_add(json, channel ? "," : "");
        add_summary(json, &miniature->summaries[channel], (double)nb_extent_voxels(full->size));
    }
    nb_text_add(json, "],\"voxels\":\"");
    nb_html_add_base64(json, miniature->voxels,
                       (size_t)nb_extent_voxels(miniature->size) * nb_voxel_bytes(miniature->format));
    nb_text_add(json, "\"}");
}

/* Appends `string` as JSON, and releases it. */
static void add_built_string(nb_text *json, nb_text *string) {
    json->failed |= string->failed;
    nb_text_add_json(json, string->bytes ? string->bytes : "");
    nb_text_free(string);
}

static void add_diagnostics(nb_text *json, const nb_diagnostics *list, bool errors) {
    nb_text_add(json, errors ? "\"errors\":[" : "\"warnings\":[");
    const char *separator = "";
    for (size_t i = 0; i < list->count; i++) {
        nb_diagnostic diagnostic = list->items[i];
        if ((diagnostic.warning == NB_NO_WARNING || list->strict) != errors)
            continue;
        /* A page travels, and its bytes should not depend on where the presets lay. */
        if (diagnostic.place.file)
            diagnostic.place.file = nb_path_name(diagnostic.place.file);
        nb_text line = {0};
        nb_diagnostic_format(&diagnostic, list->strict, &line);
        nb_text_add(json, separator);
        add_built_string(json, &line);
        separator = ",";
    }
    nb_text_add(json, "],");
}

/* The shortest of a subject's name, its file's name and its path that no other input has. */
static const char *label_of(const nb_subject *subject, const nb_subject *all, size_t count) {
    const char *label = subject->name, *file = nb_path_name(subject->path);
    for (const nb_subject *other = all; other < all + count; other++) {
        if (strcmp(other->path, subject->path) != 0 && strcmp(nb_path_name(other->path), file) == 0)
            return subject->path;
        label = strcmp(other->path, subject->path) != 0 && strcmp(other->name, subject->name) == 0 ? file : label;
    }
    return label;
}

static void add_entry(nb_text *json, const nb_subject *subject, const char *label) {
    nb_text name = {0};
    nb_text_add(&name, label);
    if (subject->has_seed)
        nb_text_printf(&name, " (seed %u)", subject->seed);
    nb_text_add(json, "{\"name\":");
    add_built_string(json, &name);

    nb_text_add(json, ",\"preset\":");
    if (subject->preset_text)
        nb_text_add_json(json, subject->preset_text);
    else
        nb_text_add(json, "null");
    nb_text_add(json, ",\"settings\":[");
    for (size_t i = 0; i < subject->setting_count; i++) {
        nb_text_add(json, i ? "," : "");
        nb_text_add_json(json, subject->settings[i]);
    }
    nb_text_add(json, "],");
    add_diagnostics(json, &subject->diagnostics, true);
    add_diagnostics(json, &subject->diagnostics, false);
    nb_text_add(json, "\"volume\":");
    if (subject->miniature.voxels)
        add_volume(json, &subject->miniature);
    else
        nb_text_add(json, "null");
    nb_text_add(json, "}");
}

/* See readScript() in src/web/page/watch.js. */
static void add_live_script(nb_text *script, const char *json) {
    nb_text_add(script, "document.currentScript.noisebake = ");
    nb_text_add(script, json);
    nb_text_add(script, ";\n");
}

void nb_page_format(const nb_subject *subjects, size_t count, nb_live_page *live, nb_text *html) {
    nb_text json = {0};
    nb_text_add(&json, "{\"entries\":[");
    for (size_t i = 0; i < count; i++) {
        nb_text_add(&json, i ? "," : "");
        add_entry(&json, &subjects[i], label_of(&subjects[i], subjects, count));
    }
    char revision[16] = "";
    if (live) {
        /* From the content, so that an open page also follows a program that was started again. */
        snprintf(revision, sizeof revision, "\"%08x\"", libdeflate_crc32(0, json.bytes, json.length));
        nb_text_printf(&json, "],\"watch\":{\"revision\":%s,\"revisionFile\":", revision);
        nb_text_add_json(&json, nb_path_name(live->revision_path));
        nb_text_add(&json, ",\"dataFile\":");
        nb_text_add_json(&json, nb_path_name(live->data_path));
        nb_text_add(&json, "}}");
    } else {
        nb_text_add(&json, "],\"watch\":null}");
    }
    html->failed |= json.failed;
    if (!json.failed)
        nb_html_assemble(html, "preview.html", json.bytes);
    if (!json.failed && live) {
        add_live_script(&live->data, json.bytes);
        add_live_script(&live->revision, revision);
    }
    nb_text_free(&json);
}
