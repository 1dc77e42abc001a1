/* The camera's following, dead zone and look-ahead, and that none of them depends on the frame rate. */
#include "motion.h"

static const nb_follow follows[] = {NB_FOLLOW_LOCKED, NB_FOLLOW_EXPONENTIAL, NB_FOLLOW_SPRING};
static const nb_vec3 origin = {0, 0, 0};

static nb_vec3 at(double x) {
    return (nb_vec3){(float)x, 0, 0};
}

static nb_camera camera_with(nb_follow follow) {
    nb_camera camera = nb_camera_make(nb_camera_defaults(1), origin);
    camera.def.follow = follow;
    return camera;
}

static nb_camera bare_camera(nb_follow follow) {
    nb_camera camera = camera_with(follow);
    camera.def.dead_zone = (nb_region){origin, origin};
    camera.def.look_ahead = origin;
    return camera;
}

static double step(nb_camera *camera, double x, float dt) {
    nb_camera_update(camera, at(x), true, dt);
    return nb_camera_position(camera).x;
}

/* How far the camera is behind a target that has moved at this speed for 8 s. */
static double settled_lag(nb_camera *camera, double speed, int fps) {
    frame_clock clock = {.fps = fps};
    while (tick(&clock, 8))
        step(camera, speed * clock.now, clock.dt);
    return speed * clock.now - nb_camera_position(camera).x;
}

static void half_a_second_closes_the_same_share_of_a_gap(void **state) {
    (void)state;
    for (size_t i = 0; i < NB_COUNT(frame_rates); i++) {
        nb_camera camera = bare_camera(NB_FOLLOW_EXPONENTIAL);
        double start = step(&camera, 1, 0.01f);
        float position = 0;
        for (frame_clock clock = {.fps = frame_rates[i]}; tick(&clock, 0.5);) {
            position = nb_exponential_step(position, 1, 3, clock.dt);
            step(&camera, 1, clock.dt);
        }
        assert_near(position, 0.7769, 5e-5);
        assert_near((nb_camera_position(&camera).x - start) / (1 - start), 0.7769, 5e-5);
    }
}

static void the_spring_never_overshoots_from_rest(void **state) {
    (void)state;
    const float frequencies[] = {0.01f, 0.5f, 3, 40, 1e4f, 1e30f},
                steps[] = {1e-30f, 1e-4f, 1.0f / 60, 0.3f, 10, 1e30f};
    for (size_t f = 0; f < NB_COUNT(frequencies); f++) {
        for (size_t s = 0; s < NB_COUNT(steps); s++) {
            nb_spring spring = {0, 0};
            nb_camera camera = bare_camera(NB_FOLLOW_SPRING);
            camera.def.frequency = frequencies[f];
            for (int frame = 0; frame < 300; frame++) {
                double before = spring.position, camera_before = nb_camera_position(&camera).x;
                spring = nb_spring_step(spring, 10, frequencies[f], steps[s]);
                assert_between(spring.position, before, 10);
                assert_between(step(&camera, 10, steps[s]), camera_before - 1e-12, 10);
            }
        }
    }
}

static void the_usual_steps_lag_by_the_frame_rate(void **state) {
    (void)state;
    const double spring_lags[] = {0.81, 0.88, 0.92}, exponential_lags[] = {2.85, 2.93, 2.97};
    for (int i = 0; i < 3; i++) {
        frame_clock clock = {.fps = frame_rates[i]};
        nb_spring spring = {0, 0};
        float position = 0;
        while (tick(&clock, 8)) {
            spring = nb_spring_step(spring, (float)(9 * clock.now), 3, clock.dt);
            position = nb_exponential_step(position, (float)(9 * clock.now), 3, clock.dt);
        }
        assert_near(72 - spring.position, spring_lags[i], 0.005);
        assert_near(72 - position, exponential_lags[i], 0.005);
    }
}

static void the_camera_lags_alike_at_every_frame_rate(void **state) {
    (void)state;
    const double lags[] = {0, 3.00, 0.955};
    for (size_t f = 0; f < NB_COUNT(follows); f++) {
        for (size_t i = 0; i < NB_COUNT(frame_rates); i++) {
            nb_camera camera = bare_camera(follows[f]);
            assert_near(settled_lag(&camera, 9, frame_rates[i]), lags[f], 0.0005);
        }
    }
}

