#include "volume/motion.h"

#include "volume/optical_flow.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS = 4, PIXEL_BYTES = 4 };

typedef struct {
    nb_sink sink;
    nb_motion *motion;
    const nb_host *host;
} collector;

typedef struct {
    const nb_motion *motion;
    uint8_t *scratch;
    size_t scratch_bytes; /* of each worker */
} search;

uint32_t nb_motion_steps(nb_extent size) {
    return size.side[2] > 1 && size.side[2] <= NB_MAX_SIDE / STEPS && nb_extent_voxels(size) <= NB_MAX_VOXELS / STEPS
               ? STEPS
               : 1;
}

uint64_t nb_motion_memory(nb_extent frames, uint32_t steps, int workers) {
    return nb_extent_voxels(frames) * PIXEL_BYTES + nb_extent_voxels(frames) / steps * 2 * sizeof(float) +
           (uint64_t)workers * nb_flow_scratch_bytes(frames);
}

static bool collect(nb_sink *sink, const nb_slab *slab, nb_error *error) {
    (void)error;
    const collector *self = (collector *)sink;
    nb_slab_rows rows = {slab, nb_encoding_of(&self->motion->frames, (nb_voxel_format){NB_UNORM8, 4}),
                         .count = (size_t)slab->depth * slab->size.side[1]};
    nb_encode_rows(self->host, &rows, self->motion->pixels + slab->z * nb_slice_voxels(slab->size) * PIXEL_BYTES);
    return true;
}

static void destroy(nb_sink *sink) {
    free(sink);
}

nb_sink *nb_motion_open(nb_motion *motion, const nb_volume_spec *frames, uint32_t steps, const nb_host *host,
                        nb_error *error) {
    *motion = (nb_motion){*frames, steps,
                          .pixels = nb_host_allocate(host, nb_extent_voxels(frames->size), PIXEL_BYTES, error)};
    collector *self = motion->pixels ? nb_allocate(1, sizeof *self, error) : NULL;
    if (self)
        *self = (collector){{collect, NULL, destroy}, motion, host};
    return (nb_sink *)self;
}

/* A frame is compared with the slices within half a frame of it, or with its neighbours if there are none between. */
static void find_frame(void *context, size_t frame, int worker) {
    const search *self = context;
    const nb_motion *motion = self->motion;
    const nb_volume_spec *frames = &motion->frames;
    size_t count = nb_slice_voxels(frames->size);
    int64_t depth = frames->size.side[2], own = (int64_t)frame * motion->steps, reach = NB_MAX(motion->steps / 2, 1);
    nb_flow_problem problem = {frames->size,
                               {frames->tile[0], frames->tile[1]},
                               .premultiplies = frames->content == NB_HOLDS_COLOR && nb_can_premultiply(frames),
                               .frame = motion->pixels + (size_t)own * count * PIXEL_BYTES};
    for (int64_t z = own - reach; z <= own + reach; z++) {
        if (z == own || (!frames->tile[2] && (z < 0 || z >= depth)))
            continue;
        problem.others[problem.count] = motion->pixels + (size_t)((z + depth) % depth) * count * PIXEL_BYTES;
        problem.times[problem.count++] = (float)(z - own) / (float)motion->steps;
    }
    nb_find_flow(&problem, self->scratch + (size_t)worker * self->scratch_bytes,
                 (float *const[]){motion->planes[0] + frame * count, motion->planes[1] + frame * count});
}

bool nb_motion_find(nb_motion *motion, nb_green green, const nb_host *host, nb_error *error) {
    nb_extent size = motion->frames.size;
    size_t count = (size_t)(nb_extent_voxels(size) / motion->steps);
    search self = {motion, .scratch_bytes = (size_t)nb_flow_scratch_bytes(size)};
    motion->planes[0] = nb_host_allocate(host, 2 * (uint64_t)count, sizeof(float), error);
    self.scratch =
        motion->planes[0] ? nb_host_allocate(host, (uint64_t)host->workers, self.scratch_bytes, error) : NULL;
    if (!self.scratch)
        return false;
    motion->planes[1] = motion->planes[0] + count;
    nb_host_run(host, size.side[2] / motion->steps, find_frame, &self);
    nb_host_free(self.scratch);

    float longest = 0;
    for (size_t i = 0; i < 2 * count; i++)
        longest = NB_MAX(longest, fabsf(motion->planes[0][i]));
    motion->scale = (uint32_t)(longest * NB_MOTION_UNIT) + 1;
    float factor = (float)NB_MOTION_UNIT / (float)motion->scale;
    bool negates_y = (green == NB_GREEN_UP) != (motion->frames.rows == NB_ROWS_UP);
    for (size_t i = 0; i < 2 * count; i++)
        motion->planes[0][i] *= i >= count && negates_y ? -factor : factor;
    return true;
}

bool nb_motion_write(const nb_motion *motion, nb_sink *sink, nb_error *error) {
    nb_slab slab = {.size = motion->frames.size, .depth = 1};
    slab.size.side[2] /= motion->steps;
    for (; slab.z < slab.size.side[2]; slab.z++) {
        for (int axis = 0; axis < 2; axis++)
            slab.planes[axis] = motion->planes[axis] + slab.z * nb_slice_voxels(slab.size);
        if (!nb_sinks_write(&sink, 1, &slab, error))
            return false;
    }
    return nb_sinks_finish(&sink, 1, error);
}

void nb_motion_free(nb_motion *motion) {
    nb_host_free(motion->pixels);
    nb_host_free(motion->planes[0]);
    *motion = (nb_motion){0};
}
