/* Editing a sidecar that exists. Whatever it held, a second edit must change nothing, or --check could never pass. */
#include "format/file_plan.h"
#include "format/sidecar.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const nb_output outputs[] = {
        {.name = "a.png", .path = "a.png", .options.sidecar = NB_SIDECAR_UNITY},
        {.name = "a.png", .path = "a.png", .options.sidecar = NB_SIDECAR_GODOT},
        {.name = "a.asset", .path = "a.asset", .options.sidecar = NB_SIDECAR_UNITY},
    };
    const nb_volume_spec info = {.size = {{64, 64, 64}}, .channels = 1};
    for (size_t i = 0; i < NB_COUNT(outputs); i++) {
        nb_plan plan = nb_plan_output(&outputs[i], &info);
        nb_error error;
        nb_text once = {0}, twice = {0};
        nb_text_append(&once, data, size);
        if (!nb_sidecar_edit(&plan, &once, &error))
            abort();
        nb_text_add(&twice, once.bytes);
        if (!nb_sidecar_edit(&plan, &twice, &error) || strcmp(once.bytes, twice.bytes) != 0)
            abort();
        nb_text_free(&once);
        nb_text_free(&twice);
    }
    return 0;
}
