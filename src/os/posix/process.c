#define _POSIX_C_SOURCE 200809L
#include "os/process.h"

#include "os/file.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

char **nb_process_start(int count, char **arguments) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* The stand-in is read-only, so that writing to a closed stream still fails. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            break;
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    return arguments + (count > 0);
}

const char *nb_path_argument(const char *argument) {
    return argument;
}

bool nb_expand_path_argument(const char *argument, nb_strings *paths, nb_error *error) {
    return nb_strings_add(paths, argument, error);
}

bool nb_pattern_may_match(const char *pattern) {
    glob_t found = {0};
    int result = glob(pattern, GLOB_NOSORT, NULL, &found);
    globfree(&found);
    return result != GLOB_NOMATCH;
}

double nb_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool nb_random_bytes(uint8_t *bytes, size_t count, nb_error *error) {
    int source = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
    bool ok =
        (source >= 0 && read(source, bytes, count) == (ssize_t)count) || nb_fail_system(error, "/dev/urandom", "read");
    if (source >= 0)
        close(source);
    return ok;
}

bool nb_is_terminal(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}
