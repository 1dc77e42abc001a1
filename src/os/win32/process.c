#define _CRT_RAND_S
#include "os/process.h"

#include "base/memory.h"
#include "base/text.h"
#include "os/file.h"
#include "os/paths.h"
#include "os/signals.h"
#include "os/system.h"
#include "os/win32/console.h"
#include "os/win32/convert.h"

#include <stdlib.h>
#include <string.h>

/* The C runtime has this for wmain(), and no header for it. CommandLineToArgvW() would load the shell and the window
 * system, which takes longer than a small bake. */
int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***environment, int expands_wildcards, int *new_mode);

/* main()'s own arguments are in a code page that holds few of the world's letters. */
char **nb_process_start(int count, char **arguments) {
    nb_console_start();
    nb_signals_catch(NULL);
    /* A drive without a disk is an error, not a dialogue box on a build machine. */
    SetErrorMode(SEM_FAILCRITICALERRORS);
    wchar_t **wide = NULL, **environment;
    __wgetmainargs(&count, &wide, &environment, 0, &(int){0});
    arguments = wide ? calloc((size_t)count + 1, sizeof *arguments) : NULL;
    bool ok = arguments != NULL;
    for (int i = 1; ok && i < count; i++)
        ok = (arguments[i - 1] = nb_narrow(wide[i])) != NULL;
    if (!ok)
        free(arguments);
    return ok ? arguments : NULL;
}

/* "C:name" lies in that drive's current folder, which the rest of the program has no word for. */
static char *convert_path(const char *argument) {
    bool is_drive_relative = nb_path_drive_length(argument) > 0 && argument[2] != '/' && argument[2] != '\\';
    wchar_t *wide = is_drive_relative ? nb_wide_path(argument) : nb_wide(argument);
    char *path = wide ? nb_narrow_path(wide) : NULL;
    free(wide);
    return path;
}

const char *nb_path_argument(const char *argument) {
    return convert_path(argument);
}

/* With * and ?. FindFirstFileW() would not do: it also matches short names, so that *.ktx finds a.ktx2. */
static bool matches(const wchar_t *pattern, const wchar_t *name) {
    const wchar_t *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name += *pattern++ == '?' && IS_HIGH_SURROGATE(*name) && name[1] ? 2 : 1;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return pattern[wcsspn(pattern, L"*")] == 0;
}

/* Adds the files that match, in the order of their names. Wildcards count from byte `start` on. */
static bool add_matches(const char *path, size_t start, nb_strings *paths, nb_error *error) {
    size_t wildcard = start + strcspn(path + start, "*?"), part = wildcard;
    if (!path[wildcard])
        return nb_path_kind_of(path) == NB_PATH_MISSING || nb_strings_add(paths, path, error);
    while (part > 0 && path[part - 1] != '/')
        part--;
    const char *rest = path + part + strcspn(path + part, "/");
    char *folder = nb_format_string(error, "%.*s", (int)part, path);
    char *pattern = nb_format_string(error, "%.*s", (int)(rest - path - (ptrdiff_t)part), path + part);
    wchar_t *wide_pattern = folder && pattern ? nb_wide(pattern) : NULL;
    nb_strings names = {0};
    bool ok = wide_pattern || nb_fail_system(error, path, "expand");
    ok = ok && (nb_path_kind_of(folder) != NB_PATH_FOLDER || nb_folder_list(folder, &names, error));
    for (size_t i = 0; ok && i < names.count; i++) {
        wchar_t *name = nb_wide(names.items[i]);
        ok = name || nb_fail_system(error, path, "expand");
        if (ok && matches(nb_fold_case(wide_pattern), nb_fold_case(name))) {
            char *found = nb_format_string(error, "%s%s%s", folder, names.items[i], rest);
            ok = found && add_matches(found, part + strlen(names.items[i]), paths, error);
            free(found);
        }
        free(name);
    }
    nb_strings_free(&names);
    free(wide_pattern);
    free(pattern);
    free(folder);
    return ok;
}

/* As in a shell, a pattern that matches nothing stays as it is, and the command then says that there is no such file.
 */
bool nb_expand_path_argument(const char *argument, nb_strings *paths, nb_error *error) {
    char *path = convert_path(argument);
    if (!path)
        return nb_fail_system(error, argument, "follow the path");
    size_t count = paths->count, start = strncmp(path, "//?/", 4) == 0 ? 4 : 0;
    bool ok = (!strpbrk(path + start, "*?") || add_matches(path, start, paths, error)) &&
              (paths->count > count || nb_strings_add(paths, path, error));
    free(path);
    return ok;
}

/* Windows has no glob() to ask. Each set such as [a-z] becomes a ?, which matches at least as much. */
bool nb_pattern_may_match(const char *pattern) {
    nb_error error;
    char *wider = nb_copy_string(pattern, &error);
    for (char *set = wider; set && (set = strchr(set, '[')) != NULL; set++) {
        const char *first = set + 1 + (set[1] == '!' || set[1] == '^');
        const char *end = *first && *first != '/' ? strpbrk(first + 1, "]/") : NULL;
        if (end && *end == ']') {
            *set = '?';
            memmove(set + 1, end + 1, strlen(end + 1) + 1);
        }
    }
    nb_strings found = {0};
    bool may_match = !wider || (strchr(wider, '?') && (!add_matches(wider, 0, &found, &error) || found.count > 0));
    nb_strings_free(&found);
    free(wider);
    return may_match;
}

double nb_seconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

/* rand_s() asks the system's generator for secrets. */
bool nb_random_bytes(uint8_t *bytes, size_t count, nb_error *error) {
    for (size_t i = 0; i < count; i++) {
        unsigned number;
        if (rand_s(&number) != 0)
            return nb_fail(error, NB_SYSTEM, "Windows gave no random numbers");
        bytes[i] = (uint8_t)number;
    }
    return true;
}

bool nb_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(nb_as_handle(nb_handle_of(stream)), &mode) && mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}
