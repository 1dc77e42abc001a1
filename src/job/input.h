/* Where a job's voxels come from. Opening an input reads headers only, so that memory can be totalled before any work.
 * A function that fails leaves its errors in the context's diagnostics, and the input for the caller to close. */
#ifndef NB_JOB_INPUT_H
#define NB_JOB_INPUT_H

#include "format/reader.h"
#include "job/context.h"
#include "library/preset.h"
#include "volume/resample.h"

typedef enum {
    NB_INPUT_NONE,
    NB_INPUT_FILE,      /* a volume file */
    NB_INPUT_MEMORY,    /* the voxels in `loaded` */
    NB_INPUT_PRESET,    /* its sources are the volumes that its `file` fields read */
    NB_INPUT_RESAMPLED, /* its one source at `scale` */
} nb_input_kind;

/* {0} is none. */
typedef struct nb_job_input nb_job_input;
struct nb_job_input {
    nb_input_kind kind;
    union {
        nb_reader *reader; /* of a file, until it has been loaded */
        nb_preset *preset;
    };
    nb_job_input *sources;
    size_t source_count;

    const char *path;    /* NULL if no one file gives it */
    nb_place place;      /* for its errors */
    bool is_open;        /* it and its sources are ready, and the members below are known */
    nb_volume_spec spec; /* as its sinks get it */
    int levels;
    nb_texture_kind texture_kind;
    const char *codec; /* a file's block compression, or NULL */

    bool is_recoded;
    nb_volume_spec before_recoding;
    nb_scale scale;
    bool has_guessed_tiling;

    bool allow_non_finite;       /* set this to let a file's NaNs and infinities through */
    nb_voxel_format slab_format; /* set this to get a preset's slabs already encoded */

    uint64_t working_memory; /* that its own sweep needs */
    nb_loaded_volume loaded;
};

/* A volume file, known by its content, or else a preset. `path` must outlive the input. */
bool nb_input_open(nb_job_input *input, const char *path, nb_job_context *context);

/* The two halves of opening a preset, for a caller who may have to bake its sources in between. The first sets `preset`
 * even if that is not valid, unless memory ran out. */
bool nb_input_read_preset(nb_job_input *input, const char *path, nb_job_context *context);
bool nb_input_open_sources(nb_job_input *input, nb_job_context *context);

/* A volume file as a `file` field sees it. */
bool nb_input_open_for_field(nb_job_input *input, const nb_input *file, nb_job_context *context);

/* Gives an input `count` sources that are not open yet. */
bool nb_input_add_sources(nb_job_input *input, size_t count, nb_job_context *context);
/* Has an open input give its voxels in another form. */
void nb_input_recode(nb_job_input *input, nb_volume_spec wanted);
/* Turns an open input into the source of one with the size and the form of `wanted`. Its tiling must be settled. */
bool nb_input_resample(nb_job_input *input, nb_scale scale, nb_volume_spec wanted, nb_job_context *context);

/* NULL unless the input is a preset. */
const nb_checked_preset *nb_input_preset(const nb_job_input *input);

/* A file is loaded as it is stored, unless it is recoded, and all else as floats. */
nb_voxel_format nb_input_loaded_format(const nb_job_input *input);
/* Its loaded voxels as the runtime and the library take them; only the layout if it is not loaded. */
nb_volume nb_input_view(const nb_job_input *input);

/* Closes the files that it and its sources read, since Windows cannot replace an open file. All else stays. */
void nb_input_close_files(nb_job_input *input);
/* Leaves none. */
void nb_input_close(nb_job_input *input);

#endif
