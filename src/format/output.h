/* What an output's path and options mean for its container. */
#ifndef NB_FORMAT_OUTPUT_H
#define NB_FORMAT_OUTPUT_H

#include "base/io.h"
#include "volume/options.h"

struct nb_decoder;

/* The nb_option bits that the container of this path has, by its extension. 0 if there is no such container. */
unsigned nb_output_options_of(const char *path);

/* Gives `output` each option of `flags` that its container has. Returns the options that it took. */
unsigned nb_output_override(nb_output *output, const nb_output_options *flags);

/* The same for `convert`, whose output starts with the original's kind of texture, mips and block format, as far as
 * its container can hold them. `info` is the volume that it gets, which may have another size. */
unsigned nb_output_inherit(nb_output *output, const nb_output_options *flags, const struct nb_decoder *original,
                           const nb_volume_spec *info);

/* Reports all that keeps this volume from being written so (an unknown extension, an option that the container lacks,
 * too few channels, columns that do not divide the depth) as NB_INVALID, and warns of what engines will not like.
 * `files` is only asked whether a path without an extension is a device or a pipe, which takes KTX2. The functions
 * below and those of writer.h take only outputs that have passed. */
bool nb_output_check(const nb_output *output, const nb_volume_spec *info, const nb_file_system *files,
                     nb_diagnostics *diagnostics);

/* Calls `visit` with the path of each file that the output makes: slices, descriptions and sidecars too. */
typedef bool nb_path_visitor(void *context, const char *path, nb_error *error);
bool nb_output_each_path(const nb_output *output, const nb_volume_spec *info, nb_path_visitor *visit, void *context,
                         nb_error *error);

/* Whether the output needs to know which axes tile. */
bool nb_output_records_tiling(const nb_output *output, const nb_volume_spec *info);

/* The format that the file will store. */
nb_voxel_format nb_output_format(const nb_output *output, const nb_volume_spec *info);

#endif
