/* The way into a container. Recoding, mips, quantising, flipping, laying out a sheet and block compression happen
 * here, so that a container deals in rows of finished bytes alone. */
#ifndef NB_FORMAT_ENCODER_H
#define NB_FORMAT_ENCODER_H

#include "base/io.h"
#include "format/codes.h"
#include "format/label.h"
#include "format/sheet.h"
#include "format/texture.h"
#include "volume/mips.h"

typedef struct nb_plan nb_plan;
typedef struct nb_encoder nb_encoder;

typedef struct {
    const char *extension; /* with its dot */
    unsigned options;      /* nb_option bits besides those that all containers have */
    bool is_texture;       /* it has a kind, mips, blocks and linear light, and `codes` names its formats */
    nb_code_system codes;
    bool stores_tiling, stores_premultiplied, stores_orientation;
    bool takes_partial_blocks; /* some of its readers do; else a side must be a multiple of 4 */
    bool is_upright;           /* its engine counts rows from the bottom, so by default they are reversed */
    bool formats_rows;         /* with padding or as hex, which takes a buffer */
    bool is_image;             /* it holds a sheet, and no mips */
    bool has_only_floats;      /* else an image has none */
    bool is_field;             /* it holds floats of one channel or three, and says no more of them */

    /* Refuses a plan that the container cannot hold. May be NULL. */
    bool (*check)(const nb_plan *plan, nb_error *error);
    /* The bytes that its encoder holds, if that can pass a MiB. May be NULL. */
    uint64_t (*memory)(const nb_plan *plan, int workers);
    /* Writes the header. Then it either places the texture's levels in the file, or sets `write` to take the rows. */
    bool (*start)(nb_encoder *encoder, nb_error *error);
} nb_container;

/* What an output will hold, with every default settled. */
struct nb_plan {
    const nb_output *output;
    const nb_container *container;
    nb_volume_spec info;   /* as the slabs come, with their padding and the content that `srgb` gives them */
    nb_volume_spec stored; /* as the floats are rounded into the file */
    nb_sheet sheet;
    nb_texture texture;
    nb_mip_chain mips;
    nb_label label;
    bool flips; /* reverses the rows of each slice */
    /* A flipbook whose rows go up is turned over as a whole, so that an engine which counts rows from the bottom shows
     * its first frame at the top left. */
    bool reverses_frame_rows;
    int copied_levels; /* so many are taken from output->original as they are */
};

static inline bool nb_is_tagged_srgb(const nb_plan *plan) {
    return plan->texture.format.traits & NB_TRAIT_SRGB;
}

/* Whether the texture should repeat on an axis. The other side of a flipbook shows another frame. */
static inline bool nb_texture_repeats(const nb_plan *plan, int axis) {
    const uint32_t frames[3] = {plan->sheet.columns, plan->sheet.rows, 1};
    return plan->info.tile[axis] && (plan->texture.kind != NB_TEXTURE_2D || frames[axis] == 1);
}

struct nb_encoder {
    nb_plan plan;
    const nb_host *host;
    nb_destination *destination;
    nb_byte_writer *file; /* NULL where each slice has its own */
    nb_arena memory;      /* lasts as long as the encoder */

    void *state;
    /* Each level's rows come in order. Levels may take turns. */
    bool (*write)(nb_encoder *encoder, nb_rows rows, const uint8_t *bytes, nb_error *error);
    bool (*finish)(nb_encoder *encoder, nb_error *error); /* may be NULL */
    void (*destroy)(void *state);                         /* may be NULL; also called if `start` fails */
};

/* False if its slabs may come already encoded in the texture's voxel format. */
bool nb_encoder_needs_floats(const nb_plan *plan);
/* The most bytes of rows that a container gets at once. */
uint64_t nb_encoder_piece_bytes(const nb_plan *plan);
/* The most bytes that an encoder holds, apart from its container's. */
uint64_t nb_encoder_memory(const nb_plan *plan);

/* A sink that takes level 0 and gives rows to a copy of `prototype`, once `start` has completed that copy. */
nb_sink *nb_encoder_open(const nb_encoder *prototype, bool (*start)(nb_encoder *, nb_error *), nb_error *error);

#endif
