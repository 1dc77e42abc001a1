/* The result of a bake: what it is, and how bricks become its voxels. */
#ifndef NB_LIBRARY_RESULT_H
#define NB_LIBRARY_RESULT_H

#include "bake/execute.h"
#include "library/noisebake_bake.h"
#include "volume/stream.h"

/* Both give NB_USAGE for a def that asks for what cannot be. */
bool nb_describe_result(const nb_volume_spec *volume, const nb_bake_def *def, nb_volume_info *info, nb_error *error);
bool nb_check_destination(const nb_volume_info *info, const nb_bake_def *def, nb_error *error);

/* The most slices that are filled at a time, and the bytes that hold them unless the caller's buffer does. */
uint32_t nb_result_slab_depth(const nb_volume_info *info, const nb_bake_def *def);
uint64_t nb_result_memory(const nb_volume_info *info, const nb_bake_def *def);

/* Sets `differing` as nb_warn_of_voxels() takes it. */
bool nb_execute_into_result(const nb_graph *graph, const nb_bake_plan *plan, nb_watcher *watcher,
                            const nb_volume_info *info, const nb_bake_def *def, unsigned *differing, nb_error *error);

/* The slices that a bake hands on, as a sink takes them. Unless `is_encoded`, they are float planes. */
nb_slab nb_slab_of(const nb_slices *slices, const nb_volume_spec *volume, bool is_encoded);

/* The public name of a format that can be written. */
static inline nb_format nb_format_of(nb_voxel_format format) {
    int row = format.type == NB_UNORM16 ? 1 : format.type == NB_FLOAT16 ? 2 : (int)format.type;
    return (nb_format)(NB_FORMAT_R8 + 3 * row + NB_MIN(format.channels, 3) - 1);
}

#endif
