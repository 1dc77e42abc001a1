#include "base/io.h"

#include "base/checked.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool nb_bytes_read(nb_byte_reader *reader, uint64_t offset, void *bytes, size_t count, nb_error *error) {
    if (nb_add(offset, count) > reader->size)
        return nb_fail(error, NB_INVALID, "%s: the file is cut short: it has %" PRIu64 " bytes and needs %" PRIu64,
                       reader->path, reader->size, nb_add(offset, count));
    return count == 0 || reader->read(reader, offset, bytes, count, error);
}

void nb_bytes_close(nb_byte_reader *reader) {
    if (reader && reader->close)
        reader->close(reader);
}

static char *read_whole(nb_byte_reader *file, uint64_t limit, nb_error *error) {
    if (file->size > limit) {
        bool in_mib = limit >= NB_MIB && limit % NB_MIB == 0;
        nb_error_set(error, NB_INVALID, "%s: the file has %" PRIu64 " bytes, over the limit of %" PRIu64 " %s",
                     file->path, file->size, in_mib ? limit / NB_MIB : limit, in_mib ? "MiB" : "bytes");
        return NULL;
    }
    char *bytes = nb_allocate(nb_add(file->size, 1), 1, error);
    if (!bytes)
        nb_error_prefix(error, file->path);
    else if (nb_bytes_read(file, 0, bytes, (size_t)file->size, error))
        return bytes;
    free(bytes);
    return NULL;
}

char *nb_file_load(const nb_file_system *files, const char *path, uint64_t limit, size_t *size, nb_error *error) {
    nb_byte_reader *file = files->open(files, path, error);
    char *bytes = file ? read_whole(file, limit, error) : NULL;
    if (bytes && size)
        *size = (size_t)file->size;
    nb_bytes_close(file);
    return bytes;
}

char *nb_file_load_text(const nb_file_system *files, const char *path, uint64_t limit, size_t *size, nb_error *error) {
    char *bytes = nb_file_load(files, path, limit, size, error);
    if (!bytes || !files->utf8_from_utf16 || (strncmp(bytes, "\xff\xfe", 2) != 0 && strncmp(bytes, "\xfe\xff", 2) != 0))
        return bytes;
    char *text = files->utf8_from_utf16(bytes, size, error);
    free(bytes);
    return text;
}

bool nb_file_save(nb_destination *destination, const char *path, const void *bytes, size_t count, nb_error *error) {
    nb_byte_writer *file = destination->create(destination, path, false, error);
    return file && nb_bytes_append(file, bytes, count, error) && file->end(file, error);
}

static bool read_memory(nb_byte_reader *reader, uint64_t offset, void *bytes, size_t count, nb_error *error) {
    (void)error;
    memcpy(bytes, ((nb_memory_file *)reader)->bytes + offset, count);
    return true;
}

static bool write_memory(nb_byte_writer *writer, uint64_t offset, const void *bytes, size_t count, nb_error *error) {
    nb_memory_file *file = (nb_memory_file *)writer;
    if (count == 0)
        return true;
    if (offset + count > file->capacity) {
        uint64_t capacity = NB_MAX(offset + count, (uint64_t)file->capacity * 3 / 2);
        uint8_t *larger = nb_allocate(capacity, 1, error);
        if (!larger)
            return false;
        if (file->bytes)
            memcpy(larger, file->bytes, file->capacity);
        free(file->bytes);
        file->bytes = larger;
        file->capacity = (size_t)capacity;
    }
    memcpy(file->bytes + offset, bytes, count);
    writer->written.size = NB_MAX(writer->written.size, offset + count);
    return true;
}

static bool end_memory(nb_byte_writer *writer, nb_error *error) {
    (void)writer, (void)error;
    return true;
}

static nb_byte_writer *create_in_memory(nb_destination *destination, const char *path, bool is_spool, nb_error *error) {
    nb_memory_files *memory = (nb_memory_files *)destination;
    nb_memory_file *file = nb_allocate(1, sizeof *file + strlen(path) + 1, error);
    if (!file)
        return NULL;
    nb_byte_reader written = {.path = memcpy(file + 1, path, strlen(path) + 1), .read = read_memory};
    *file = (nb_memory_file){{written, write_memory, end_memory}, .is_spool = is_spool, .next = memory->newest};
    memory->newest = file;
    return &file->writer;
}

static nb_byte_reader *open_in_memory(const nb_file_system *files, const char *path, nb_error *error) {
    const nb_memory_files *memory = (const void *)((const char *)files - offsetof(nb_memory_files, files));
    for (nb_memory_file *file = memory->newest; file; file = file->next)
        if (!file->is_spool && strcmp(file->writer.written.path, path) == 0)
            return &file->writer.written;
    nb_error_set(error, NB_SYSTEM, "%s: cannot read: there is no such file", path);
    return NULL;
}

static nb_path_kind kind_in_memory(const nb_file_system *files, const char *path) {
    nb_error missing;
    return open_in_memory(files, path, &missing) ? NB_PATH_FILE : NB_PATH_MISSING;
}

void nb_memory_files_init(nb_memory_files *memory) {
    *memory = (nb_memory_files){{create_in_memory, &memory->files}, {kind_in_memory, open_in_memory, NULL}, NULL};
}

void nb_memory_files_free(nb_memory_files *memory) {
    for (nb_memory_file *file; (file = memory->newest); free(file)) {
        memory->newest = file->next;
        free(file->bytes);
    }
}
