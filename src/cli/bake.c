/* noisebake bake: presets to their outputs. */
#include "cli/writing.h"
#include "job/batch.h"

#include <stdint.h>

static const nb_flag flags[] = {
    {"--out-dir", "DIR", "where the presets' outputs go (default: out)", nb_parse_text,
     .offset = offsetof(nb_writing_flags, run.outputs.folder)},
    {0},
};

static void set_defaults(void *settings) {
    ((nb_writing_flags *)settings)->run.outputs.folder = "out";
}

static void bake(nb_run *run, const void *settings, const nb_strings *operands) {
    (void)settings;
    nb_strings presets = {0};
    nb_find_presets(operands, &presets, run->context);
    run->status = nb_print_diagnostics(run->context->diagnostics);
    if (run->def->outputs.paths.count > 0 && presets.count > 1) {
        nb_error error;
        nb_error_set(&error, NB_USAGE, "-o is for one preset, and there are %zu; --out-dir serves many", presets.count);
        nb_run_fail(run, &error);
    } else {
        nb_bake_presets(run, &presets);
    }
    nb_strings_free(&presets);
}

static nb_status run(void *settings, const nb_strings *operands) {
    return nb_run_writing_command(settings, operands, bake);
}

const nb_command nb_bake_command = {
    .name = "bake",
    .usage = "PRESET|DIR... [flags]",
    .summary = "bake presets into volume files",
    .description =
        "Writes each preset's outputs under --out-dir, or one preset's volume to the -o files. A DIR stands\n"
        "for the presets in it. A preset that reads another's output is baked after it.",
    .examples = "noisebake bake presets\n"
                "noisebake bake shield.json --set seed=3 --set size=64 -o shield.ktx2 --mips\n"
                "noisebake bake presets --out-dir Assets/Noise --check",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = {{nb_output_path_flags, 0},
               {flags, 0},
               {nb_set_flags, 0},
               {nb_writing_flag_table, 0},
               {nb_run_flags, 0},
               {nb_session_flag_table, 0}},
    .settings_size = sizeof(nb_writing_flags),
    .set_defaults = set_defaults,
    .run = run,
};
