#include "preset/fields.h"

#include "base/checked.h"
#include "base/path.h"

#include <string.h>

static bool read_octave(nb_loader *loader, nb_node *node, const nb_trail *trail, nb_octave *octave) {
    if (node->type != NB_JSON_OBJECT)
        return nb_refuse(loader, node, "must be an object such as {\"frequency\": 4, \"amplitude\": 1}, not %s",
                         nb_describe(node).text);
    nb_object object;
    nb_object_open(loader, node, trail, NB_IN_OCTAVE, &object);
    *octave = (nb_octave){.frequency = 0, .amplitude = 1};
    return nb_object_read(loader, &object, NB_IN_OCTAVE, octave);
}

static bool read_octaves(nb_loader *loader, const nb_member *member, nb_noise_def *noise) {
    nb_node *node = member->node;
    if (nb_is_numeric(node)) {
        double count = 1;
        bool ok = nb_read_number(loader, member->key, node, &count);
        noise->octaves = (int)count;
        return ok;
    }
    if (node->type != NB_JSON_LIST || node->count == 0)
        return nb_refuse(loader, node, "must be a count or a list of octaves, not %s", nb_describe(node).text);
    if (node->count > NB_MAX_OCTAVES)
        return nb_refuse(loader, node, "%zu octaves are over the limit of %d", node->count, NB_MAX_OCTAVES);
    bool ok = true;
    noise->listed = true;
    noise->octaves = 0;
    for (nb_node *item = node->first; item; item = item->next)
        ok &= read_octave(loader, item, member->trail, &noise->list[noise->octaves++]);
    return ok;
}

/* Of several keys that pass a limit together, the one that was set last. The names are in order of suspicion. */
static const nb_node *culprit(const nb_object *object, const char *const *names) {
    const nb_member *newest = NULL;
    for (; *names; names++) {
        const nb_member *member = nb_object_member(object, *names);
        if (member && (!newest || member->age < newest->age))
            newest = member;
    }
    return newest ? newest->node : object->node;
}

static void check_cells(nb_loader *loader, const nb_object *object, const nb_noise_def *noise) {
    static const char *const first_keys[] = {"frequency", "scale", NULL};
    static const char *const later_keys[] = {"octaves", "lacunarity", "frequency", "scale", NULL};
    double frequency = noise->frequency;
    for (int i = 0; i < noise->octaves; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double cells = (noise->listed ? noise->list[i].frequency : frequency) / noise->scale[axis];
            if (cells > NB_MAX_CELLS) {
                nb_complain(loader, culprit(object, i == 0 && !noise->listed ? first_keys : later_keys),
                            "octave %d has %.9g cells along %c, over the limit of 2^24 (%d)", i + 1, cells, "xyz"[axis],
                            NB_MAX_CELLS);
                return;
            }
        }
        frequency *= noise->lacunarity;
    }
}

static bool open_part(nb_loader *loader, const nb_member *member, unsigned owner, const char *example,
                      nb_object *object) {
    if (member->node->type != NB_JSON_OBJECT) {
        nb_refuse(loader, member->node, "must be an object such as %s, not %s", example,
                  nb_describe(member->node).text);
        return false;
    }
    nb_object_open(loader, member->node, member->trail, owner, object);
    return true;
}

static bool same_input(const nb_input *a, const nb_input *b) {
    return strcmp(a->path, b->path) == 0 && nb_extent_equal(a->hint.size, b->hint.size) &&
           a->hint.format.type == b->hint.format.type && a->hint.format.channels == b->hint.format.channels;
}

static void read_file(nb_field_builder *builder, const nb_object *object, nb_file_def *file) {
    nb_loader *loader = builder->loader;
    nb_node *path = nb_object_member(object, "file")->node;
    nb_input input = {.path = nb_read_input_path(loader, path), .place = nb_node_place(loader, path)};
    const nb_member *hint = nb_object_member(object, "input");
    nb_object part;
    if (hint && open_part(loader, hint, NB_IN_INPUT, "{\"size\": 64, \"format\": \"r8\"}", &part))
        nb_object_read(loader, &part, NB_IN_INPUT, &input.hint);
    if (input.path && nb_path_has_extension(input.path, ".json"))
        nb_refuse(loader, path, "\"file\" reads a baked volume, not JSON; \"preset\" includes another preset");

    if (!builder->inputs)
        builder->inputs = nb_loader_allocate(loader, NB_MAX_FIELDS, sizeof *builder->inputs);
    if (!input.path || !builder->inputs)
        return;
    file->input = 0;
    while (file->input < builder->input_count && !same_input(&builder->inputs[file->input], &input))
        file->input++;
    if (file->input == builder->input_count)
        builder->inputs[builder->input_count++] = input;
}

