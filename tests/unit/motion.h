/* What the tests of the runtime's moving parts share. */
#ifndef NB_TESTS_MOTION_H
#define NB_TESTS_MOTION_H

#include "base/checked.h"
#include "runtime/noisebake.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TAU 6.283185307179586
#define THREE_DAYS (72 * 3600)

/* Unlike assert_float_equal(), these fail on a NaN and show the value. */
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))
#define assert_exactly(value, expected) assert_between(value, expected, expected)

static inline void check_between(double value, double low, double high, const char *text, const char *file, int line) {
    if (value >= low && value <= high)
        return;
    print_error("%s is %.9g, not from %.9g to %.9g\n", text, value, low, high);
    _fail(file, line);
}

/* Numbers that are no time and no amount. */
static const float bad_amounts[] = {NAN, INFINITY, -INFINITY, -1};

/* Frame rates. JITTERY stands for frames of 2 to 40 ms at random. */
enum { JITTERY = 0 };
static const int frame_rates[] = {30, 60, 144, JITTERY};

/* From 0 to 1. */
static inline double next_random(uint32_t *state) {
    *state = *state * 1664525u + 1013904223u;
    return *state / 4294967296.0;
}

typedef struct {
    int fps;
    uint32_t random;
    double now;
    float dt;
} frame_clock;

/* Starts the next frame, which ends no later than `until`. False once that time has come. */
static inline bool tick(frame_clock *clock, double until) {
    double left = until - clock->now;
    if (left < 1e-6)
        return false;
    clock->dt =
        (float)fmin(clock->fps == JITTERY ? 0.002 + 0.038 * next_random(&clock->random) : 1.0 / clock->fps, left);
    clock->now += clock->dt;
    return true;
}

#endif
