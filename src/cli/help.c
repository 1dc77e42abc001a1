/* Help pages, made from the tables that the parser reads. */
#include "cli/command.h"
#include "cli/print.h"

#include <string.h>

enum { HELP_COLUMN = 27 };

static void print_examples(const char *lines) {
    puts("\nExamples:");
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        printf("  %.*s\n", (int)length, lines);
        lines += length + (lines[length] != 0);
    }
}

void nb_print_overview(const nb_command *const *commands) {
    puts("noisebake bakes tiling 3D noise volumes from JSON presets.\n\n"
         "Usage: noisebake COMMAND [arguments]\n"
         "       noisebake COMMAND --help\n"
         "       noisebake --version\n\n"
         "Commands:");
    for (; *commands; commands++)
        printf("  %-9s %s\n", (*commands)->name, (*commands)->summary);
    puts("\nExit codes: 0 done, 1 --check found a difference, 2 wrong usage, 3 invalid preset or volume,\n"
         "4 a file could not be read or written, or memory ran out.");
    print_examples("noisebake init shield\n"
                   "noisebake bake shield.json\n"
                   "noisebake info out/shield.ktx2");
}

/* A flag without help shares the line of the next, so it stays in `line`. */
static bool print_flag(const nb_flag *flag, nb_text *line, nb_error *error) {
    nb_text_printf(line, "%s%s%s%s%s%s", line->length ? ", " : "  ", flag->letter ? flag->letter : "",
                   flag->letter ? ", " : "", flag->name, flag->value_name ? " " : "",
                   flag->value_name ? flag->value_name : "");
    if (!flag->help)
        return true;
    bool fits = line->length < HELP_COLUMN;
    nb_text_printf(line, "%s%*s", fits ? "" : "\n", HELP_COLUMN - (fits ? (int)line->length : 0), "");
    size_t start = line->length;
    nb_text_add(line, flag->help);
    if (flag->choices) {
        nb_text_add(line, ": ");
        nb_choice_list(flag->choices, line);
    }
    bool complete = nb_text_check(line, error);
    if (complete) {
        printf("%.*s", (int)start, line->bytes);
        nb_print_wrapped(line->bytes + start, HELP_COLUMN);
    }
    nb_text_free(line);
    return complete;
}

bool nb_print_help(const nb_command *command, nb_error *error) {
    printf("Usage: noisebake %s %s\n\n%s\n", command->name, command->usage, command->description);
    if (command->flags[0])
        putchar('\n');
    nb_text line = {0};
    for (nb_flag_cursor cursor = {0}; nb_next_flag(command, &cursor);)
        if (!print_flag(cursor.flag, &line, error))
            return false;
    print_examples(command->examples);
    return true;
}
