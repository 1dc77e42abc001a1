/* An output file and its options, as a preset or the command line asks for it. docs/formats.md says what they mean. */
#ifndef NB_VOLUME_OPTIONS_H
#define NB_VOLUME_OPTIONS_H

#include "base/diagnostics.h"
#include "volume/volume.h"

/* What stands for the slice's number in a path. */
#define NB_SLICE_MARK "{z}"
/* What a raw file's description adds to its path. */
#define NB_DESCRIPTION_SUFFIX ".json"

/* Block compression. BC1 to BC3 are only read. */
typedef enum { NB_PLAIN, NB_BC1, NB_BC2, NB_BC3, NB_BC4, NB_BC5, NB_BC7 } nb_codec;
/* What a GPU takes the slices for. The mips of an array keep all its layers. */
typedef enum { NB_TEXTURE_3D, NB_TEXTURE_2D, NB_TEXTURE_ARRAY } nb_texture_kind;
typedef enum { NB_COMPRESS_NONE, NB_COMPRESS_ZSTD } nb_compression;
typedef enum { NB_LAYOUT_AUTO, NB_LAYOUT_STRIP, NB_LAYOUT_COLUMN, NB_LAYOUT_GRID, NB_LAYOUT_SLICES } nb_layout;
typedef enum { NB_SIDECAR_NONE, NB_SIDECAR_UNITY, NB_SIDECAR_GODOT } nb_sidecar;
typedef enum { NB_GREEN_UP, NB_GREEN_DOWN } nb_green;

/* NB_LAYOUT_AUTO has no name. */
extern const nb_choice nb_compressions[], nb_layouts[], nb_sidecars[], nb_texture_kinds[], nb_greens[];

typedef enum {
    NB_OPTION_FORMAT = 1 << 0,
    NB_OPTION_MIPS = 1 << 1,
    NB_OPTION_COMPRESS = 1 << 2,
    NB_OPTION_SRGB = 1 << 3,
    NB_OPTION_FLIP_Y = 1 << 4,
    NB_OPTION_LAYOUT = 1 << 5,
    NB_OPTION_COLUMNS = 1 << 6,
    NB_OPTION_SIDECAR = 1 << 7,
    NB_OPTION_AS = 1 << 8,
    NB_OPTION_PREMULTIPLY = 1 << 9,
    NB_OPTION_PADDING = 1 << 10,
    NB_OPTION_MOTION = 1 << 11,
    NB_OPTION_GREEN = 1 << 12,
    NB_OPTION_SIZE = 1 << 13,
} nb_option;

/* {0} is every default. Unless they are given, `as`, `srgb` and `flip_y` follow from the volume and the container. */
typedef struct {
    unsigned given;         /* the nb_option of each that the user set */
    nb_voxel_format format; /* no channels: the volume's own */
    nb_codec codec;         /* a part of the option `format` */
    nb_texture_kind as;
    bool mips, srgb, flip_y, premultiply;
    nb_compression compress;
    nb_layout layout;
    uint32_t columns; /* 0: the squarest */
    nb_sidecar sidecar;
    uint32_t padding;
    bool motion;
    nb_green green; /* of the motion */
    nb_extent size; /* {0}: the preset's */
} nb_output_options;

enum { NB_MOST_PADDING = 64 };

/* The voxel formats and the block formats. A row's value sets `format` and `codec`. */
extern const nb_choice nb_output_formats[];
void nb_choose_output_format(nb_output_options *options, int value);

typedef struct {
    const char *name; /* the path as the user wrote it, which gives the container */
    const char *path; /* as the process can open it: `name` under --out-dir */
    nb_output_options options;
    nb_place place;
    const char *id;                    /* what a new sidecar's GUID is made from; NULL for `name` */
    const struct nb_decoder *original; /* the file that is being converted at its own size, or NULL */
    uint32_t motion_scale;             /* once its motion vectors have been found */
} nb_output;

#endif
