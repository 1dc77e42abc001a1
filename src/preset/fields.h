/* Checking fields, and building the nodes that are baked. */
#ifndef NB_PRESET_FIELDS_H
#define NB_PRESET_FIELDS_H

#include "preset/object.h"

/* The whole preset, which must not be baked after an error. It settles the volume's channels and content. */
const nb_field *nb_build_root(nb_loader *loader, const nb_object *object);

#endif
