#include "os/desktop.h"

#include "os/win32/convert.h"

#include <stdlib.h>

typedef HINSTANCE(WINAPI *shell_execute)(HWND window, const wchar_t *verb, const wchar_t *file,
                                         const wchar_t *arguments, const wchar_t *folder, int shown);

/* ShellExecuteW() gives an error code up to this, and else a larger number. */
enum { LAST_SHELL_ERROR = 32 };

/* Linking with the shell would load it for every command, which takes longer than a small bake. */
bool nb_open_in_browser(const char *address, nb_error *error) {
    HMODULE shell = LoadLibraryExW(L"shell32.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    shell_execute execute = shell ? (shell_execute)(void (*)(void))GetProcAddress(shell, "ShellExecuteW") : NULL;
    wchar_t *wide = nb_wide(address);
    bool opened =
        execute && wide && (INT_PTR)execute(NULL, L"open", wide, NULL, NULL, SW_SHOWNORMAL) > LAST_SHELL_ERROR;
    free(wide);
    return opened || nb_fail(error, NB_SYSTEM, "Windows did not start a browser");
}

/* A shell shares its console, and a build tool that makes a new one redirects the output. */
bool nb_started_from_desktop(void) {
    DWORD process, mode;
    return GetConsoleProcessList(&process, 1) == 1 && GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode);
}
