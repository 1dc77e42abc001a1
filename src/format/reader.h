/* Reading a volume file in any container, known by its content. Every error message starts with the path. */
#ifndef NB_FORMAT_READER_H
#define NB_FORMAT_READER_H

#include "format/detect.h"
#include "format/output.h"
#include "volume/stream.h"

typedef struct nb_reader nb_reader;

/* Reads and checks the header against the file's size, and allocates little. `hint` may be NULL; a file that describes
 * itself ignores it. A picture's path with {z} in it stands for one file a slice. A compressed file that claims far
 * more than its size is unpacked once here, into nothing, so that callers may allocate what the header says. */
nb_reader *nb_reader_open(const nb_file_system *files, const char *path, const nb_input_hint *hint, nb_error *error);
void nb_reader_close(nb_reader *reader);

const nb_reader_info *nb_reader_describe(const nb_reader *reader);
const nb_decoder *nb_reader_decoder(const nb_reader *reader);
const char *nb_reader_path(const nb_reader *reader);

/* Calls `visit` with the path of each file that the reader reads: the volume or each of its slices, and a description.
 */
bool nb_reader_each_path(const nb_reader *reader, nb_path_visitor *visit, void *context, nb_error *error);

/* Gives slices of level 0 in info.format, tightly packed, in RGBA order. Calls go up in z from 0 without gaps, and may
 * start again at 0. */
bool nb_reader_read(nb_reader *reader, uint32_t z, uint32_t depth, void *voxels, nb_error *error);

/* Level 0, whole. With `finite`, a NaN or an infinity is NB_INVALID. */
bool nb_reader_load(nb_reader *reader, bool finite, nb_loaded_volume *volume, nb_error *error);

/* Level 0 as floats, with `finite` as above. `reader` must outlive it. */
nb_source *nb_reader_source_open(nb_reader *reader, bool finite, const nb_host *host, nb_error *error);

#endif
