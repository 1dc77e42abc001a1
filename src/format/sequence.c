/* Our own images say how deep their volume is. Other tools' sequences go on for as long as there are files. */
#include "format/sequence.h"

#include "format/detect.h"
#include "format/sheet.h"

#include <stdlib.h>

typedef struct {
    uint32_t first; /* other tools may count from 1 */
    int digits;
} numbering;

char *nb_sequence_path(const nb_decoder *decoder, uint32_t z, nb_error *error) {
    const numbering *numbers = decoder->state;
    return nb_fill_slice_marks(decoder->path, 0, numbers->first + z, numbers->digits, error);
}

static bool slice_exists(const nb_decoder *decoder, uint32_t z, bool *exists, nb_error *error) {
    char *path = nb_sequence_path(decoder, z, error);
    bool named = path;
    *exists = named && decoder->files->kind_of(decoder->files, path) != NB_PATH_MISSING;
    free(path);
    return named;
}

static bool find_numbering(nb_decoder *decoder, nb_error *error) {
    static const int digits[] = {3, 4, 5, 6, 2, 1};
    bool exists = false;
    for (size_t i = 0; !exists && i < 2 * NB_COUNT(digits); i++) {
        *(numbering *)decoder->state = (numbering){i >= NB_COUNT(digits), digits[i % NB_COUNT(digits)]};
        if (!slice_exists(decoder, 0, &exists, error))
            return false;
    }
    return exists || nb_fail(error, NB_SYSTEM, "there is no such file with 0 or 1 for {z}, padded with zeros or not");
}

/* A file soon after the first missing one means that frames were lost, not that the sequence has ended. */
static bool count_slices(const nb_decoder *decoder, uint32_t *depth, nb_error *error) {
    uint32_t first = ((numbering *)decoder->state)->first;
    *depth = 1;
    for (uint32_t z = 1; z <= *depth + NB_WIDEST_FRAME_GAP && *depth <= NB_MAX_SIDE; z++) {
        bool exists;
        if (!slice_exists(decoder, z, &exists, error))
            return false;
        if (exists && z > *depth)
            return nb_fail(error, NB_SYSTEM,
                           "number %u is missing, though %u is there; restore it, or give the depth with --input-size",
                           first + *depth, first + z);
        *depth += exists;
    }
    return true;
}

/* Opens one image as a volume of depth 1. Without a size in `hint`, that is the image's. */
static bool open_slice(const nb_decoder *decoder, uint32_t z, nb_input_hint hint, nb_decoder *slice, nb_error *error) {
    char *path = nb_sequence_path(decoder, z, error);
    hint.size.side[2] = 1;
    hint.offset = hint.grid[0] = 0;
    *slice = (nb_decoder){.files = decoder->files, .path = path, .hint = hint};
    bool opened = path && nb_decoder_open(slice, error);
    if (opened && (slice->texture.format.codec || slice->texture.format.traits & NB_PACKINGS))
        opened = nb_fail(error, NB_INVALID, "%s: this is a compressed texture, not a picture", path);
    free(path);
    return opened;
}

static bool check_slice(const nb_decoder *decoder, uint32_t z, const nb_volume_spec *found, nb_error *error) {
    nb_extent size = {{decoder->texture.size.side[0], decoder->texture.size.side[1], 1}};
    nb_voxel_format format = decoder->texture.format.voxel;
    return (nb_extent_equal(found->size, size) && found->format.type == format.type &&
            found->format.channels == format.channels) ||
           nb_fail(error, NB_INVALID, "slice %u is %ux%ux%u in %s, but should be %ux%ux1 in %s",
                   ((numbering *)decoder->state)->first + z, found->size.side[0], found->size.side[1],
                   found->size.side[2], nb_voxel_format_name(found->format), size.side[0], size.side[1],
                   nb_voxel_format_name(format));
}

/* Without `bytes`, it only looks at the headers. */
static bool read_rows(nb_decoder *decoder, nb_rows rows, uint8_t *bytes, nb_error *error) {
    const nb_texture *texture = &decoder->texture;
    nb_input_hint hint = {.size = texture->size, .format = texture->format.voxel};
    nb_rows whole = {0, 0, texture->size.side[1]};
    bool going = true;
    for (uint32_t y = 0; going && y < rows.count; y += whole.count) {
        nb_decoder slice;
        uint32_t z = (rows.first + y) / whole.count;
        going = open_slice(decoder, z, hint, &slice, error) && check_slice(decoder, z, &slice.about.info, error) &&
                (!bytes || nb_decoder_read(&slice, whole, bytes + y * nb_row_bytes(texture, 0), error));
        nb_decoder_close(&slice);
    }
    return going;
}

/* Tools save each image in the smallest form that holds it, so a black first frame says nothing of the others. */
static bool widen_format(nb_decoder *decoder, nb_error *error) {
    nb_voxel_format *format = &decoder->texture.format.voxel;
    bool going = true;
    for (uint32_t z = 1; going && z < decoder->texture.size.side[2]; z++) {
        nb_decoder slice;
        going = open_slice(decoder, z, (nb_input_hint){.size = decoder->texture.size}, &slice, error);
        nb_voxel_format own = slice.texture.format.voxel;
        *format = (nb_voxel_format){NB_MAX(format->type, own.type), NB_MAX(format->channels, own.channels)};
        nb_decoder_close(&slice);
    }
    return going;
}

static bool describe_first(nb_decoder *decoder, nb_input_hint hint, nb_error *error) {
    nb_decoder first;
    bool opened = open_slice(decoder, 0, hint, &first, error);
    decoder->about = first.about;
    decoder->about.description_path = NULL;
    decoder->about.levels = 1;
    nb_texture_format format = {first.texture.format.voxel, first.texture.format.traits & NB_TRAIT_SRGB, NB_PLAIN};
    decoder->texture = (nb_texture){.format = format, .size = first.about.info.size, .levels = 1};
    decoder->label = first.label;
    nb_decoder_close(&first);
    return opened;
}

/* Each image is looked at now, so that the depth is not the first one's word alone. */
static bool describe(nb_decoder *decoder, nb_error *error) {
    nb_texture *texture = &decoder->texture;
    if (!describe_first(decoder, decoder->hint, error))
        return false;
    bool is_ours = decoder->label.layout == NB_LAYOUT_SLICES;
    uint32_t depth = (is_ours ? decoder->label.size : decoder->hint.size).side[2];
    if (depth == 0 && !count_slices(decoder, &depth, error))
        return false;
    texture->size.side[2] = depth;
    bool valid = nb_extent_check(texture->size, error);
    if (valid && !is_ours && decoder->hint.format.channels == 0)
        valid = widen_format(decoder, error) && describe_first(decoder,
                                                               (nb_input_hint){.size = texture->size,
                                                                               .format = texture->format.voxel,
                                                                               .content = decoder->hint.content},
                                                               error);
    texture->size.side[2] = depth;
    decoder->about.info.size = texture->size;
    decoder->about.kind = depth == 1 ? NB_TEXTURE_2D : NB_TEXTURE_3D;
    decoder->about.has_kind = false;
    return valid && read_rows(decoder, (nb_rows){0, 0, nb_row_count(texture, 0)}, NULL, error);
}

bool nb_sequence_open(nb_decoder *decoder, nb_error *error) {
    decoder->state = nb_arena_allocate(&decoder->memory, 1, sizeof(numbering), error);
    decoder->read = read_rows;
    return (decoder->state && find_numbering(decoder, error) && describe(decoder, error)) ||
           nb_decoder_fail(decoder, error);
}
