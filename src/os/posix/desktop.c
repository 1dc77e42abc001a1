#define _POSIX_C_SOURCE 200809L
#include "os/desktop.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

extern char **environ;

/* The opener may become the browser itself. So it gets none of our streams, and a process group that Ctrl+C misses. */
bool nb_open_in_browser(const char *address, nb_error *error) {
    posix_spawn_file_actions_t streams;
    posix_spawnattr_t attributes;
    if ((errno = posix_spawn_file_actions_init(&streams)) != 0)
        return nb_fail_system(error, OPENER, "start it");
    int reason = posix_spawnattr_init(&attributes);
    if (reason == 0) {
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        for (int stream = STDIN_FILENO; reason == 0 && stream <= STDERR_FILENO; stream++)
            reason = posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
        char *arguments[] = {(char *)OPENER, (char *)address, NULL};
        if (reason == 0)
            reason = posix_spawnp(&(pid_t){0}, OPENER, &streams, &attributes, arguments, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&streams);
    errno = reason;
    return reason == 0 || nb_fail_system(error, OPENER, "start it");
}

bool nb_started_from_desktop(void) {
    return false;
}
