#define _POSIX_C_SOURCE 200809L
#include "os/system.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static bool convert_status(const struct stat *from, nb_file_status *status) {
    mode_t mode = from->st_mode;
    *status = (nb_file_status){
        .kind = S_ISREG(mode)   ? NB_PATH_FILE
                : S_ISDIR(mode) ? NB_PATH_FOLDER
                                : NB_PATH_OTHER,
        .noun = S_ISDIR(mode)    ? "folder"
                : S_ISFIFO(mode) ? "pipe"
                : S_ISSOCK(mode) ? "socket"
                                 : "device",
        .device = (uint64_t)from->st_dev,
        .number = from->st_ino,
        .size = (uint64_t)from->st_size,
#ifdef __APPLE__
        .modified = nanoseconds((struct timespec){from->st_mtime, from->st_mtimensec}),
        .changed = nanoseconds((struct timespec){from->st_ctime, from->st_ctimensec}),
#else
        .modified = nanoseconds(from->st_mtim),
        .changed = nanoseconds(from->st_ctim),
#endif
    };
    return true;
}

bool nb_status_of_path(const char *path, nb_file_status *status) {
    struct stat found;
    return stat(path, &found) == 0 && convert_status(&found, status);
}

bool nb_status_of_handle(nb_handle handle, nb_file_status *status) {
    struct stat found;
    return fstat((int)handle, &found) == 0 && convert_status(&found, status);
}

int64_t nb_file_clock(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

void nb_sleep(int milliseconds) {
    poll(NULL, 0, milliseconds);
}

nb_handle nb_open_to_read(const char *path) {
    return open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

nb_handle nb_open_stream(const char *path) {
    return open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
}

nb_handle nb_handle_of(FILE *stream) {
    return fileno(stream);
}

bool nb_close(nb_handle handle) {
    return close((int)handle) == 0;
}

int64_t nb_read_at(nb_handle handle, uint64_t offset, void *bytes, size_t count) {
    size_t done = 0;
    for (ssize_t got = 1; got != 0 && done<count; done += got> 0 ? (size_t)got : 0) {
        got = pread((int)handle, (char *)bytes + done, count - done, (off_t)(offset + done));
        if (got < 0 && errno != EINTR)
            return -1;
    }
    return (int64_t)done;
}

bool nb_write_at(nb_handle handle, int64_t offset, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const char *rest = (const char *)bytes + done;
        ssize_t written = offset < 0 ? write((int)handle, rest, count - done)
                                     : pwrite((int)handle, rest, count - done, offset + (off_t)done);
        if (written < 0 && errno == EAGAIN) /* a pipe that our parent has made non-blocking */
            poll(&(struct pollfd){.fd = (int)handle, .events = POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool nb_sync_file(nb_handle handle) {
    return fsync((int)handle) == 0;
}

void nb_sync_name(const char *folder, const char *path) {
    (void)path;
    int handle = open(folder, O_RDONLY | O_CLOEXEC);
    if (handle >= 0) {
        fsync(handle);
        close(handle);
    }
}

bool nb_is_read_only(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && (!(file.st_mode & 0222) || access(path, W_OK) != 0);
}

/* File systems without owners or modes refuse these, and only root may give a file away. */
void nb_copy_permissions(const char *from, nb_handle to) {
    struct stat old;
    if (stat(from, &old) != 0)
        return;
    bool owner_kept = fchown((int)to, old.st_uid, old.st_gid) == 0;
    bool group_kept = owner_kept || fchown((int)to, (uid_t)-1, old.st_gid) == 0;
    (void)group_kept;
    fchmod((int)to, old.st_mode & 0777);
}

bool nb_await_replaceable(const char *path) {
    (void)path;
    return true;
}

/* Renaming over a file makes ext4 put the new one's data on disk before its name. Swapping the two would save those few
 * milliseconds, but a power cut could then leave an empty target that looks up to date. */
bool nb_replace_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

void nb_remove_file(const char *path) {
    unlink(path);
}

bool nb_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

void nb_remove_folder(const char *path) {
    rmdir(path);
}

bool nb_read_folder(const char *folder, const char *prefix, nb_strings *names) {
    DIR *stream = opendir(folder);
    if (!stream)
        return false;
    nb_error error;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(stream);
    } while (entry &&
             (strncmp(entry->d_name, prefix, strlen(prefix)) != 0 || nb_strings_add(names, entry->d_name, &error)));
    int reason = entry ? ENOMEM : errno;
    closedir(stream);
    errno = reason;
    return reason == 0;
}

char *nb_temporary_folder(nb_error *error) {
    const char *folder = getenv("TMPDIR");
    struct stat status;
    return nb_copy_string(folder && stat(folder, &status) == 0 && S_ISDIR(status.st_mode) ? folder : "/tmp", error);
}

const char *nb_reason_text(int reason, char *buffer, size_t size) {
    snprintf(buffer, size, "%s", strerror(reason));
    return buffer;
}
