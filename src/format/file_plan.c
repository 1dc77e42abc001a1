#include "format/file_plan.h"

#include "base/path.h"
#include "format/bc_encode/encode.h"
#include "format/containers.h"
#include "volume/recode.h"

#include <string.h>

enum {
    FIELD_OPTIONS = NB_OPTION_FLIP_Y | NB_OPTION_SIZE,
    COMMON_OPTIONS = FIELD_OPTIONS | NB_OPTION_FORMAT | NB_OPTION_AS | NB_OPTION_PREMULTIPLY | NB_OPTION_LAYOUT |
                     NB_OPTION_COLUMNS | NB_OPTION_PADDING | NB_OPTION_MOTION | NB_OPTION_GREEN
};

static const nb_container *const containers[] = {&nb_ktx2,  &nb_ktx, &nb_raw, &nb_png, &nb_dds,
                                                 &nb_asset, &nb_exr, &nb_vf,  &nb_fga};

const nb_container *nb_container_of(const char *path) {
    for (size_t i = 0; i < NB_COUNT(containers); i++)
        if (nb_path_has_extension(path, containers[i]->extension))
            return containers[i];
    return *nb_path_extension(path) ? NULL : &nb_ktx2;
}

unsigned nb_container_options(const nb_container *container) {
    return container ? container->options | (container->is_field ? FIELD_OPTIONS : COMMON_OPTIONS) : 0;
}

void nb_container_list(unsigned options, nb_text *text) {
    nb_choice extensions[NB_COUNT(containers) + 1] = {{0}}, *next = extensions;
    for (size_t i = 0; i < NB_COUNT(containers); i++)
        if ((nb_container_options(containers[i]) & options) == options)
            *next++ = (nb_choice){containers[i]->extension, 0, ""};
    nb_choice_list(extensions, text);
}

static bool is_plain_image(const nb_container *container) {
    return container->is_image && !container->has_only_floats;
}

nb_volume_spec nb_output_content(const nb_output_options *options, nb_volume_spec info) {
    nb_content_type asked = options->srgb ? NB_HOLDS_COLOR : NB_HOLDS_DATA;
    if (options->given & NB_OPTION_SRGB && !nb_is_direction(&info) && info.content != asked) {
        info.content = asked;
        info.is_decoded = false;
    }
    return info;
}

nb_volume_spec nb_output_volume(const nb_output *output, nb_volume_spec info) {
    if (output->options.size.side[0])
        info.size = output->options.size;
    if (output->options.motion) {
        info.channels = 2;
        info.format = (nb_voxel_format){NB_UNORM8, 2};
        info.content = NB_HOLDS_FLOW;
        info.is_decoded = true;
        info.is_premultiplied = false;
    }
    return info;
}

/* A picture of a normal map shows its z. */
static nb_texture_format format_of(const nb_plan *plan, const nb_container *container) {
    const nb_output_options *options = &plan->output->options;
    const nb_volume_spec *info = &plan->info;
    nb_voxel_format voxel = options->format;
    if (voxel.channels == 0) {
        voxel = nb_voxel_format_for(info->format.type, NB_MAX(info->format.channels, info->channels));
        voxel.channels = container->is_image && info->content == NB_HOLDS_NORMAL ? 4 : voxel.channels;
    }
    if (container->is_field)
        voxel = (nb_voxel_format){NB_FLOAT32, info->channels > 1 ? 4 : 1};
    if (container->has_only_floats && !nb_sample_is_float(voxel.type))
        voxel.type = voxel.type == NB_UNORM8 ? NB_FLOAT16 : NB_FLOAT32;
    if (is_plain_image(container) && nb_sample_is_float(voxel.type))
        voxel.type = NB_UNORM16;
    bool has_tag =
        voxel.channels >= 3 && (is_plain_image(container) || (container->is_texture && voxel.type == NB_UNORM8));
    return (nb_texture_format){voxel, has_tag && info->content == NB_HOLDS_COLOR ? NB_TRAIT_SRGB : 0, options->codec};
}

