/* What the editor needs of a bake beyond the public header. */
#ifndef NB_LIBRARY_BAKE_H
#define NB_LIBRARY_BAKE_H

#include "library/memo.h"
#include "library/noisebake_bake.h"

/* nb_bake() with a memo, which may be NULL. */
nb_result nb_bake_with_memo(const nb_preset *preset, const nb_bake_def *def, nb_memo *memo);

#endif