/* The reference takes 1,000 of Euler's steps in each frame. */
static void following_matches_numerical_integration(void **state) {
    (void)state;
    nb_camera eased = bare_camera(NB_FOLLOW_EXPONENTIAL), sprung = bare_camera(NB_FOLLOW_SPRING);
    double x = 0, spring_x = 0, spring_velocity = 0, target = 0, rate = 3 * TAU;
    for (frame_clock clock = {.fps = JITTERY}; tick(&clock, 5);) {
        double move = next_random(&clock.random) - 0.5, h = clock.dt / 1000;
        for (int i = 0; i < 1000; i++) {
            target += move / 1000;
            x += 3 * (target - x) * h;
            spring_velocity += (rate * rate * (target - spring_x) - 2 * rate * spring_velocity) * h;
            spring_x += spring_velocity * h;
        }
        assert_near(step(&eased, target, clock.dt), x, 1e-3);
        assert_near(step(&sprung, target, clock.dt), spring_x, 1e-3);
    }
}

/* A run at 9 units a second with turns and stops, each `delay` after a whole or half second. A change of speed takes
 * `ramp` seconds. */
static double course(double time, double delay, double ramp) {
    static const double changes[][2] = {{0.5, 9}, {2, -18}, {3, 18}, {3.5, -9}, {5, -3}, {6, -6}, {6.5, 9}};
    double x = 0;
    for (size_t i = 0; i < NB_COUNT(changes); i++) {
        double since = fmax(time - changes[i][0] - delay, 0);
        x += changes[i][1] * (since >= ramp ? since - ramp / 2 : since * since / (2 * ramp));
    }
    return x;
}

/* The most that the camera's paths at all frame rates differ by, compared six times a second. */
static double spread_of_paths(nb_follow follow, double delay, double ramp) {
    enum { RATES = NB_COUNT(frame_rates) };
    nb_camera cameras[RATES];
    frame_clock clocks[RATES];
    for (int i = 0; i < RATES; i++) {
        cameras[i] = camera_with(follow);
        clocks[i] = (frame_clock){.fps = frame_rates[i]};
    }
    double spread = 0;
    for (int moment = 1; moment <= 54; moment++) {
        for (int i = 0; i < RATES; i++) {
            while (tick(&clocks[i], moment / 6.0))
                step(&cameras[i], course(clocks[i].now, delay, ramp), clocks[i].dt);
            for (int j = 0; j < i; j++)
                spread = fmax(spread, fabsf(nb_camera_position(&cameras[i]).x - nb_camera_position(&cameras[j]).x));
        }
    }
    return spread;
}

static void paths_agree_with_dead_zone_and_look_ahead(void **state) {
    (void)state;
    for (size_t f = 0; f < NB_COUNT(follows); f++) {
        assert_between(spread_of_paths(follows[f], 0, 0), 0, 0.001);
        for (int delay = 0; delay < 40; delay++)
            assert_between(spread_of_paths(follows[f], delay / 240.0, 0.15), 0, 0.025);
    }
}

/* A target that reverses at once, in the middle of a 40 ms frame, goes 0.18 units further than any frame shows. */
static void a_turn_between_frames_costs_little(void **state) {
    (void)state;
    const double most[] = {0.18, 0.06, 0.13};
    for (size_t f = 0; f < NB_COUNT(follows); f++)
        for (int delay = 0; delay < 40; delay++)
            assert_between(spread_of_paths(follows[f], delay / 240.0, 0), 0, most[f]);
}

static void a_steady_target_stands_still_on_screen(void **state) {
    (void)state;
    for (size_t f = 0; f < NB_COUNT(follows); f++) {
        nb_camera camera = camera_with(follows[f]);
        double lag = settled_lag(&camera, 9, JITTERY);
        for (frame_clock clock = {.fps = JITTERY, .now = 8}; tick(&clock, 20);)
            assert_near(9 * clock.now - step(&camera, 9 * clock.now, clock.dt), lag, 1e-4);
    }
}

static void the_camera_rests_inside_the_dead_zone(void **state) {
    (void)state;
    for (size_t f = 0; f < NB_COUNT(follows); f++) {
        nb_camera camera = camera_with(follows[f]);
        camera.def.dead_zone = (nb_region){at(-1), at(2)};
        for (frame_clock clock = {.fps = 60}; tick(&clock, 3);)
            assert_exactly(step(&camera, 0.5 + 1.5 * sin(9 * clock.now), clock.dt), 0);
        assert_near(step(&camera, 5, 10), 3, 1e-6);
        assert_near(step(&camera, -5, 10), -4, 1e-6);
    }
}

