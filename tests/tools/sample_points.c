/* usage: sample_points PRESET    Reads (u, v, w) as doubles, and writes the runtime's noise there as floats. */
#include "job/preset_file.h"
#include "ops/operations.h"
#include "os/file.h"

#include <stdio.h>

static void sample(void *context, const nb_field *field, const nb_noise *noise) {
    (void)context, (void)field;
    for (double at[3]; fread(at, sizeof at, 1, stdin) == 1;) {
        float value = nb_noise_sample(noise, at[0], at[1], at[2]);
        fwrite(&value, sizeof value, 1, stdout);
    }
}

int main(int argc, char **argv) {
    nb_diagnostics diagnostics = {0};
    nb_preset *loaded = argc == 2 ? nb_preset_file_open(&nb_disk, argv[1], NULL, &diagnostics) : NULL;
    const nb_checked_preset *preset = nb_preset_checked(loaded);
    bool flat = preset->valid && preset->recipe.root->source->type == &nb_op_noise &&
                nb_recipe_each_noise(&preset->recipe, sample, NULL);
    nb_preset_destroy(loaded);
    nb_diagnostics_clear(&diagnostics);
    return flat ? 0 : 1;
}
