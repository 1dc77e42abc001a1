/* The containers that can be written, and what one of them makes of an output. */
#ifndef NB_FORMAT_FILE_PLAN_H
#define NB_FORMAT_FILE_PLAN_H

#include "format/encoder.h"

/* By extension, or NULL. A path without one is a device or a pipe, which takes KTX2. */
const nb_container *nb_container_of(const char *path);
/* The nb_option bits that it has, for any kind of texture. */
unsigned nb_container_options(const nb_container *container);
/* Appends the extensions of those that have all of `options`, such as ".png or .asset". */
void nb_container_list(unsigned options, nb_text *text);

/* The volume as an output with these options takes it: `srgb` makes a colour of data, or data of a colour. */
nb_volume_spec nb_output_content(const nb_output_options *options, nb_volume_spec info);

/* What an output holds of a volume: it may have a size of its own, or take the motion. */
nb_volume_spec nb_output_volume(const nb_output *output, nb_volume_spec info);

/* Whether the file will say that some axis does not tile, or which do. */
bool nb_plan_records_tiling(const nb_plan *plan);

nb_plan nb_plan_output(const nb_output *output, const nb_volume_spec *info);

#endif
