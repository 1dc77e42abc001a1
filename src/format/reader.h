/* Reading a volume file in any container, known by its content. Every error message starts with the path. */
#ifndef NB_FORMAT_READER_H
#define NB_FORMAT_READER_H

#include "base/file.h"
#include "volume/stream.h"

typedef struct {
    nb_volume_info info; /* info.channels equals info.format.channels */
    int levels;
    bool srgb;
    const char *container;        /* such as "ktx2" */
    const char *description_path; /* a second file that was read, such as a raw file's JSON; else NULL */
    uint64_t memory;              /* the most bytes that the reader itself will hold */
} nb_reader_info;

typedef struct nb_reader nb_reader;

/* True if this file is for nb_reader_open(), to read or to refuse by name. False leaves it to the preset reader. */
bool nb_is_volume_file(const char *path, const nb_input_hint *hint);

/* Reads and checks the header against the file's size, and allocates little. `hint` may be NULL; a file that describes
 * itself ignores it. */
nb_reader *nb_reader_open(const char *path, const nb_input_hint *hint, nb_error *error);
/* The same for an open file, which it takes over, also when it fails. */
nb_reader *nb_reader_open_file(nb_file *file, const nb_input_hint *hint, nb_error *error);
void nb_reader_close(nb_reader *reader);

const nb_reader_info *nb_reader_describe(const nb_reader *reader);

/* Gives stored voxels in info.format, tightly packed, in RGBA order. Calls for one level go up in z from 0, without
 * gaps. Levels may take turns. */
bool nb_reader_read(nb_reader *reader, int level, uint32_t z, uint32_t depth, void *voxels, nb_error *error);

/* Level 0, whole. With `finite`, a NaN or an infinity is NB_INVALID. */
bool nb_reader_load(nb_reader *reader, bool finite, nb_stored_volume *volume, nb_error *error);

/* Level 0 as floats, with `finite` as above. `reader` must outlive it. */
nb_source *nb_reader_source_open(nb_reader *reader, bool finite, nb_pool *pool, nb_error *error);

#endif
