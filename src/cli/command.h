/* A command is a table of its flags and a function. Parsing, hints and help all read that table.
 *
 * To add one, define an nb_command in a file of its own, declare it below and list it in main.c. main() makes the
 * command's settings struct (zeroed, then `set_defaults`), parses the flags into it, counts the operands and calls
 * `run`. */
#ifndef NB_CLI_COMMAND_H
#define NB_CLI_COMMAND_H

#include "base/names.h"
#include "base/strings.h"

typedef struct nb_flag nb_flag;

/* Stores what `text` means at `value`. The caller puts the flag's name before the message of an error. */
typedef bool nb_flag_parser(const nb_flag *flag, const char *text, void *value, nb_error *error);

/* A row without a name ends a table. */
struct nb_flag {
    const char *name;       /* "--out-dir" */
    const char *value_name; /* "DIR"; NULL for a switch, whose parser gets "true" unless the user wrote --flag=false */
    const char *help;       /* one short line */
    nb_flag_parser *parse;
    size_t offset;            /* of the value, from the start of the group's struct */
    const char *letter;       /* "-o", or NULL */
    const nb_choice *choices; /* help lists them after `help` */
    double least, most;       /* of a number, both allowed */
    unsigned given_bit;       /* if not 0, giving the flag sets it in the unsigned at `given_offset` */
    size_t given_offset;
};

/* Each with the type of its value. */
nb_flag_parser nb_parse_switch; /* bool */
nb_flag_parser nb_parse_text;   /* const char *, not empty */
nb_flag_parser nb_parse_list;   /* nb_strings, for a flag that may be repeated; main() releases it */
nb_flag_parser nb_parse_number; /* double, from `least` to `most` */
nb_flag_parser nb_parse_whole;  /* uint32_t, from `least` to `most` */
nb_flag_parser nb_parse_choice; /* int: the value of one of `choices` */
nb_flag_parser nb_parse_extent; /* nb_extent, within the limits */

/* A table of flags, and where its struct lies in the command's settings. */
typedef struct {
    const nb_flag *flags;
    size_t offset;
} nb_flag_group;

enum { NB_MAX_FLAG_GROUPS = 8 };

typedef struct {
    const char *name;
    const char *usage;       /* what follows the name: "INPUT -o FILE... [flags]" */
    const char *summary;     /* one line, for the list of commands */
    const char *description; /* lines of at most 100 characters, without a last line end */
    const char *examples;    /* the same; help indents them */
    size_t least_operands, most_operands;
    nb_flag_group groups[NB_MAX_FLAG_GROUPS];

    size_t settings_size;
    void (*set_defaults)(void *settings); /* may be NULL */
    /* Prints its own errors, and returns the exit code. main() checks standard output afterwards. */
    nb_status (*run)(void *settings, const nb_strings *operands);
} nb_command;

extern const nb_command nb_bake_command;
extern const nb_command nb_combine_command;
extern const nb_command nb_convert_command;
extern const nb_command nb_info_command;
extern const nb_command nb_preview_command;
extern const nb_command nb_init_command;
extern const nb_command nb_shake_command;

#endif
