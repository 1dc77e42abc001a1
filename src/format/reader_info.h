/* What a volume file says of itself. */
#ifndef NB_FORMAT_READER_INFO_H
#define NB_FORMAT_READER_INFO_H

#include "volume/options.h"

typedef struct {
    nb_volume_spec info; /* info.channels equals info.format.channels */
    nb_texture_kind kind;
    bool has_kind; /* the file is a texture of that kind, and not a sheet or bare voxels that were cut into slices */
    int levels;
    const char *container;        /* such as "ktx2" */
    const char *compression;      /* "none", or a KTX2 file's "zstd" or "zlib" */
    uint32_t columns;             /* of a sheet of slices; else 0 */
    bool rows_go_up;              /* its first row of slices is the last in the file */
    bool is_turned_back;          /* an upright Unity asset, whose slices the reader flips */
    bool may_be_sheet;            /* a picture that was taken as one slice, since nothing said otherwise */
    uint32_t grid[2];             /* that the user's hint has cut it by; else 0 */
    const char *codec;            /* such as "bc4", or NULL without block compression */
    const char *description_path; /* a second file that was read, such as a raw file's JSON; else NULL */
    uint64_t memory;              /* the most bytes that the reader itself will hold */
} nb_reader_info;

#endif
