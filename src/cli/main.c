/* Finds the command, and answers --help and --version. */
#include "base/isa.h"
#include "base/memory.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/print.h"
#include "os/desktop.h"
#include "os/file.h"
#include "os/paths.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

extern const nb_command nb_bake_command, nb_combine_command, nb_convert_command, nb_info_command, nb_preview_command,
    nb_open_command, nb_edit_command, nb_init_command, nb_shake_command;

static const nb_command *const commands[] = {
    &nb_bake_command, &nb_combine_command, &nb_convert_command, &nb_info_command,  &nb_preview_command,
    &nb_open_command, &nb_edit_command,    &nb_init_command,    &nb_shake_command, NULL,
};

static bool has_flag(char *const *arguments, const char *flag) {
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (strcmp(*arguments, flag) == 0)
            return true;
    return false;
}

static bool takes_next_anywhere(const char *argument) {
    for (const nb_command *const *command = commands; *command; command++)
        if (nb_flag_takes_next(*command, argument))
            return true;
    return false;
}

/* Takes the first word that is neither a flag nor a flag's value out of the arguments. NULL if there is none. */
static const char *take_word(char **arguments) {
    char **at = arguments;
    while (*at && (*at)[0] == '-' && (*at)[1] != 0)
        at += at[1] && takes_next_anywhere(*at) ? 2 : 1;
    const char *word = *at;
    for (; *at; at++)
        at[0] = at[1];
    return word;
}

static const nb_command *find_command(const char *name) {
    const nb_command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

static nb_status refuse_word(const char *kind, const char *word) {
    nb_nearest nearest = {.typed = word};
    for (const nb_command *const *command = commands; *command; command++)
        nb_nearest_offer(&nearest, (*command)->name);
    nb_nearest_offer(&nearest, "--help");
    nb_nearest_offer(&nearest, "--version");
    if (nb_path_has_extension(word, ".json"))
        return nb_print_failure(NB_USAGE, "a command comes first; did you mean noisebake bake %s?", word);
    if (nearest.best)
        return nb_print_failure(NB_USAGE, "unknown %s \"%s\"; did you mean %s?", kind, word, nearest.best);
    return nb_print_failure(NB_USAGE, "unknown %s \"%s\"; see noisebake --help", kind, word);
}

static void print_version(void) {
    fputs("noisebake " NB_VERSION "\ninstruction sets:", stdout);
    for (int isa = 0; isa < NB_ISA_COUNT; isa++)
        if (nb_isa_runs_here((nb_isa)isa))
            printf(" %s", nb_choice_name(nb_isas, isa));
    putchar('\n');
}

static bool check_paths(const nb_run_def *def, nb_error *error) {
    for (size_t i = 0; i < def->outputs.paths.count; i++)
        if (!nb_is_output_path(def->outputs.paths.items[i]))
            return nb_fail(error, NB_USAGE, "-o %s: the name must end in .ktx2, .ktx, .raw, .png, .dds or .asset",
                           def->outputs.paths.items[i]);
    return !def->depfile || strcmp(def->depfile, "-") != 0 ||
           nb_fail(error, NB_USAGE, "--depfile needs a file's name; /dev/stdout is one");
}

static nb_status run_command(const nb_command *command, char *const *arguments) {
    nb_error error;
    void *settings = nb_allocate(1, command->settings_size, &error);
    if (!settings)
        return nb_print_error(&error);
    if (command->set_defaults)
        command->set_defaults(settings);
    nb_run_listener printer = {nb_print_written, nb_print_diagnostics, nb_print_report,
                               .tell_removed = nb_print_removed,
                               .progress.changed = nb_is_terminal(stderr) ? nb_print_progress : NULL};
    nb_strings operands = {0};
    nb_run run;
    bool started = nb_parse_arguments(command, arguments, settings, &operands, &error) &&
                   (!command->check || command->check(settings, &error)) && check_paths(settings, &error) &&
                   nb_run_start(&run, settings, printer, &error);
    if (started)
        command->work(&run, settings, &operands);
    nb_status status = started ? nb_run_finish(&run) : nb_print_error(&error);
    nb_strings_free(&operands);
    nb_release_settings(command, settings);
    free(settings);
    return status;
}

static nb_status dispatch(char **arguments) {
    if (has_flag(arguments, "--version")) {
        print_version();
        return NB_OK;
    }
    bool wants_help = has_flag(arguments, "--help") || has_flag(arguments, "-h");
    const char *name = take_word(arguments);
    if (name && strcmp(name, "help") == 0) {
        wants_help = true;
        name = take_word(arguments);
    }
    if (!name && wants_help) {
        nb_print_overview(commands);
        return NB_OK;
    }
    if (!name && arguments[0])
        return refuse_word("flag", arguments[0]);
    if (!name)
        return nb_print_failure(NB_USAGE, "no command; usage: noisebake COMMAND [arguments]. noisebake --help lists "
                                          "the commands, and noisebake init the presets to start from");

    const nb_command *command = find_command(name);
    nb_error error;
    if (!command)
        return refuse_word("command", name);
    if (wants_help)
        return nb_print_help(command, &error) ? NB_OK : nb_print_error(&error);
    return run_command(command, arguments);
}

/* A double click gives no argument, and a drop gives absolute paths. A shortcut may name a command. */
static bool is_click_or_drop(char *const *arguments) {
    const char *first = arguments[0];
    return (!first || nb_path_drive_length(first) > 0 || first[0] == '\\') && nb_started_from_desktop();
}

/* Nobody has chosen the current folder, so the outputs go beside the presets. It returns only after an error, which
 * must be read before the console closes. */
static nb_status open_from_desktop(const char *dropped) {
    const char *path = dropped ? nb_path_argument(dropped) : ".";
    nb_error error = {NB_SYSTEM, "out of memory"};
    char *outputs = !path                                     ? NULL
                    : nb_path_kind_of(path) == NB_PATH_FOLDER ? nb_path_join(path, "out", &error)
                                                              : nb_path_beside(path, "out", &error);
    char *arguments[] = {(char *)path, (char *)"--out-dir", outputs, NULL};
    nb_status status = outputs ? run_command(&nb_open_command, arguments) : nb_print_error(&error);
    free(outputs);
    fputs("Press Enter to close this window.\n", stderr);
    fflush(stderr);
    getchar();
    return status;
}

int main(int count, char **arguments) {
    arguments = nb_process_start(count, arguments);
    if (!arguments)
        return (int)nb_print_failure(NB_SYSTEM, "out of memory");
    return (int)nb_print_finish(is_click_or_drop(arguments) ? open_from_desktop(arguments[0]) : dispatch(arguments));
}
