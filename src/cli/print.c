#include "cli/print.h"

#include "base/checked.h"
#include "os/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100, BAR_WIDTH = 30 };
static const double BAR_DELAY = 0.5, BAR_INTERVAL = 0.1;

nb_status nb_print_finish(nb_status status) {
    /* The reason for an earlier failure is gone, and one more write brings it back. */
    if (ferror(stdout))
        putchar('\n');
    int reason = fflush(stdout) != 0 ? errno : 0;
    if (!ferror(stdout))
        return status;
    return nb_print_failure(NB_SYSTEM, "cannot write to standard output%s%s", reason ? ": " : "",
                            reason ? strerror(reason) : "");
}

/* C1 controls, line and paragraph separators, and the marks that reorder text. */
static bool is_wide_control(uint32_t c) {
    return (c >= 0x80 && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static void print_escaped_up_to(FILE *stream, const char *text, const char *end) {
    while (text < end) {
        uint32_t c = 0;
        size_t length = nb_utf8_decode(text, &c);
        if (c == '\n' || c == '\r' || c == '\t')
            fputs(c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t", stream);
        else if (length == 0 || c < 0x20 || c == 0x7f)
            fprintf(stream, "\\x%02x", (unsigned char)*text);
        else if (is_wide_control(c))
            fprintf(stream, "\\u%04x", c);
        else
            fwrite(text, 1, length, stream);
        text += NB_MAX(length, 1);
    }
}

void nb_print_escaped(FILE *stream, const char *text) {
    print_escaped_up_to(stream, text, text + strlen(text));
}

void nb_print_wrapped(const char *text, size_t indent) {
    size_t column = indent;
    for (text += strspn(text, " \n"); *text; text += strspn(text, " \n")) {
        size_t length = strcspn(text, " \n");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            printf("\n%*s", (int)indent, "");
            column = indent;
        } else if (column > indent) {
            putchar(' ');
            column++;
        }
        print_escaped_up_to(stdout, text, text + length);
        text += length;
        column += length;
    }
    putchar('\n');
}

static bool uses_color(void) {
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && nb_is_terminal(stderr);
}

/* Prints the place (up to `place_end`), the label and the rest as one line. */
static void print_message(const char *place, const char *place_end, bool is_error, const char *rest) {
    fflush(stdout);
    bool color = uses_color();
    print_escaped_up_to(stderr, place, place_end);
    fprintf(stderr, ": %s%s:%s ",
            !color     ? ""
            : is_error ? "\033[1;31m"
                       : "\033[1;35m",
            is_error ? "error" : "warning", color ? "\033[0m" : "");
    nb_print_escaped(stderr, rest);
    fputc('\n', stderr);
    fflush(stderr);
}

nb_status nb_print_error(const nb_error *error) {
    static const char program[] = "noisebake";
    print_message(program, program + strlen(program), true, error->message);
    return error->status;
}

nb_status nb_print_failure(nb_status status, const char *format, ...) {
    nb_error error = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return nb_print_error(&error);
}

static bool print_diagnostic(const nb_diagnostic *diagnostic, bool strict) {
    bool is_error = nb_counts_as_error(diagnostic->warning, strict);
    const char *label = is_error ? ": error: " : ": warning: ", *file = diagnostic->place.file;
    nb_text text = {0};
    nb_diagnostic_format(diagnostic, strict, &text);
    const char *found = text.failed ? NULL : strstr(text.bytes + (file ? strlen(file) : 0), label);
    if (found)
        print_message(text.bytes, found, is_error, found + strlen(label));
    bool printed = found != NULL;
    nb_text_free(&text);
    return printed;
}

nb_status nb_print_diagnostics(nb_diagnostics *list) {
    bool complete = !list->incomplete;
    for (size_t i = 0; i < list->count; i++)
        complete &= print_diagnostic(&list->items[i], list->strict);
    nb_status status = complete ? list->status : nb_print_failure(NB_SYSTEM, "out of memory");
    nb_diagnostics_clear(list);
    return status;
}

void nb_print_written(const char *path) {
    nb_print_escaped(stdout, path);
    putchar('\n');
    fflush(stdout);
}

void nb_print_removed(const char *path) {
    nb_print_escaped(stderr, path);
    fputs(": note: removed, since the sequence no longer has this frame\n", stderr);
}

void nb_print_report(const char *json) {
    fputs(json, stdout);
}

void nb_print_progress(nb_progress *progress) {
    double now = nb_seconds();
    if (progress->done == 0) {
        if (progress->shown > progress->started)
            fprintf(stderr, "\r%*s\r", BAR_WIDTH + (int)strlen("[] 100%"), "");
        progress->started = now;
    } else if (now - progress->started >= BAR_DELAY && now - progress->shown >= BAR_INTERVAL) {
        double share = NB_MIN((double)progress->done / (double)progress->total, 1);
        fputs("\r[", stderr);
        for (int i = 0; i < BAR_WIDTH; i++)
            fputc(i < (int)(share * BAR_WIDTH) ? '#' : ' ', stderr);
        fprintf(stderr, "] %3d%%", (int)(share * 100));
        progress->shown = now;
    }
    fflush(stderr);
}
