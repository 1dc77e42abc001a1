/* The flags that several commands have. They fill the nb_run_def at the start of a command's settings. */
#ifndef NB_CLI_SHARED_FLAGS_H
#define NB_CLI_SHARED_FLAGS_H

#include "cli/command.h"

extern const nb_flag nb_output_path_flags[];   /* -o */
extern const nb_flag nb_set_flags[];           /* --set */
extern const nb_flag nb_output_option_flags[]; /* --format, --mips and so on */
extern const nb_flag nb_pipeline_flags[];      /* --check, --if-changed, --depfile, --report */
extern const nb_flag nb_common_flags[];        /* --input-*, --content, -j, --isa, --strict, --no-warn, -q */

/* Stores an nb_voxel_format. */
nb_flag_parser nb_parse_voxel_format;
nb_flag_parser nb_parse_seeds; /* nb_seed_range, of at most `most` seeds */

#endif
