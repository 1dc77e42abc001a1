#include "os/system.h"

#include "base/checked.h"
#include "base/path.h"
#include "base/text.h"
#include "os/win32/convert.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

/* An editor that saves, a virus scanner and an indexer let go of a file within moments. */
enum { RETRY_MILLISECONDS = 2000, RETRY_PAUSE_MILLISECONDS = 20, MOST_BYTES_AT_ONCE = 16 << 20 };

/* Windows gives pipes and devices no identity. These stand in for a volume's serial number, which has 32 bits. */
static const uint64_t DEVICE_NULL = 1ull << 32, DEVICE_BY_HANDLE = 2ull << 32, DEVICE_BY_NAME = 3ull << 32;

/* Sleeps and returns true while the last failure may yet pass. `deadline` starts as 0. */
static bool should_retry(ULONGLONG *deadline, bool is_passing) {
    *deadline = *deadline ? *deadline : GetTickCount64() + RETRY_MILLISECONDS;
    if (!is_passing || GetTickCount64() >= *deadline)
        return false;
    Sleep(RETRY_PAUSE_MILLISECONDS);
    return true;
}

static HANDLE open_patiently(const char *path, DWORD access) {
    ULONGLONG deadline = 0;
    HANDLE handle;
    do
        handle = nb_open(path, access, OPEN_EXISTING, 0);
    while (handle == INVALID_HANDLE_VALUE && should_retry(&deadline, errno == EBUSY));
    return handle;
}

/* From hundreds of nanoseconds since 1601 to nanoseconds since 1970. */
static int64_t nanoseconds(uint64_t ticks) {
    return (int64_t)((ticks - 116444736000000000) * 100);
}

static uint64_t join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

bool nb_status_of_handle(nb_handle handle, nb_file_status *status) {
    DWORD type = GetFileType(nb_as_handle(handle));
    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR) {
        *status = (nb_file_status){NB_PATH_OTHER, type == FILE_TYPE_PIPE ? "pipe" : "device", DEVICE_BY_HANDLE,
                                   .number = (uint64_t)handle};
        return true;
    }
    BY_HANDLE_FILE_INFORMATION file = {0};
    FILE_BASIC_INFO times = {0};
    if (!nb_check(GetFileInformationByHandle(nb_as_handle(handle), &file) &&
                  GetFileInformationByHandleEx(nb_as_handle(handle), FileBasicInfo, &times, sizeof times)))
        return false;
    /* On ReFS only these 128 bits are unique. FAT has none. */
    FILE_ID_INFO id;
    uint64_t number[2] = {join(file.nFileIndexHigh, file.nFileIndexLow), 0};
    if (GetFileInformationByHandleEx(nb_as_handle(handle), FileIdInfo, &id, sizeof id))
        memcpy(number, &id.FileId, sizeof number);
    *status = (nb_file_status){
        .kind = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? NB_PATH_FOLDER : NB_PATH_FILE,
        .noun = "folder",
        .device = file.dwVolumeSerialNumber,
        .number = number[0],
        .number_high = number[1],
        .size = join(file.nFileSizeHigh, file.nFileSizeLow),
        .modified = nanoseconds((uint64_t)times.LastWriteTime.QuadPart),
        /* FAT has no time of change. */
        .changed = nanoseconds((uint64_t)NB_MAX(times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart)),
    };
    return true;
}

/* A device is not opened, since that can set it off, and would use up the connection that a pipe waits for. */
static bool is_device(const wchar_t *path, nb_file_status *status) {
    static const wchar_t prefix[] = L"\\\\.\\";
    const wchar_t *name = path + wcslen(prefix);
    if (wcsncmp(path, prefix, wcslen(prefix)) != 0 || (name[0] && name[1] == ':' && name[2] == '\\'))
        return false;
    *status = (nb_file_status){NB_PATH_OTHER, _wcsnicmp(name, L"pipe\\", 5) == 0 ? "pipe" : "device",
                               .device = _wcsicmp(name, L"NUL") == 0 ? DEVICE_NULL : DEVICE_BY_NAME};
    return true;
}

