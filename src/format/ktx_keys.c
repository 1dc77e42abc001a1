#include "format/ktx_keys.h"

#include <stdio.h>
#include <string.h>

static void add_key(nb_text *text, const char *key, const char *value) {
    uint32_t size = (uint32_t)(strlen(key) + 1 + strlen(value) + 1);
    nb_text_append(text, &size, sizeof size);
    nb_text_append(text, key, strlen(key) + 1);
    nb_text_append(text, value, strlen(value) + 1);
    nb_text_append(text, "\0\0\0", -size % 4);
}

void nb_ktx_add_keys(const nb_plan *plan, int version, nb_text *text) {
    char value[NB_LABEL_BYTES], y = plan->texture.y_goes_up ? 'u' : 'd';
    bool is_3d = plan->texture.kind == NB_TEXTURE_3D;
    if (version == 1)
        snprintf(value, sizeof value, "S=r,T=%c%s", y, is_3d ? ",R=i" : "");
    else
        snprintf(value, sizeof value, "r%c%s", y, is_3d ? "i" : "");
    add_key(text, "KTXorientation", value);
    if (version == 2)
        add_key(text, "KTXwriter", "noisebake");
    if (*nb_label_format(plan->label, value))
        add_key(text, NB_LABEL_KEY, value);
}
