/* The mip chain of a volume, made from its floats as they stream past.
 *
 * A side of n becomes floor(n / 2), and each new voxel averages the stretch that it covers, each old voxel by its
 * share. At an odd side that stretch takes in three voxels, so every level keeps the mean. */
#ifndef NB_VOLUME_MIPS_H
#define NB_VOLUME_MIPS_H

#include "volume/stream.h"

typedef struct {
    int levels;
    bool keeps_depth; /* each slice shrinks by itself, as in an array or a flipbook */
    /* From level `sliced_levels` on, a flipbook's frames cannot be kept apart, and its sheet shrinks as one slice. */
    int sliced_levels;
    uint32_t columns;
    bool rows_go_up; /* the first row of frames is the last of that sheet */
} nb_mip_chain;

/* The size of a level's slabs. */
nb_extent nb_mip_extent(nb_extent size, nb_mip_chain chain, int level);

/* The bytes that the filter holds: a few slices of each level below the first. */
uint64_t nb_mips_memory(nb_extent size, int channels, nb_mip_chain chain);

/* A filter that takes level 0 and gives `next` every level below it. */
nb_sink *nb_mips_open(nb_extent size, int channels, nb_mip_chain chain, nb_sink *next, const nb_host *host,
                      nb_error *error);

#endif
