/* The flags that only some inputs or outputs have a use for, and the warning for one that reached none. A set of them
 * has these bits and those of nb_option. */
#ifndef NB_JOB_FLAGS_H
#define NB_JOB_FLAGS_H

#include "format/reader_info.h"
#include "volume/options.h"

enum {
    NB_FLAG_SET = 1 << 16,
    NB_FLAG_OUT_DIR = 1 << 17,
    NB_FLAG_INPUT_SIZE = 1 << 18,
    NB_FLAG_INPUT_FORMAT = 1 << 19,
    NB_FLAG_INPUT_OFFSET = 1 << 20,
    NB_FLAG_CONTENT = 1 << 21,
    NB_FLAG_INPUT_GRID = 1 << 22,
};

/* Those that ask for something: `--mips=false` and `--compress none` hold for any output. */
unsigned nb_flags_asking(const nb_output_options *options, const nb_input_hint *hint);
/* Of the options that an output has taken from flags, those that change what it writes. */
unsigned nb_flags_reaching_output(unsigned taken, const nb_output *output, const nb_volume_spec *spec);
/* Those that hold for a file as it was opened. */
unsigned nb_flags_reaching_file(const nb_input_hint *hint, const nb_reader_info *file);

void nb_warn_of_unused_flags(unsigned unused, nb_diagnostics *diagnostics);

#endif
