/* A preset as the reader resolves it, in JSON, for the editor. It is made of an invalid preset too, as far as that
 * goes. `Tree` in src/web/editor/document/tree.ts describes it. */
#ifndef NB_PRESET_TREE_H
#define NB_PRESET_TREE_H

#include "preset/loader.h"

void nb_describe_tree(nb_loader *loader, nb_text *json);

#endif
