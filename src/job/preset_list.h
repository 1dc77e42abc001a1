/* The presets that the arguments of `bake` stand for. */
#ifndef NB_JOB_PRESET_LIST_H
#define NB_JOB_PRESET_LIST_H

#include "job/context.h"

/* Whether a file of a folder counts as a preset. Beside presets lie the descriptions of raw files, and schemas. */
bool nb_is_preset_name(const char *name);

/* Adds each once. An argument is a preset, or a folder of them. Errors go to the context. */
void nb_find_presets(const nb_strings *arguments, nb_strings *presets, nb_job_context *context);

#endif
