/* An output file and its options, as a preset or the command line asks for it. docs/formats.md says what they mean. */
#ifndef NB_FORMAT_OUTPUT_H
#define NB_FORMAT_OUTPUT_H

#include "base/diagnostics.h"
#include "volume/volume.h"

typedef enum { NB_COMPRESS_NONE, NB_COMPRESS_ZSTD } nb_compression;
typedef enum { NB_LAYOUT_AUTO, NB_LAYOUT_STRIP, NB_LAYOUT_COLUMN, NB_LAYOUT_GRID, NB_LAYOUT_SLICES } nb_layout;
typedef enum { NB_SIDECAR_NONE, NB_SIDECAR_UNITY, NB_SIDECAR_GODOT } nb_sidecar;

/* NB_LAYOUT_AUTO has no name. */
extern const nb_choice nb_compressions[], nb_layouts[], nb_sidecars[];

typedef enum {
    NB_OPTION_FORMAT = 1 << 0,
    NB_OPTION_MIPS = 1 << 1,
    NB_OPTION_COMPRESS = 1 << 2,
    NB_OPTION_SRGB = 1 << 3,
    NB_OPTION_FLIP_Y = 1 << 4,
    NB_OPTION_LAYOUT = 1 << 5,
    NB_OPTION_COLUMNS = 1 << 6,
    NB_OPTION_SIDECAR = 1 << 7,
} nb_option;

/* {0} is every default. */
typedef struct {
    unsigned given;         /* the nb_option of each that the user set */
    nb_voxel_format format; /* no channels: the volume's own */
    bool mips, srgb, flip_y;
    nb_compression compress;
    nb_layout layout;
    uint32_t columns; /* 0: the squarest */
    nb_sidecar sidecar;
} nb_output_options;

typedef struct {
    const char *name; /* the path as the user wrote it, which gives the container and a sidecar's GUID */
    const char *path; /* as the process can open it: `name` under --out-dir */
    nb_output_options options;
    nb_place place;
} nb_output;

/* The nb_option bits that the container of this path has, by its extension. 0 if there is no such container. */
unsigned nb_output_options_of(const char *path);

/* Gives `output` each option of `flags` that its container has. */
void nb_output_override(nb_output *output, const nb_output_options *flags);

/* Reports all that keeps this volume from being written so (an unknown extension, an option that the container lacks,
 * too few channels, columns that do not divide the depth) as NB_INVALID, and warns of a large image. Touches no file.
 * The functions below and those of writer.h take only outputs that have passed. */
bool nb_output_check(const nb_output *output, const nb_volume_info *info, nb_diagnostics *diagnostics);

/* Calls `visit` with the path of each file that the output makes: slices, descriptions and sidecars too. */
typedef bool nb_path_visitor(void *context, const char *path, nb_error *error);
bool nb_output_each_path(const nb_output *output, const nb_volume_info *info, nb_path_visitor *visit, void *context,
                         nb_error *error);

/* The format that the file will store. */
nb_voxel_format nb_output_format(const nb_output *output, const nb_volume_info *info);

#endif
