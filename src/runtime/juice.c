/* The small effects: squash and stretch, hit freeze, and weapon sway. */
#include "numbers.h"

/* ---- Squash and stretch ----------------------------------------------------------------------------------------- */

nb_squash_def nb_squash_defaults(float unit) {
    nb_squash_def def;
    def.squash = 0.4f;
    def.full_speed = 30 * unit;
    def.stretch = 0.25f;
    def.rate = 12;
    return def;
}

nb_squash nb_squash_make(nb_squash_def def) {
    nb_squash squash = {def, 1};
    return squash;
}

void nb_squash_land(nb_squash *squash, float speed) {
    if (!nb_is_amount(speed))
        return;
    double most = fmin(nb_amount(squash->def.squash), 0.9);
    /* A soft bounce does not undo the hard landing before it. */
    squash->height = fmin(squash->height, 1 - most * nb_share(speed, nb_amount(squash->def.full_speed)));
}

void nb_squash_take_off(nb_squash *squash) {
    squash->height = 1.0 + nb_amount(squash->def.stretch);
}

void nb_squash_update(nb_squash *squash, float dt) {
    if (nb_amount(dt) > 0)
        squash->height = nb_ease(squash->height, 1, squash->def.rate, dt);
}

nb_vec3 nb_squash_scale_2d(const nb_squash *squash) {
    return nb_vec3_of(1 / squash->height, squash->height, 1);
}

nb_vec3 nb_squash_scale_3d(const nb_squash *squash) {
    double width = 1 / sqrt(squash->height);
    return nb_vec3_of(width, squash->height, width);
}

/* ---- Hit freeze ------------------------------------------------------------------------------------------------- */

nb_freeze_def nb_freeze_defaults(void) {
    nb_freeze_def def = {0};
    return def;
}

nb_freeze nb_freeze_make(nb_freeze_def def) {
    nb_freeze freeze = {def, 0};
    return freeze;
}

void nb_freeze_start(nb_freeze *freeze, float seconds) {
    freeze->remaining = fmax(freeze->remaining, nb_amount(seconds));
}

float nb_freeze_update(nb_freeze *freeze, float dt) {
    double real = nb_amount(dt), frozen = fmin(real, freeze->remaining);
    freeze->remaining -= frozen;
    return (float)(real - frozen + frozen * fmin(nb_amount(freeze->def.time_scale), 1));
}

/* ---- Weapon sway ------------------------------------------------------------------------------------------------ */

nb_sway_def nb_sway_defaults(float unit) {
    nb_sway_def def;
    def.amount_x = unit;
    def.amount_y = 0.5f * unit;
    def.speed = 4;
    def.full_speed = 4 * unit;
    def.rate = 8;
    return def;
}

nb_sway nb_sway_make(nb_sway_def def) {
    nb_sway sway = {def, 0, 0};
    return sway;
}

void nb_sway_update(nb_sway *sway, float walking_speed, float dt) {
    if (!nb_is_amount(walking_speed) || nb_amount(dt) == 0)
        return;
    sway->phase = fmod(sway->phase + (double)nb_amount(sway->def.speed) * dt, NB_TAU);
    sway->weight = nb_ease(sway->weight, nb_share(walking_speed, nb_amount(sway->def.full_speed)), sway->def.rate, dt);
}

nb_vec3 nb_sway_offset(const nb_sway *sway) {
    return nb_vec3_of(sway->weight * nb_finite_or(sway->def.amount_x, 0) * sin(sway->phase),
                      sway->weight * nb_finite_or(sway->def.amount_y, 0) * sin(2 * sway->phase), 0);
}