bool nb_status_of_path(const char *path, nb_file_status *status) {
    if (strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stderr") == 0)
        return nb_status_of_handle(nb_handle_of(strcmp(path, "/dev/stdout") == 0 ? stdout : stderr), status);
    wchar_t *wide = nb_wide_path(path);
    bool found = wide && is_device(wide, status);
    free(wide);
    if (found)
        return true;
    HANDLE handle = nb_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    found = nb_status_of_handle((nb_handle)handle, status);
    CloseHandle(handle);
    return found;
}

int64_t nb_file_clock(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds(join(now.dwHighDateTime, now.dwLowDateTime));
}

void nb_sleep(int milliseconds) {
    Sleep((DWORD)milliseconds);
}

nb_handle nb_open_to_read(const char *path) {
    return (nb_handle)open_patiently(path, GENERIC_READ);
}

nb_handle nb_open_stream(const char *path) {
    return (nb_handle)nb_open(path, GENERIC_WRITE, OPEN_EXISTING, 0);
}

nb_handle nb_handle_of(FILE *stream) {
    return (nb_handle)GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

bool nb_close(nb_handle handle) {
    return nb_check(CloseHandle(nb_as_handle(handle)));
}

static OVERLAPPED place_at(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

int64_t nb_read_at(nb_handle handle, uint64_t offset, void *bytes, size_t count) {
    size_t done = 0;
    for (DWORD got = 1; got != 0 && done < count; done += got) {
        OVERLAPPED place = place_at(offset + done);
        DWORD wanted = (DWORD)NB_MIN(count - done, MOST_BYTES_AT_ONCE);
        got = 0;
        if (!nb_check(ReadFile(nb_as_handle(handle), (char *)bytes + done, wanted, &got, &place) ||
                      GetLastError() == ERROR_HANDLE_EOF))
            return -1;
    }
    return (int64_t)done;
}

bool nb_write_at(nb_handle handle, int64_t offset, const void *bytes, size_t count) {
    DWORD written = 0;
    for (size_t done = 0; done < count; done += written) {
        OVERLAPPED place = place_at((uint64_t)offset + done);
        DWORD wanted = (DWORD)NB_MIN(count - done, MOST_BYTES_AT_ONCE);
        if (!nb_check(WriteFile(nb_as_handle(handle), (const char *)bytes + done, wanted, &written,
                                offset < 0 ? NULL : &place)))
            return false;
    }
    return true;
}

bool nb_sync_file(nb_handle handle) {
    return nb_check(FlushFileBuffers(nb_as_handle(handle)));
}

/* Flushing a file also writes the file system's log, which holds the rename. */
void nb_sync_name(const char *folder, const char *path) {
    (void)folder;
    HANDLE handle = nb_open(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    if (handle != INVALID_HANDLE_VALUE) {
        FlushFileBuffers(handle);
        CloseHandle(handle);
    }
}

/* A new file inherits its folder's permissions, as the old one most likely did. */
void nb_copy_permissions(const char *from, nb_handle to) {
    (void)from, (void)to;
}

/* Calls a function of Windows that takes a path alone. */
static bool call_on(BOOL(WINAPI *function)(const wchar_t *path), const char *path) {
    wchar_t *wide = nb_wide_path(path);
    bool ok = wide && nb_check(function(wide));
    free(wide);
    return ok;
}

/* Version control marks a file so until it is checked out. */
static BOOL WINAPI is_read_only(const wchar_t *path) {
    DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY;
}

bool nb_is_read_only(const char *path) {
    return call_on(is_read_only, path);
}

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* With POSIX semantics, a file can be replaced while those who have it open allow its deletion, as a virus scanner
 * does. Without them, no file that is open can be. */
static BOOL WINAPI is_unused(const wchar_t *path) {
    enum { SUPPORTS_POSIX_UNLINK_RENAME = 0x400 };
    DWORD features = 0;
    HANDLE handle = CreateFileW(path, DELETE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return FALSE;
    GetVolumeInformationByHandleW(handle, NULL, 0, NULL, NULL, &features, NULL, 0);
    CloseHandle(handle);
    if (features & SUPPORTS_POSIX_UNLINK_RENAME)
        return TRUE;
    handle = CreateFileW(path, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    return handle != INVALID_HANDLE_VALUE && CloseHandle(handle);
}

/* It fails before Windows 10 1607, and on FAT and most shares. */
static bool rename_as_posix(const wchar_t *from, const wchar_t *to) {
    enum { RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    const DWORD flags = REPLACE_IF_EXISTS | POSIX_SEMANTICS, length = (DWORD)(wcslen(to) * sizeof *to);
    FILE_RENAME_INFO *info = calloc(1, sizeof *info + length);
    HANDLE handle = info ? CreateFileW(from, DELETE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL) : INVALID_HANDLE_VALUE;
    bool renamed = false;
    if (handle != INVALID_HANDLE_VALUE) {
        memcpy(info, &flags, sizeof flags); /* they take the place of its first member */
        info->FileNameLength = length;
        memcpy((char *)info + offsetof(FILE_RENAME_INFO, FileName), to, length + sizeof *to);
        renamed = SetFileInformationByHandle(handle, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX, info,
                                             (DWORD)sizeof *info + length);
        CloseHandle(handle);
    }
    free(info);
    return renamed;
}

bool nb_await_replaceable(const char *path) {
    if (nb_is_read_only(path)) {
        errno = EROFS;
        return false;
    }
    for (ULONGLONG deadline = 0; !call_on(is_unused, path) && errno == EBUSY;)
        if (!should_retry(&deadline, true))
            return false;
    return true;
}

/* Windows says "access denied" where the target is open. */
bool nb_replace_file(const char *from, const char *to) {
    wchar_t *wide_from = nb_wide_path(from), *wide_to = wide_from ? nb_wide_path(to) : NULL;
    ULONGLONG deadline = 0;
    bool replaced;
    do
        replaced = wide_to && (rename_as_posix(wide_from, wide_to) ||
                               nb_check(MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING)));
    while (!replaced && should_retry(&deadline, errno == EBUSY || errno == EACCES));
    free(wide_from);
    free(wide_to);
    return replaced;
}

void nb_remove_file(const char *path) {
    for (ULONGLONG deadline = 0; !call_on(DeleteFileW, path) && should_retry(&deadline, errno == EBUSY);)
        continue;
}

static BOOL WINAPI create_directory(const wchar_t *path) {
    return CreateDirectoryW(path, NULL);
}

bool nb_make_folder(const char *path) {
    return call_on(create_directory, path);
}

void nb_remove_folder(const char *path) {
    call_on(RemoveDirectoryW, path);
}

bool nb_read_folder(const char *folder, const char *prefix, nb_strings *names) {
    nb_error error;
    char *name = nb_format_string(&error, "%s*", prefix), *pattern = name ? nb_path_join(folder, name, &error) : NULL;
    free(name);
    wchar_t *wide = pattern ? nb_wide_path(pattern) : NULL;
    free(pattern);
    if (!wide)
        return false;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    bool more = search != INVALID_HANDLE_VALUE, ok = nb_check(more || GetLastError() == ERROR_FILE_NOT_FOUND);
    while (ok && more) {
        /* The search also matches short names, and any letter case. */
        name = nb_narrow(entry.cFileName);
        ok = name && (strncmp(name, prefix, strlen(prefix)) != 0 || nb_strings_add(names, name, &error));
        free(name);
        more = FindNextFileW(search, &entry);
        ok = ok && nb_check(more || GetLastError() == ERROR_NO_MORE_FILES);
    }
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    free(wide);
    return ok;
}

char *nb_temporary_folder(nb_error *error) {
    wchar_t wide[MAX_PATH + 2] = L".";
    GetTempPathW(NB_COUNT(wide), wide);
    char *folder = nb_narrow_path(wide);
    if (!folder)
        nb_error_set(error, NB_SYSTEM, "out of memory");
    return folder;
}

const char *nb_reason_text(int reason, char *buffer, size_t size) {
    if (reason < NB_WINDOWS_ERRORS) {
        snprintf(buffer, size, "%s",
                 reason == EBUSY   ? "another program has it open"
                 : reason == EROFS ? "it is read-only"
                                   : strerror(reason));
        return buffer;
    }
    DWORD code = (DWORD)(reason - NB_WINDOWS_ERRORS);
    wchar_t wide[256] = {0};
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, NULL,
                   code, 0, wide, NB_COUNT(wide), NULL);
    char *text = nb_narrow(wide);
    snprintf(buffer, size, "%s(Windows error %lu)", text ? text : "", code);
    free(text);
    return buffer;
}