static void a_dead_zone_can_have_one_side(void **state) {
    (void)state;
    nb_camera camera = camera_with(NB_FOLLOW_SPRING);
    camera.def.dead_zone = (nb_region){at(-1e30), origin};
    assert_near(step(&camera, 20, 10), 20, 1e-6);
    assert_near(step(&camera, -500, 10), 20, 1e-6);
}

static void look_ahead_grows_to_its_maximum(void **state) {
    (void)state;
    const double cases[][2] = {{9, 3}, {-9, -3}, {100, 3}, {4, 3 * 0.6875}, {0, 0}};
    for (size_t i = 0; i < NB_COUNT(cases); i++) {
        nb_camera camera = bare_camera(NB_FOLLOW_LOCKED);
        camera.def.look_ahead = nb_camera_defaults(1).look_ahead;
        assert_near(-settled_lag(&camera, cases[i][0], 60), cases[i][1], 1e-3);
    }
}

static void look_ahead_points_along_the_travel_and_eases(void **state) {
    (void)state;
    nb_camera camera = bare_camera(NB_FOLLOW_LOCKED);
    camera.def.look_ahead = nb_camera_defaults(1).look_ahead;
    double last_lead = 0, last_change = 0;
    for (int frame = 1; frame <= 600; frame++) {
        float walked = (float)NB_MIN(frame, 300) / 6;
        nb_camera_update(&camera, (nb_vec3){0.6f * walked, walked, -0.8f * walked}, true, 1.0f / 60);
        nb_vec3 position = nb_camera_position(&camera);
        double x = position.x - 0.6 * walked, z = position.z + 0.8 * walked, lead = hypot(x, z);
        assert_near(x, 0.6 * lead, 1e-4);
        assert_near(z, -0.8 * lead, 1e-4);
        assert_exactly(position.y, walked);
        assert_between(lead, frame == 300 ? 2.9999 : 0, 3.0001);
        assert_near(lead - last_lead, last_change, 0.025); /* its speed never jumps */
        last_change = lead - last_lead;
        last_lead = lead;
    }
    assert_near(last_lead, 0, 1e-4);
}

static void a_teleport_leaves_no_swing(void **state) {
    (void)state;
    nb_camera camera = camera_with(NB_FOLLOW_SPRING);
    settled_lag(&camera, 9, 60);
    const nb_vec3 door = {-300, 40, 7};
    nb_camera_teleport(&camera, door);
    for (int frame = 0; frame < 60; frame++) {
        nb_vec3 view = nb_camera_view(&camera, origin);
        assert_memory_equal(&view, &door, sizeof door);
        nb_camera_update(&camera, door, frame > 30, 1.0f / 60);
    }
}

static void ten_seconds_land_on_a_resting_target(void **state) {
    (void)state;
    for (size_t f = 0; f < NB_COUNT(follows); f++) {
        nb_camera camera = camera_with(follows[f]);
        camera.def.dead_zone = (nb_region){origin, origin};
        settled_lag(&camera, 9, 60);
        assert_near(step(&camera, 72, 10), 72, 1e-5);
        assert_near(step(&camera, -1000, 10), -1000, 1e-4);
        assert_near(step(&camera, 5, 3e38f), 5, 1e-5);
    }
    assert_near(nb_exponential_step(0, 10, 3, 10), 10, 1e-5);
    assert_near(nb_spring_step((nb_spring){0, 50}, 10, 3, 10).position, 10, 1e-5);
}

/* A camera kept in floats would stop 0.1 units short here. */
static void the_camera_arrives_far_from_the_origin(void **state) {
    (void)state;
    nb_camera camera = bare_camera(NB_FOLLOW_EXPONENTIAL);
    nb_camera_teleport(&camera, at(50000));
    step(&camera, 50000, THREE_DAYS);
    for (frame_clock clock = {.fps = 144}; tick(&clock, 6);)
        step(&camera, 50010, clock.dt);
    assert_exactly(nb_camera_position(&camera).x, 50010);
}

