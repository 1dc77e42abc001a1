#include "os/win32/console.h"

#include "os/win32/convert.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* Global, since atexit() has no context. Each is 0 if it was not changed. */
static UINT old_code_page;
static struct {
    HANDLE handle;
    DWORD mode;
} old_modes[2];

static void flush_and_end(void) {
    fflush(NULL);
    nb_console_end();
}

void nb_console_start(void) {
    FILE *streams[] = {stdout, stderr};
    for (int i = 0; i < 2; i++) {
        _setmode(_fileno(streams[i]), _O_BINARY);
        /* Windows has no line buffering, and without a buffer printf() writes byte by byte. */
        setvbuf(streams[i], NULL, _IOFBF, 1 << 14);
        HANDLE handle = nb_as_handle(_get_osfhandle(_fileno(streams[i])));
        DWORD *mode = &old_modes[i].mode;
        if (!GetConsoleMode(handle, mode))
            continue;
        if (!(*mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) &&
            SetConsoleMode(handle, *mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
            old_modes[i].handle = handle;
        if (GetConsoleOutputCP() != CP_UTF8) {
            old_code_page = GetConsoleOutputCP();
            SetConsoleOutputCP(CP_UTF8);
        }
    }
    atexit(flush_and_end);
}

void nb_console_end(void) {
    if (old_code_page)
        SetConsoleOutputCP(old_code_page);
    for (int i = 0; i < 2; i++)
        if (old_modes[i].handle)
            SetConsoleMode(old_modes[i].handle, old_modes[i].mode);
}
