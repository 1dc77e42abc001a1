#include "job/preset_file.h"

#include "base/checked.h"
#include "base/memory.h"
#include "base/path.h"
#include "format/output.h"
#include "os/file.h"
#include "os/paths.h"

#include <stdlib.h>
#include <string.h>

char *nb_preset_file_identity(const char *path, nb_error *error) {
    char *folder = nb_path_beside(path, ".", error), *canonical = folder ? nb_path_canonical(folder, error) : NULL;
    char *identity = canonical ? nb_path_join(canonical, nb_path_name(path), error) : NULL;
    free(folder);
    free(canonical);
    return identity;
}

typedef struct {
    const nb_file_system *files;
    const char *path; /* of the preset itself */
    char *answer;     /* the last one */
} reader;

static char *answer(reader *self, char *string) {
    free(self->answer);
    return self->answer = string;
}

static const char *identify(void *context, const char *path, nb_error *error) {
    const reader *self = context;
    if (strcmp(path, self->path) != 0 && *nb_path_extension(path) && nb_output_options_of(path) != 0) {
        nb_error_set(error, NB_INVALID, "\"preset\" includes JSON, not a baked volume; \"file\" reads one");
        return NULL;
    }
    /* The disk is not asked about a path that `files` does not have. Reading it will say why. */
    bool is_missing = self->files->kind_of(self->files, path) == NB_PATH_MISSING;
    return answer(context, is_missing ? nb_copy_string(path, error) : nb_preset_file_identity(path, error));
}

static const char *read_text(void *context, const char *path, nb_error *error) {
    size_t size = 0;
    char *text = answer(context, nb_file_load_text(((const reader *)context)->files, path, NB_MIB, &size, error));
    if (!text && error->status == NB_INVALID && size == 0)
        nb_error_set(error, NB_INVALID, "%s: the file is over the limit of 1 MiB for a preset", path);
    if (!text || strlen(text) == size)
        return text;
    nb_error_set(error, NB_INVALID,
                 "this is not a preset: it holds zero bytes, as binary files, UTF-32 and UTF-16 without a byte order "
                 "mark do; save it as UTF-8");
    return NULL;
}

char *nb_preset_file_text(const nb_file_system *files, const char *path, nb_error *error) {
    reader file = {files, path, NULL};
    if (!read_text(&file, path, error))
        answer(&file, NULL);
    return file.answer;
}

static bool check_output(const nb_output *output, const nb_volume_spec *info, nb_diagnostics *diagnostics) {
    return nb_output_check(output, info, &nb_disk, diagnostics);
}

nb_preset *nb_preset_file_open(const nb_file_system *files, const char *path, const nb_preset_options *options,
                               nb_diagnostics *diagnostics) {
    reader file = {files, path, NULL};
    nb_preset_source source = {
        path, NULL, options ? *options : (nb_preset_options){0}, {read_text, identify, check_output, &file}, NULL};
    nb_preset *preset = nb_preset_from_source(&source, (nb_allocator){0});
    free(file.answer);
    if (!preset) {
        nb_report(diagnostics, (nb_place){.file = path}, NB_SYSTEM, "out of memory");
        return NULL;
    }
    nb_diagnostics_copy(nb_preset_diagnostics(preset), diagnostics);
    return preset;
}