static void no_time_and_bad_input_change_nothing(void **state) {
    (void)state;
    nb_camera camera = camera_with(NB_FOLLOW_SPRING);
    settled_lag(&camera, 9, 60);
    const nb_camera before = camera;
    const nb_spring spring = {1, 2};
    step(&camera, 500, 0);
    assert_exactly(nb_exponential_step(1, 5, 3, 0), 1);
    assert_exactly(nb_spring_step(spring, 5, 3, 0).velocity, 2);
    for (size_t i = 0; i < NB_COUNT(bad_amounts); i++) {
        float bad = bad_amounts[i], nowhere = bad * INFINITY;
        step(&camera, 500, bad);
        nb_camera_update(&camera, (nb_vec3){0, nowhere, 0}, true, 0.1f);
        nb_camera_teleport(&camera, (nb_vec3){0, 0, nowhere});
        assert_exactly(nb_camera_view(&camera, at(nowhere)).x, nb_camera_position(&before).x);
        const float arguments[3][3] = {{nowhere, 3, 1}, {5, bad, 1}, {5, 3, bad}};
        for (int j = 0; j < 3; j++) {
            assert_exactly(nb_exponential_step(1, arguments[j][0], arguments[j][1], arguments[j][2]), 1);
            nb_spring next = nb_spring_step(spring, arguments[j][0], arguments[j][1], arguments[j][2]);
            assert_memory_equal(&next, &spring, sizeof spring);
        }
    }
    assert_memory_equal(camera.axes, before.axes, sizeof camera.axes);
    assert_exactly(camera.ground, before.ground);
}

static void a_bad_setting_poisons_nothing(void **state) {
    (void)state;
    nb_camera camera;
    nb_camera_def *def = &camera.def;
    float *settings[] = {&def->rate,         &def->frequency,        &def->dead_zone.min.x,      &def->dead_zone.max.x,
                         &def->look_ahead.x, &def->look_ahead_speed, &def->look_ahead_frequency, &def->fall_limit,
                         &def->bounds.min.x, &def->bounds.max.x,     &def->view_size.x,          &def->pixel_size};
    for (size_t i = 0; i < NB_COUNT(settings) * NB_COUNT(bad_amounts) * NB_COUNT(follows); i++) {
        camera = camera_with(follows[i / NB_COUNT(settings) / NB_COUNT(bad_amounts)]);
        *settings[i % NB_COUNT(settings)] = bad_amounts[i / NB_COUNT(settings) % NB_COUNT(bad_amounts)];
        nb_camera_update(&camera, (nb_vec3){5, -5, 0}, false, 0.1f);
        assert_between(nb_camera_view(&camera, origin).x, -10, 10);
        *def = nb_camera_defaults(1);
        assert_near(step(&camera, 30, 10), 29.5, 1e-5);
        assert_near(nb_camera_view(&camera, origin).y, 0, 1e-5);
    }
}

static void defaults_scale_with_the_unit(void **state) {
    (void)state;
    nb_camera tiles = nb_camera_make(nb_camera_defaults(1), origin),
              pixels = nb_camera_make(nb_camera_defaults(16), origin);
    for (frame_clock clock = {.fps = 60}; tick(&clock, 8);) {
        float x = (float)course(clock.now, 0, 0.15);
        nb_camera_update(&tiles, (nb_vec3){x, -x, x / 2}, false, clock.dt);
        nb_camera_update(&pixels, (nb_vec3){16 * x, -16 * x, 8 * x}, false, clock.dt);
        nb_vec3 small = nb_camera_position(&tiles), large = nb_camera_position(&pixels);
        assert_near(large.x / 16, small.x, 1e-5);
        assert_near(large.y / 16, small.y, 1e-5);
        assert_near(large.z / 16, small.z, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_a_second_closes_the_same_share_of_a_gap),
        cmocka_unit_test(the_spring_never_overshoots_from_rest),
        cmocka_unit_test(the_usual_steps_lag_by_the_frame_rate),
        cmocka_unit_test(the_camera_lags_alike_at_every_frame_rate),
        cmocka_unit_test(following_matches_numerical_integration),
        cmocka_unit_test(paths_agree_with_dead_zone_and_look_ahead),
        cmocka_unit_test(a_turn_between_frames_costs_little),
        cmocka_unit_test(a_steady_target_stands_still_on_screen),
        cmocka_unit_test(the_camera_rests_inside_the_dead_zone),
        cmocka_unit_test(a_dead_zone_can_have_one_side),
        cmocka_unit_test(look_ahead_grows_to_its_maximum),
        cmocka_unit_test(look_ahead_points_along_the_travel_and_eases),
        cmocka_unit_test(a_teleport_leaves_no_swing),
        cmocka_unit_test(ten_seconds_land_on_a_resting_target),
        cmocka_unit_test(the_camera_arrives_far_from_the_origin),
        cmocka_unit_test(no_time_and_bad_input_change_nothing),
        cmocka_unit_test(a_bad_setting_poisons_nothing),
        cmocka_unit_test(defaults_scale_with_the_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
