/* usage: console COMMAND-LINE    Runs a command in a new console with code page 437. Prints the code page and the
 * change of the mode afterwards, and then what the console shows, in UTF-8. */
#include <stdio.h>
#include <windows.h>

#include <shellapi.h>

enum { ROWS = 20, MOST_COLUMNS = 512 };

/* Its standard output is `output`. */
static BOOL run(wchar_t *command, DWORD flags, HANDLE output) {
    STARTUPINFOW start = {sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output, .hStdError = output};
    PROCESS_INFORMATION child;
    return CreateProcessW(NULL, command, NULL, NULL, TRUE, flags, NULL, NULL, &start, &child) &&
           WaitForSingleObject(child.hProcess, INFINITE) == WAIT_OBJECT_0;
}

int main(int count, char **arguments) {
    (void)arguments;
    /* AllocConsole() would need a display, so this program starts itself again in a console without a window. */
    if (!GetEnvironmentVariableW(L"IN_CONSOLE", NULL, 0))
        return !SetEnvironmentVariableW(L"IN_CONSOLE", L"1") ||
               !run(GetCommandLineW(), CREATE_NO_WINDOW, GetStdHandle(STD_OUTPUT_HANDLE));
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    if (count != 2 || !SetConsoleOutputCP(437))
        return 1;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE screen = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                &inherited, OPEN_EXISTING, 0, NULL);
    CONSOLE_SCREEN_BUFFER_INFO about;
    DWORD before, after;
    if (!SetConsoleMode(screen, ENABLE_PROCESSED_OUTPUT | ENABLE_WRAP_AT_EOL_OUTPUT) ||
        !GetConsoleMode(screen, &before) || !run(wide[1], 0, screen) || !GetConsoleMode(screen, &after) ||
        !GetConsoleScreenBufferInfo(screen, &about))
        return 1;

    printf("%u %lu\n", GetConsoleOutputCP(), before ^ after);
    for (int row = 0; row < ROWS; row++) {
        wchar_t line[MOST_COLUMNS];
        char text[3 * MOST_COLUMNS];
        DWORD length = 0;
        ReadConsoleOutputCharacterW(screen, line, (DWORD)min(about.dwSize.X, MOST_COLUMNS), (COORD){0, (SHORT)row},
                                    &length);
        printf("%.*s\n", WideCharToMultiByte(CP_UTF8, 0, line, (int)length, text, sizeof text, NULL, NULL), text);
    }
    return 0;
}