static nb_texture_kind kind_of(const nb_output_options *options, nb_extent size) {
    return options->given & NB_OPTION_AS || size.side[2] > 1 ? options->as : NB_TEXTURE_2D;
}

static bool flips(const nb_plan *plan, const nb_container *container) {
    const nb_output_options *options = &plan->output->options;
    if (!container->is_upright)
        return options->flip_y;
    return options->given & NB_OPTION_FLIP_Y ? options->flip_y && plan->info.rows != NB_ROWS_UP
                                             : plan->info.rows == NB_ROWS_DOWN;
}

/* Directions from -1 to 1 become 0.5 + 0.5 c as they are rounded. A shader works out the z of a normal in two channels.
 */
static nb_volume_spec stored_form(const nb_plan *plan, const nb_container *container) {
    nb_volume_spec stored = plan->info;
    nb_voxel_format format = stored.format = plan->texture.format.voxel;
    if (stored.content == NB_HOLDS_COLOR)
        stored.is_decoded = format.type != NB_UNORM8 && !is_plain_image(container) &&
                            (container->is_texture || container->is_image || stored.is_decoded);
    if (nb_is_direction(&stored)) {
        stored.is_decoded |= nb_sample_is_float(format.type);
        stored.channels = NB_MAX(stored.channels, NB_MIN(format.channels, 3));
    }
    if (stored.content == NB_HOLDS_NORMAL && format.channels == 2)
        stored.channels = 2;
    if (container->is_field)
        stored.channels = NB_MIN(stored.channels, 3);
    /* Every reader of OpenEXR takes a colour to be premultiplied. */
    bool must_premultiply = container == &nb_exr && stored.content == NB_HOLDS_COLOR;
    stored.is_premultiplied |= (plan->output->options.premultiply || must_premultiply) && nb_can_premultiply(&stored);
    if (plan->flips)
        stored.rows = stored.rows == NB_ROWS_UP ? NB_ROWS_DOWN : NB_ROWS_UP;
    return stored;
}

static bool is_said_not_to_tile(const nb_volume_spec *info) {
    bool found = false;
    for (int axis = 0; axis < 3; axis++)
        found |= !info->tile[axis] && !info->tile_is_guessed[axis];
    return found;
}

bool nb_plan_records_tiling(const nb_plan *plan) {
    return is_said_not_to_tile(&plan->info) || plan->output->options.padding || plan->output->options.motion ||
           plan->container->stores_tiling || plan->output->options.sidecar == NB_SIDECAR_UNITY;
}

/* Fills in the container's own fields, and leaves the rest to the label. */
static void describe(nb_plan *plan, const nb_container *container) {
    const nb_volume_spec *stored = &plan->stored;
    nb_texture *texture = &plan->texture;
    nb_label *label = &plan->label;
    if (container->is_field) {
        label->content = texture->format.voxel.channels > 1 ? NB_HOLDS_VECTOR : NB_HOLDS_DATA;
        return;
    }
    label->padding = plan->output->options.padding;
    label->motion_scale = stored->content == NB_HOLDS_FLOW ? stored->motion_scale : 0;
    if (container->is_image || !nb_extent_equal(stored->size, texture->size))
        label->size = stored->size;
    if (container->is_image) {
        label->format = stored->format;
        label->layout = plan->sheet.layout;
    }
    label->content = nb_is_tagged_srgb(plan) ? NB_HOLDS_DATA : stored->content;
    label->is_linear = stored->content == NB_HOLDS_COLOR && stored->is_decoded && !container->is_texture;
    texture->is_premultiplied = stored->is_premultiplied && container->stores_premultiplied;
    label->is_premultiplied = stored->is_premultiplied && !container->stores_premultiplied;
    texture->y_goes_up = container->stores_orientation && stored->rows == NB_ROWS_UP;
    label->rows_go_up = plan->reverses_frame_rows;
    label->y_goes_up =
        stored->rows == NB_ROWS_UP && !texture->y_goes_up && (container->is_upright || !label->rows_go_up);
    bool wrap_modes_say_all = container->stores_tiling && texture->kind == NB_TEXTURE_3D;
    for (int axis = 0; axis < 3; axis++) {
        texture->clamps[axis] =
            container->stores_tiling && (axis < 2 || wrap_modes_say_all) && !nb_texture_repeats(plan, axis);
        label->untiled |= (unsigned)(!stored->tile[axis] && is_said_not_to_tile(stored) && !wrap_modes_say_all) << axis;
    }
}

