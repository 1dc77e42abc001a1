#include "volume/options.h"

enum { CODEC_UNIT = 64 };
#define BLOCKS(codec, channels) ((codec)*CODEC_UNIT + NB_FORMAT_CHOICE(NB_UNORM8, channels))

const nb_choice nb_output_formats[] = {
    NB_VOXEL_FORMAT_ROWS,
    {"bc4", BLOCKS(NB_BC4, 1), "one channel, block-compressed to 4 bits a voxel"},
    {"bc5", BLOCKS(NB_BC5, 2), "two channels or a normal map, block-compressed to 8 bits a voxel"},
    {"bc7", BLOCKS(NB_BC7, 4), "up to four channels, block-compressed to 8 bits a voxel"},
    {NULL, 0, NULL},
};

void nb_choose_output_format(nb_output_options *options, int value) {
    options->format = nb_voxel_format_from_choice(value % CODEC_UNIT);
    options->codec = (nb_codec)(value / CODEC_UNIT);
}

const nb_choice nb_compressions[] = {
    {"none", NB_COMPRESS_NONE, "Stores the voxels as they are."},
    {"zstd", NB_COMPRESS_ZSTD, "Compresses each level with Zstandard, without loss."},
    {"zstandard", NB_COMPRESS_ZSTD, NULL},
    {NULL, 0, NULL},
};

const nb_choice nb_texture_kinds[] = {
    {"3d", NB_TEXTURE_3D, "A 3D texture."},
    {"2d", NB_TEXTURE_2D, "A flipbook: one 2D texture with the slices side by side."},
    {"array", NB_TEXTURE_ARRAY, "A 2D texture array with one layer for each slice."},
    {NULL, 0, NULL},
};

const nb_choice nb_layouts[] = {
    {"strip", NB_LAYOUT_STRIP, "All slices in one row."},
    {"column", NB_LAYOUT_COLUMN, "All slices in one column."},
    {"grid", NB_LAYOUT_GRID, "Row by row from the top left, without gaps."},
    {"slices", NB_LAYOUT_SLICES, "One file a slice. The path holds {z}, which becomes its number."},
    {NULL, 0, NULL},
};

const nb_choice nb_sidecars[] = {
    {"none", NB_SIDECAR_NONE, "No import settings."},
    {"unity", NB_SIDECAR_UNITY, "FILE.meta, so that Unity imports the file unchanged, as the right kind of texture."},
    {"godot", NB_SIDECAR_GODOT,
     "FILE.import, so that Godot 4 imports the file unchanged, as the right kind of texture."},
    {NULL, 0, NULL},
};

const nb_choice nb_greens[] = {
    {"up", NB_GREEN_UP, "as OpenGL, Unity and Godot expect"},
    {"down", NB_GREEN_DOWN, "as Direct3D and Unreal expect"},
    {0},
};
