#include "library/volumes.h"

#include "ops/operations.h"

#include <string.h>

/* A NaN or an infinity has every bit of its exponent set. */
static bool is_finite(const nb_loaded_volume *volume) {
    nb_voxel_format format = volume->info.format;
    size_t bytes = nb_sample_bytes(format.type),
           count = (size_t)nb_extent_voxels(volume->info.size) * (size_t)format.channels;
    uint16_t exponent = format.type == NB_FLOAT16 ? 0x7c00 : 0x7f80, top;
    bool finite = true;
    for (size_t i = 1; nb_sample_is_float(format.type) && i <= count; i++) {
        memcpy(&top, (const char *)volume->voxels + i * bytes - sizeof top, sizeof top);
        finite &= (top & exponent) != exponent;
    }
    return finite;
}

static bool take_volume(const nb_volume_request *request, nb_loaded_volume *volume, nb_error *error) {
    static const nb_sample_type types[] = {NB_UNORM8, NB_UNORM16, NB_FLOAT16, NB_FLOAT32}; /* by nb_texel_type */
    const nb_volume_layout *layout = &request->volume.layout;
    if (request->volume.error)
        return nb_fail(error, NB_INVALID, "%s", request->volume.error);
    if (!request->volume.voxels && !(request->layout_only && layout->width))
        return nb_fail(error, NB_INVALID, "no voxels were given for it; `read_volume` gives those of a file");
    if (layout->channels < 1 || layout->channels > NB_MAX_CHANNELS || (size_t)layout->type >= NB_COUNT(types))
        return nb_fail(error, NB_INVALID, "its layout needs 1 to 4 channels of an nb_texel_type");
    *volume = (nb_loaded_volume){{.size = {{layout->width, layout->height, layout->depth}},
                                  .channels = layout->channels,
                                  .format = {types[layout->type], layout->channels}},
                                 (void *)request->volume.voxels};
    return nb_extent_check(volume->info.size, error) &&
           (request->layout_only || is_finite(volume) || nb_fail(error, NB_INVALID, "it holds a NaN or an infinity"));
}

bool nb_request_volumes(nb_graph *graph, const nb_bake_def *def, bool layout_only, nb_diagnostics *list,
                        nb_error *error) {
    const nb_recipe *recipe = graph->recipe;
    nb_loaded_volume *volumes = nb_arena_allocate(&graph->memory, recipe->input_count, sizeof *volumes, error);
    for (size_t index = 0; volumes && index < recipe->input_count; index++) {
        /* A bake of one field may not need it. */
        bool is_read = false;
        for (int i = 0; i < graph->op_count; i++)
            is_read |=
                graph->ops[i]->type == &nb_op_file && ((const nb_file_def *)graph->ops[i]->settings)->input == index;
        const nb_input *input = &recipe->inputs[index];
        nb_volume_request request = {.path = input->path,
                                     .index = (int)index,
                                     .hint = nb_layout_of(input->hint.size, input->hint.format),
                                     .hint_offset = input->hint.offset,
                                     .hint_grid = {input->hint.grid[0], input->hint.grid[1]},
                                     .layout_only = layout_only};
        if (is_read && def->read_volume)
            def->read_volume(def->context, &request);
        nb_error problem;
        if (is_read && !take_volume(&request, &volumes[index], &problem))
            nb_report(list, input->place, NB_INVALID, "%s: %s", input->path, problem.message);
    }
    graph->volumes = volumes;
    return volumes != NULL;
}
