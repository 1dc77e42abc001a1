/* The editor's WebAssembly module: what it exports, and what it calls in the page. ../editor/engine/engine.ts is the
 * other side of both. What a function hands to the page lasts until that call returns. */
#ifndef NB_WEB_ENGINE_H
#define NB_WEB_ENGINE_H

#include "library/noisebake_bake.h"

#ifdef __wasm__
#define NB_EXPORT(name) __attribute__((export_name(#name)))
#define NB_IMPORT(name) __attribute__((import_module("page"), import_name(#name)))
#else
#define NB_EXPORT(name)
#define NB_IMPORT(name)
#endif

/* `warning` is its name, or "" for an error. */
NB_IMPORT(message)
void nb_page_message(const char *warning, const char *file, int line, int column, const char *key, const char *detail);
/* NULL if the page has no such preset. */
NB_IMPORT(preset) const char *nb_page_preset(const char *path);
/* NULL if the page has no such volume. `numbers` come as the members of the request's hint and its offset. They go back
 * as the members of the voxels' layout and their bytes. A width of 0 says that the bytes are a KTX2 file. */
NB_IMPORT(volume) const void *nb_page_volume(const char *path, uint32_t numbers[6]);
NB_IMPORT(progress) void nb_page_progress(double done);
/* `tiling` has a bit for each axis. */
NB_IMPORT(info)
void nb_page_info(uint32_t width, uint32_t height, uint32_t depth, int channels, const char *format, int tiling,
                  const char *content);
/* Baked voxels have the path "". */
NB_IMPORT(bytes) void nb_page_bytes(const char *path, const void *bytes, size_t size);

/* NULL if memory ran out. */
NB_EXPORT(allocate) void *nb_web_allocate(size_t bytes);
NB_EXPORT(release) void nb_web_release(void *memory);

/* Tells the preset's messages, and its info if it is valid. `setting` is one "KEY=VALUE", or NULL. */
NB_EXPORT(open) nb_preset *nb_web_open(const char *path, const char *text, const char *setting);
NB_EXPORT(close) void nb_web_close(nb_preset *preset);

/* Tells the info and the bytes of one field, or of the whole preset for NULL. A `count` of 0 is all slices. */
NB_EXPORT(bake) bool nb_web_bake(const nb_preset *preset, const char *field, uint32_t first, uint32_t count);
/* Whether one slice of the last bake's preset would be quick at any size, and makes the next bake such a draft if so.
 */
NB_EXPORT(startDraft) bool nb_web_start_draft(void);

/* Tells the bytes of the preset's resolved tree, as preset/tree.h describes it, if its text can be read at all. */
NB_EXPORT(describe) void nb_web_describe(const char *path, const char *text);
/* Tells what is wrong with each output. */
NB_EXPORT(checkOutputs) void nb_web_check_outputs(const nb_preset *preset);

/* Tells the bytes of each file that the preset's first output makes. */
NB_EXPORT(write) bool nb_web_write(const nb_preset *preset);
/* Whether the container of `path` has the output option with this key. */
NB_EXPORT(hasOption) bool nb_web_has_option(const char *path, const char *key);

/* For this module's own files: a def that reports to the page and reads volumes from it, and an error without a place.
 */
nb_bake_def nb_web_bake_def(void);
void nb_web_tell(const nb_message *message);
bool nb_web_fail(const char *detail);

#endif
