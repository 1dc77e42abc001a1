/* Bytes on their way in and out, for code that does not know where they come from or go. os/ implements these tables
 * for real files, and nb_memory_files does for memory. An implementation has its table as its first member. Every
 * error message starts with the path. */
#ifndef NB_BASE_IO_H
#define NB_BASE_IO_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct nb_byte_reader nb_byte_reader;
struct nb_byte_reader {
    const char *path;
    uint64_t size;
    bool (*read)(nb_byte_reader *reader, uint64_t offset, void *bytes, size_t count, nb_error *error);
    void (*close)(nb_byte_reader *reader); /* may be NULL */
};

/* Reads exactly `count` bytes. A range past the end is NB_INVALID: the file is cut short. */
bool nb_bytes_read(nb_byte_reader *reader, uint64_t offset, void *bytes, size_t count, nb_error *error);
/* Accepts NULL. */
void nb_bytes_close(nb_byte_reader *reader);

typedef enum { NB_PATH_MISSING, NB_PATH_FILE, NB_PATH_FOLDER, NB_PATH_OTHER } nb_path_kind;

/* Where files are read from. */
typedef struct nb_file_system nb_file_system;
struct nb_file_system {
    nb_path_kind (*kind_of)(const nb_file_system *files, const char *path);
    nb_byte_reader *(*open)(const nb_file_system *files, const char *path, nb_error *error);
    char *(*utf8_from_utf16)(char *bytes, size_t *size, nb_error *error); /* as in os/text.h; may be NULL */
};

/* The whole file and a 0 after it, to release with free(). A file over `limit` bytes is NB_INVALID. */
char *nb_file_load(const nb_file_system *files, const char *path, uint64_t limit, size_t *size, nb_error *error);
/* The same as UTF-8, if it is UTF-16 with a byte order mark. */
char *nb_file_load_text(const nb_file_system *files, const char *path, uint64_t limit, size_t *size, nb_error *error);

/* A file that is being written, at any offsets. Gaps read as 0. */
typedef struct nb_byte_writer nb_byte_writer;
struct nb_byte_writer {
    nb_byte_reader written; /* what it holds so far; only a spool may be read */
    bool (*write)(nb_byte_writer *writer, uint64_t offset, const void *bytes, size_t count, nb_error *error);
    /* Says that nothing more will come, so that thousands of files need few descriptors. Calling it is optional. */
    bool (*end)(nb_byte_writer *writer, nb_error *error);
};

static inline bool nb_bytes_append(nb_byte_writer *writer, const void *bytes, size_t count, nb_error *error) {
    return writer->write(writer, writer->written.size, bytes, count, error);
}

/* Where files are written to. It owns its writers. A spool holds data for `path` that must wait its turn, and never
 * becomes a file. */
typedef struct nb_destination nb_destination;
struct nb_destination {
    nb_byte_writer *(*create)(nb_destination *destination, const char *path, bool is_spool, nb_error *error);
    const nb_file_system *existing; /* the files that were there before */
};

/* Writes a file that is all in memory. */
bool nb_file_save(nb_destination *destination, const char *path, const void *bytes, size_t count, nb_error *error);

typedef struct nb_memory_file {
    nb_byte_writer writer; /* writer.written has its path and its size */
    uint8_t *bytes;
    size_t capacity;
    bool is_spool;
    struct nb_memory_file *next;
} nb_memory_file;

/* Files in memory. What is written to `destination` can be read from `files`; of two with one path, the newer. */
typedef struct {
    nb_destination destination;
    nb_file_system files;
    nb_memory_file *newest;
} nb_memory_files;

/* `memory` must not move afterwards. */
void nb_memory_files_init(nb_memory_files *memory);
void nb_memory_files_free(nb_memory_files *memory);

#endif
