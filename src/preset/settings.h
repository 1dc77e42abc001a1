/* --set KEY=VALUE: changes to the parsed preset, made before anything is checked. */
#ifndef NB_PRESET_SETTINGS_H
#define NB_PRESET_SETTINGS_H

#include "preset/loader.h"

/* Changes the loader's first document. If that could not be read, only the form of the setting is checked. */
void nb_apply_setting(nb_loader *loader, const char *setting);

#endif