static void build_children(nb_field_builder *builder, const nb_object *object, nb_depth depth, nb_field *field) {
    for (size_t i = 0; i < object->member_count; i++) {
        const nb_member *member = &object->members[i];
        if (member->key->type == NB_VALUE_FIELD)
            *(const nb_field **)(void *)((char *)field + member->key->offset) =
                nb_build_field(builder, member->key, member->node, member->trail, depth);
    }
}

static void read_warp(nb_field_builder *builder, const nb_member *member, nb_depth depth, nb_field *field) {
    nb_object warp;
    if (!open_part(builder->loader, member, NB_IN_WARP, "{\"by\": {\"noise\": \"simplex\"}, \"amount\": 0.1}", &warp))
        return;
    nb_object_read(builder->loader, &warp, NB_IN_WARP, field);
    build_children(builder, &warp, (nb_depth){depth.level + 1, nb_multiply(depth.copies, 3)}, field);
}

/* Counts a field before its children are looked at, so that a tree which doubles is never walked to its end. */
static nb_field *new_field(nb_field_builder *builder, const nb_node *node, nb_field_kind kind, nb_depth depth) {
    nb_loader *loader = builder->loader;
    builder->field_count = nb_add(builder->field_count, depth.copies);
    if (depth.level > NB_MAX_NESTING) {
        nb_complain(loader, node, "over the limit of %d levels of nesting", NB_MAX_NESTING);
        return NULL;
    }
    if (builder->field_count > NB_MAX_FIELDS) {
        nb_complain(loader, node,
                    "over the limit of %d fields, counting each use of a preset and three copies under warp and curl",
                    NB_MAX_FIELDS);
        loader->stopped = true;
    }
    nb_field *field = loader->stopped ? NULL : nb_loader_allocate(loader, 1, sizeof *field);
    if (field) {
        *field = nb_field_defaults(kind);
        field->place = nb_node_place(loader, node);
    }
    return field;
}

const nb_field *nb_build_opened_field(nb_field_builder *builder, const nb_object *object, nb_depth depth) {
    nb_loader *loader = builder->loader;
    nb_field *field = new_field(builder, object->node, object->kind ? object->kind->kind : NB_FIELD_NOISE, depth);
    if (!field)
        return NULL;
    if (object->owners & NB_IN_RAMP)
        memcpy(field->shape.axes, (bool[3]){false, true, false}, sizeof field->shape.axes);
    bool ok = nb_object_read(loader, object, NB_IN_FIELD, field);

    const nb_member *octaves = nb_object_member(object, "octaves"), *warp = nb_object_member(object, "warp");
    if (octaves)
        ok &= read_octaves(loader, octaves, &field->noise);
    if (ok && object->kind && field->kind == NB_FIELD_NOISE)
        check_cells(loader, object, &field->noise);
    if (field->kind == NB_FIELD_FILE)
        read_file(builder, object, &field->file);
    build_children(builder, object, (nb_depth){depth.level + 1, depth.copies}, field);
    if (warp)
        read_warp(builder, warp, depth, field);
    return field;
}

static void refuse_non_field(nb_loader *loader, nb_node *node) {
    const char *key = NULL;
    if (node->type == NB_JSON_STRING)
        key = nb_choice_find(nb_noise_types, node->string)   ? "noise"
              : nb_choice_find(nb_shape_kinds, node->string) ? "shape"
              : nb_path_has_extension(node->string, ".json") ? "preset"
              : *nb_path_extension(node->string)             ? "file"
                                                             : NULL;
    if (key)
        nb_refuse(loader, node, "a field is a number or an object; did you mean {\"%s\": %s}?", key,
                  nb_describe(node).text);
    else
        nb_refuse(loader, node, "must be a field, which is a number or an object, not %s", nb_describe(node).text);
}

const nb_field *nb_build_field(nb_field_builder *builder, const nb_key *key, nb_node *node, const nb_trail *trail,
                               nb_depth depth) {
    if (builder->loader->stopped || node->refused)
        return NULL;
    if (node->type == NB_JSON_OBJECT) {
        nb_object object;
        nb_object_open_field(builder->loader, node, trail, false, &object);
        return nb_build_opened_field(builder, &object, depth);
    }
    nb_field *field = new_field(builder, node, NB_FIELD_CONSTANT, depth);
    if (field && nb_is_numeric(node))
        nb_read_number(builder->loader, key, node, &field->constant);
    else if (field)
        refuse_non_field(builder->loader, node);
    return field;
}
