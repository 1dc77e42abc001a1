/* Exits with 0 if the runtime that it is linked to ignores NaNs and infinities, however that was compiled. */
#include "noisebake.h"

#include <math.h>

int main(void) {
    const nb_vec3 spawn = {1, 2, 3};
    const float bad[] = {NAN, INFINITY, -INFINITY};
    nb_camera camera = nb_camera_make(nb_camera_defaults(1), spawn);
    nb_shake shake = nb_shake_make(nb_shake_defaults(1));
    nb_shake_add(&shake, 0.5f);
    const float offset = nb_shake_offset(&shake).rotation.z;
    for (int i = 0; i < 3; i++) {
        nb_camera_update(&camera, (nb_vec3){bad[i], 0, 0}, true, 0.1f);
        nb_camera_update(&camera, (nb_vec3){9, 9, 9}, true, bad[i]);
        nb_shake_add(&shake, bad[i]);
        nb_shake_update(&shake, bad[i]);
    }
    return nb_camera_position(&camera).x == spawn.x && nb_shake_offset(&shake).rotation.z == offset ? 0 : 1;
}
