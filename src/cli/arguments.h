/* Reading a command line by a command's tables, and describing those tables. */
#ifndef NB_CLI_ARGUMENTS_H
#define NB_CLI_ARGUMENTS_H

#include "cli/command.h"

/* A flag, and where its value lies in the command's settings. */
typedef struct {
    const nb_flag *flag;
    size_t offset;
    size_t group;
} nb_flag_cursor;

/* Steps through all flags of a command, from a cursor of {0}. False after the last. */
bool nb_next_flag(const nb_command *command, nb_flag_cursor *cursor);

/* True if `argument` is a flag of this command whose value is the next argument. */
bool nb_flag_takes_next(const nb_command *command, const char *argument);

/* `arguments` ends with NULL and does not hold the command's name. */
bool nb_parse_arguments(const nb_command *command, char *const *arguments, void *settings, nb_strings *operands,
                        nb_error *error);
/* Releases what the parsers allocated. */
void nb_release_settings(const nb_command *command, void *settings);

/* To standard output. `commands` ends with NULL. */
void nb_print_overview(const nb_command *const *commands);
bool nb_print_help(const nb_command *command, nb_error *error);

#endif
