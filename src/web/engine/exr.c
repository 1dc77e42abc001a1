/* Stands in for format/exr/. The page has no OpenEXR, but checks the outputs that name one. */
#include "format/containers.h"

static bool refuse(nb_encoder *encoder, nb_error *error) {
    (void)encoder;
    return nb_fail(error, NB_INVALID, "the page cannot write an EXR; bake it with the program");
}

const nb_container nb_exr = {.extension = ".exr", .is_image = true, .has_only_floats = true, .start = refuse};
