/* The noisebake baker: presets to voxels, in memory. MIT licence.
 *
 * Link noisebake::bake (CMake) or noisebake-bake (pkg-config). It needs cJSON and libm. It never prints, exits, opens a
 * file or makes a thread, and it has no global state. This is the whole of a first use:
 *
 *     nb_preset_def def = nb_preset_defaults();
 *     def.text = "{\"preset\": \"shield.json\", \"size\": 64}";
 *     nb_preset *preset = nb_preset_create(&def);
 *     for (int i = 0; i < nb_preset_message_count(preset); i++)
 *         puts(nb_preset_message(preset, i).text);
 *
 *     nb_volume_info info = nb_preset_info(preset);
 *     nb_bake_def bake = nb_bake_defaults();
 *     bake.voxels = malloc(info.bytes);
 *     bake.capacity = info.bytes;
 *     nb_result result = nb_bake(preset, &bake);
 *     nb_preset_destroy(preset);
 *
 * - Start every def from its nb_*_defaults(), and leave `reserved` alone. Later releases take new members from it, so
 *   the structs keep their size, and a binding from another language keeps working.
 * - All text is UTF-8 with a terminating zero.
 * - Callbacks run on the thread that called the library. What they are handed lasts until they return.
 * - The voxels do not depend on threads, instruction set, memory budget, locale or floating-point mode. The library
 *   works in the default floating-point mode, which callbacks see too, and restores yours before it returns. */
#ifndef NOISEBAKE_BAKE_H
#define NOISEBAKE_BAKE_H

#include "noisebake.h"

#ifndef NB_BAKE_API
#define NB_BAKE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "1.2.0". */
NB_BAKE_API const char *nb_bake_version(void);

/* ---- Messages and memory ----------------------------------------------------------------------------------------- */

typedef enum { NB_SEVERITY_WARNING, NB_SEVERITY_ERROR } nb_severity;

/* No string is NULL. A part that is not known is "" or 0. */
typedef struct {
    const char *text;   /* all of it in one line: `fog.json:3:5: error: base.octavs: unknown key` */
    const char *detail; /* the end of that line, without the place: `unknown key` */
    nb_severity severity;
    const char *name; /* of a warning, such as "clipping" */
    const char *file;
    int line, column; /* from 1; columns count characters */
    const char *key;  /* such as "base.octaves" */
} nb_message;

/* Give both functions, or neither for malloc() and free(). `allocate` may return NULL, and need not align. */
typedef struct {
    void *(*allocate)(void *context, size_t bytes);
    void (*release)(void *context, void *memory);
    void *context;
} nb_allocator;

/* ---- Presets ----------------------------------------------------------------------------------------------------- */

/* A preset is immutable, so any number of threads may ask about it and bake it at once. */
typedef struct nb_preset nb_preset;

/* A `preset` key asks for another preset. Set `text`, or `error` to say why there is none. If you set neither, the name
 * is looked up among the presets that ship with noisebake. The library copies your strings before it asks again. */
typedef struct {
    const char *path; /* joined to the folder of the preset that names it, with forward slashes */
    const char *text;
    const char *error;
} nb_preset_request;

typedef struct {
    const char *text; /* the JSON */
    const char *path; /* names it in messages, and its folder starts the paths in it; "preset.json" by default */

    const char *const *settings; /* "KEY=VALUE", as for --set */
    int setting_count;

    void (*read_preset)(void *context, nb_preset_request *request);
    void *context;

    nb_allocator allocator;
    void *reserved[8];
} nb_preset_def;

NB_BAKE_API nb_preset_def nb_preset_defaults(void);

/* NULL only if memory ran out. A preset with errors is made too, to hold their messages. Nothing that `def` points to
 * is used after the call, except for the allocator. */
NB_BAKE_API nb_preset *nb_preset_create(const nb_preset_def *def);
/* This and all other functions accept NULL, as a preset that is not valid and has no messages. */
NB_BAKE_API void nb_preset_destroy(nb_preset *preset);

/* False if any message is an error. */
NB_BAKE_API bool nb_preset_is_valid(const nb_preset *preset);
NB_BAKE_API int nb_preset_message_count(const nb_preset *preset);
/* Its strings last as long as the preset. */
NB_BAKE_API nb_message nb_preset_message(const nb_preset *preset, int index);

/* Channels are interleaved and little-endian, rows are tightly packed, and x runs fastest, then y, then z. */
typedef enum {
    NB_FORMAT_DEFAULT, /* the preset's own */
    NB_FORMAT_R8,
    NB_FORMAT_RG8,
    NB_FORMAT_RGBA8,
    NB_FORMAT_R16,
    NB_FORMAT_RG16,
    NB_FORMAT_RGBA16,
    NB_FORMAT_R16F,
    NB_FORMAT_RG16F,
    NB_FORMAT_RGBA16F,
    NB_FORMAT_R32F,
    NB_FORMAT_RG32F,
    NB_FORMAT_RGBA32F,
    NB_FORMAT_FLOAT_PLANES /* not interleaved: all the floats of the first channel, then those of the next */
} nb_format;

