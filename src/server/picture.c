#include "server/picture.h"

#include "base/path.h"
#include "base/text.h"
#include "format/reader.h"

#include <stdlib.h>

enum { MOST_NAMESAKES = 1000 };

static bool check_picture(const char *name, nb_span content, nb_error *error) {
    if (name[0] == '.' || strpbrk(name, "/\\:"))
        return nb_fail(error, NB_USAGE, "%s: this is not the plain name of a file", name);
    if (!nb_is_picture_path(name) && nb_output_options_of(name) == 0)
        return nb_fail(error, NB_USAGE, "%s: this is not a preset, a picture or a volume", name);
    nb_memory_files memory;
    nb_memory_files_init(&memory);
    nb_reader *reader = nb_file_save(&memory.destination, name, content.bytes, content.size, error)
                            ? nb_reader_open(&memory.files, name, NULL, error)
                            : NULL;
    bool is_readable = reader != NULL;
    nb_reader_close(reader);
    nb_memory_files_free(&memory);
    return is_readable;
}

char *nb_keep_picture(const nb_folder *folder, const char *name, nb_span content, nb_error *error) {
    if (!check_picture(name, content, error))
        return NULL;
    const char *extension = nb_path_extension(name);
    for (int count = 1;; count++) {
        char *own = count == 1 ? nb_format_string(error, "%s", name)
                               : nb_format_string(error, "%.*s-%d%s", (int)(extension - name), name, count, extension);
        char *path = own ? nb_path_beside(folder->prefix, own, error) : NULL;
        bool kept = path && nb_folder_may_read(folder, path, error) && nb_save(path, content, NULL, error);
        free(path);
        if (kept)
            return own;
        free(own);
        if (error->status != NB_DIFFERENT || count == MOST_NAMESAKES)
            return NULL;
    }
}
