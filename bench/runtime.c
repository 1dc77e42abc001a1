/* Nanoseconds per update of the runtime's shake and camera, at 60 frames a second.
 *
 * Each figure is the thread's CPU time in the best of many short runs, taken in turn, so that other work on the machine
 * counts as little as it can. */
#define _POSIX_C_SOURCE 200809L

#include "runtime/noisebake.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { FRAMES = 2000, RUNS = 300, SIDE = 128 };

static const float dt = 1.0f / 60;

typedef struct {
    nb_shake from_noise, from_volume;
    nb_camera camera;
    nb_vec3 course[FRAMES];
} scene;

static float run_shake(nb_shake *shake) {
    float sum = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        nb_shake_update(shake, dt);
        nb_pose pose = nb_shake_offset(shake);
        sum += pose.translation.x + pose.translation.y + pose.translation.z + pose.rotation.x + pose.rotation.y +
               pose.rotation.z;
    }
    return sum;
}

static float shake_from_noise(scene *s) {
    return run_shake(&s->from_noise);
}

static float shake_from_volume(scene *s) {
    return run_shake(&s->from_volume);
}

static float follow_course(scene *s) {
    const nb_vec3 no_shake = {0, 0, 0};
    float sum = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        nb_camera_update(&s->camera, s->course[frame], s->course[frame].y == 0, dt);
        sum += nb_camera_view(&s->camera, no_shake).x;
    }
    return sum;
}

static const struct {
    const char *name;
    float (*run)(scene *s);
} cases[] = {
    {"shake update and its six offsets, from noise", shake_from_noise},
    {"shake update and its six offsets, from a 128^3 r8 volume", shake_from_volume},
    {"camera update and its view, default settings", follow_course},
};
enum { CASES = sizeof cases / sizeof cases[0] };

static nb_volume bake_volume(void) {
    static uint8_t voxels[SIDE][SIDE][SIDE];
    nb_noise_def def = nb_noise_defaults(NB_NOISE_VALUE);
    nb_noise noise = nb_noise_make(&def);
    for (int z = 0; z < SIDE; z++)
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                voxels[z][y][x] =
                    (uint8_t)(255 * nb_noise_sample(&noise, (x + 0.5) / SIDE, (y + 0.5) / SIDE, (z + 0.5) / SIDE));
    return nb_volume_from_raw(voxels, sizeof voxels, (nb_volume_layout){SIDE, SIDE, SIDE, 1, NB_TEXEL_UNORM8});
}

static void set_up(scene *s) {
    nb_shake_def shake = nb_shake_defaults(1);
    shake.sustain = 0.7f;
    nb_volume volume = bake_volume();
    s->from_noise = nb_shake_make(shake);
    s->from_volume = nb_shake_make_from_volume(shake, &volume);
    for (int frame = 0; frame < FRAMES; frame++) {
        float angle = 6.2831853f * (float)frame / FRAMES;
        s->course[frame] = (nb_vec3){20 * sinf(3 * angle), fmaxf(3 * sinf(20 * angle), 0), 10 * cosf(2 * angle)};
    }
    s->camera = nb_camera_make(nb_camera_defaults(1), s->course[0]);
}

static double thread_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void) {
    static scene s;
    set_up(&s);
    double best[CASES] = {0};
    float sum = 0;
    for (int run = 0; run < RUNS; run++) {
        for (int i = 0; i < CASES; i++) {
            double start = thread_nanoseconds();
            sum += cases[i].run(&s);
            double each = (thread_nanoseconds() - start) / FRAMES;
            best[i] = run == 0 ? each : fmin(best[i], each);
        }
    }
    for (int i = 0; i < CASES; i++)
        printf("%-58s %6.1f ns\n", cases[i].name, best[i]);
    return isfinite(sum) ? 0 : 1; /* using the sum keeps the work from being optimised away */
}