/* All 0 if there is nothing to bake. */
typedef struct {
    uint32_t width, height, depth;
    int channels; /* that are baked; the format may store more, such as four for a vector's three */
    nb_format format;
    bool tiling[3];
    bool is_vector; /* RGB lie from -1 to 1, which 8 and 16 bits store as 0.5 + 0.5 c */
    size_t bytes;   /* SIZE_MAX if the address space cannot hold them */
} nb_volume_info;

NB_BAKE_API nb_volume_info nb_preset_info(const nb_preset *preset);

/* What the numbers mean. A colour is sRGB in every format, as the preset spells it, and is not premultiplied. */
typedef enum { NB_CONTENT_DATA, NB_CONTENT_COLOR, NB_CONTENT_NORMAL, NB_CONTENT_VECTOR, NB_CONTENT_FLOW } nb_content;

NB_BAKE_API nb_content nb_preset_content(const nb_preset *preset);

/* ---- Baking ------------------------------------------------------------------------------------------------------ */

typedef enum {
    NB_RESULT_OK,
    NB_RESULT_INVALID_PRESET,   /* its own messages say why */
    NB_RESULT_INVALID_ARGUMENT, /* this and the next three come with an error for `on_message` */
    NB_RESULT_INVALID_VOLUME,   /* that a `file` field reads */
    NB_RESULT_OVER_BUDGET,
    NB_RESULT_OUT_OF_MEMORY,
    NB_RESULT_CANCELLED /* by `on_progress` or `on_slices` */
} nb_result;

/* A few words, such as "out of memory". */
NB_BAKE_API const char *nb_result_text(nb_result result);

/* A `file` field asks for a volume. Set `volume`, for instance from the runtime's nb_volume_from_ktx2(), or
 * `volume.error` to say why there is none. The voxels must stay until nb_bake() returns. */
typedef struct {
    const char *path;      /* joined to the folder of the preset that names it, with forward slashes */
    int index;             /* counts the preset's different volumes from 0 */
    nb_volume_layout hint; /* what the field's `input` key says; the width or the channels are 0 where it is silent */
    uint32_t hint_offset;  /* the bytes that `input` says come before the voxels, or 0 */
    bool layout_only;      /* nb_bake_memory() is asking, and does not need `volume.voxels` */
    nb_volume volume;
    uint32_t hint_grid[2]; /* the columns and rows that `input` gives for a sheet, or 0 */
} nb_volume_request;

/* Whole slices, in the bake's format. */
typedef struct {
    uint32_t first, count;
    const void *voxels;
    size_t bytes;
} nb_slices;

/* Does the items from `first` up to but not including `end`. */
typedef void nb_bake_task(void *task_context, int first, int end, int worker);

/* Your task system. `parallel_for` calls `task` for ranges that cover 0 to `count` once, in any order and on any
 * threads, and returns when all have returned. It passes a `worker` below `worker_count`, and never runs two calls with
 * the same one at once. */
typedef struct {
    void (*parallel_for)(void *context, int count, nb_bake_task *task, void *task_context);
    int worker_count;
    void *context;
} nb_task_system;

/* All give the same voxels. One that the CPU lacks is an invalid argument. */
typedef enum { NB_SIMD_BEST, NB_SIMD_BASELINE, NB_SIMD_AVX2, NB_SIMD_AVX512 } nb_simd;

typedef struct {
    /* Where the result goes: into your buffer, or to `on_slices` in z order, so that it is never held whole. Give one
     * of the two. `on_slices` returns false to cancel. */
    void *voxels;
    size_t capacity;
    bool (*on_slices)(void *context, const nb_slices *slices);

    /* What is baked. Some slices are exactly those of the whole volume, so `renormalize` still has to see all of it. */
    nb_format format;
    uint32_t first_slice, slice_count; /* a count of 0 runs to the last */
    const char *field; /* one field as it is seen where it stands, such as "base.warp.by"; NULL for the whole preset */

    /* Each may be NULL. `on_progress` is called every few milliseconds with the share that is done, from 0 to 1, and
     * returns false to cancel. `on_message` takes errors, and the warnings that only a bake of all slices can find. */
    void (*read_volume)(void *context, nb_volume_request *request);
    bool (*on_progress)(void *context, double done);
    void (*on_message)(void *context, const nb_message *message);
    void *context; /* for all four callbacks */

    nb_task_system tasks; /* without one, the calling thread does all the work */
    nb_allocator allocator;
    uint64_t memory_budget; /* the most bytes to hold at once, or 0 for no limit. See nb_bake_memory(). */
    nb_simd simd;
    void *reserved[8];
} nb_bake_def;

NB_BAKE_API nb_bake_def nb_bake_defaults(void);

/* As nb_preset_info(), for the format, slices and field that `def` asks for. */
NB_BAKE_API nb_volume_info nb_bake_info(const nb_preset *preset, const nb_bake_def *def);

/* Sets `bytes` to the least budget with which this bake runs, apart from your `voxels`. A bake with more spends up to
 * 256 MiB on caches, to be faster. `def` needs no `voxels` yet. */
NB_BAKE_API nb_result nb_bake_memory(const nb_preset *preset, const nb_bake_def *def, uint64_t *bytes);

/* After a failure or a cancel, all memory has been given back, and `voxels` may be partly written. */
NB_BAKE_API nb_result nb_bake(const nb_preset *preset, const nb_bake_def *def);

#ifdef __cplusplus
}
#endif

#endif