/* Smaller levels are made anew if the user asks for mips, or if they were made for another kind of texture or content.
 */
static int count_copied_levels(const nb_plan *plan) {
    const nb_decoder *original = plan->output->original;
    if (!original || !original->about.has_kind || !plan->container || !plan->container->is_texture)
        return 0;
    const nb_texture *old = &original->texture, *new = &plan->texture;
    if (!nb_extent_equal(old->size, new->size) || old->format.codec != new->format.codec ||
        old->format.traits & NB_PACKINGS || plan->output->options.padding || plan->output->options.motion ||
        memcmp(&old->format.voxel, &new->format.voxel, sizeof old->format.voxel) != 0 ||
        plan->flips != original->about.is_turned_back || plan->reverses_frame_rows != original->about.rows_go_up ||
        nb_needs_recoding(&plan->info, &plan->stored))
        return 0;
    bool keeps_mips = !(plan->output->options.given & NB_OPTION_MIPS) && old->kind == new->kind &&
                      original->about.info.content == plan->info.content;
    return keeps_mips ? NB_MIN(old->levels, new->levels) : 1;
}

nb_plan nb_plan_output(const nb_output *output, const nb_volume_spec *info) {
    const nb_output_options *options = &output->options;
    nb_plan plan = {output, nb_container_of(output->name), nb_output_content(options, nb_output_volume(output, *info)),
                    .sheet.columns = 1};
    info = &plan.info;
    for (int axis = 0; axis < 2; axis++)
        plan.info.size.side[axis] += 2 * options->padding;
    const nb_container *container = plan.container ? plan.container : &nb_raw;
    nb_texture *texture = &plan.texture;
    texture->kind = container->is_field ? NB_TEXTURE_3D : kind_of(options, info->size);
    bool is_flipbook = texture->kind == NB_TEXTURE_2D;
    if (container->is_image || is_flipbook)
        plan.sheet = nb_sheet_of(output, info->size);
    /* DDS has no way to tell an array of one layer from a 2D texture. */
    if (container == &nb_dds && options->as == NB_TEXTURE_ARRAY && info->size.side[2] == 1)
        texture->kind = NB_TEXTURE_2D;
    texture->size = container->is_image || is_flipbook ? plan.sheet.size : info->size;
    texture->format = format_of(&plan, container);
    texture->levels = options->mips && container->is_texture ? nb_texture_level_count(texture) : 1;

    plan.flips = flips(&plan, container);
    plan.stored = stored_form(&plan, container);
    plan.reverses_frame_rows = is_flipbook && plan.stored.rows == NB_ROWS_UP && plan.sheet.rows > 1;
    plan.copied_levels = count_copied_levels(&plan);
    /* A chain that is copied keeps its length. Only a flipbook's is completed, since Godot refuses a short one. */
    if (plan.copied_levels > 1 && !(plan.sheet.columns * plan.sheet.rows > 1 && nb_can_encode(texture->format)))
        texture->levels = plan.copied_levels;
    plan.mips = (nb_mip_chain){texture->levels, texture->kind != NB_TEXTURE_3D,
                               is_flipbook ? nb_sheet_level_count(&plan.sheet) : texture->levels, plan.sheet.columns,
                               plan.reverses_frame_rows != plan.flips};
    describe(&plan, container);
    return plan;
}
