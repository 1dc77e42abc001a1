/* Squash and stretch, hit freeze, and weapon sway. */
#include "motion.h"

static double height_after_landing(float speed) {
    nb_squash squash = nb_squash_make(nb_squash_defaults(16));
    nb_squash_land(&squash, speed * 16);
    return nb_squash_scale_2d(&squash).y;
}

static void squash_grows_with_the_landing_speed(void **state) {
    (void)state;
    assert_exactly(height_after_landing(0), 1);
    assert_near(height_after_landing(15), 0.8, 1e-6);
    assert_near(height_after_landing(30), 0.6, 1e-6);
    assert_near(height_after_landing(1000), 0.6, 1e-6);
    for (size_t i = 0; i < NB_COUNT(bad_amounts); i++)
        assert_exactly(height_after_landing(bad_amounts[i]), 1);

    nb_squash squash = nb_squash_make(nb_squash_defaults(1));
    squash.def.squash = 5;
    nb_squash_land(&squash, 30);
    nb_squash_land(&squash, 1);
    assert_near(nb_squash_scale_2d(&squash).y, 0.1, 1e-6);
}

static void squash_and_stretch_keep_area_and_volume_and_ease_back(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * NB_COUNT(frame_rates); i++) {
        nb_squash squash = nb_squash_make(nb_squash_defaults(1));
        if (i % 2)
            nb_squash_take_off(&squash);
        else
            nb_squash_land(&squash, 30);
        for (frame_clock clock = {.fps = frame_rates[i / 2]}; tick(&clock, 0.5);) {
            nb_squash_update(&squash, 0);
            nb_squash_update(&squash, bad_amounts[i / 2]);
            nb_squash_update(&squash, clock.dt);
            nb_vec3 flat = nb_squash_scale_2d(&squash), solid = nb_squash_scale_3d(&squash);
            assert_near(flat.y, 1 + (i % 2 ? 0.25 : -0.4) * exp(-12 * clock.now), 1e-6);
            assert_near(flat.x * flat.y, 1, 1e-6);
            assert_near(solid.x * solid.y * solid.z, 1, 1e-6);
            assert_true(flat.z == 1 && solid.y == flat.y && solid.x == solid.z);
        }
        nb_squash_update(&squash, 10);
        assert_exactly(nb_squash_scale_3d(&squash).x, 1);
    }
}

static void a_freeze_takes_the_same_time_at_every_frame_rate(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * NB_COUNT(frame_rates); i++) {
        nb_freeze freeze = nb_freeze_make(nb_freeze_defaults());
        if (i % 2)
            freeze.def.time_scale = 0.25f;
        nb_freeze_start(&freeze, 0.08f);
        nb_freeze_start(&freeze, 0.05f);
        double game_time = 0;
        for (frame_clock clock = {.fps = frame_rates[i / 2]}; tick(&clock, 1);) {
            game_time += nb_freeze_update(&freeze, clock.dt);
            assert_near(game_time, clock.now - fmin(clock.now, 0.08) * (i % 2 ? 0.75 : 1), 1e-6);
        }
    }
}

static void a_freeze_ignores_bad_input(void **state) {
    (void)state;
    nb_freeze freeze = nb_freeze_make(nb_freeze_defaults());
    nb_freeze_start(&freeze, 0.5f);
    for (size_t i = 0; i < NB_COUNT(bad_amounts); i++) {
        nb_freeze_start(&freeze, bad_amounts[i]);
        assert_exactly(nb_freeze_update(&freeze, bad_amounts[i]), 0);
    }
    assert_exactly(nb_freeze_update(&freeze, 0), 0);
    assert_exactly(nb_freeze_update(&freeze, 10), 9.5);
}

static void sway_is_a_figure_of_eight_at_first_and_after_three_days(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * NB_COUNT(frame_rates); i++) {
        nb_sway sway = nb_sway_make(nb_sway_defaults(1));
        frame_clock clock = {.fps = frame_rates[i / 2], .now = i % 2 ? THREE_DAYS : 0};
        nb_sway_update(&sway, 9, (float)clock.now);
        for (double end = clock.now + 4; tick(&clock, end);) {
            nb_sway_update(&sway, 9, clock.dt);
            double weight = 1 - exp(-8 * clock.now);
            assert_near(nb_sway_offset(&sway).x, weight * 1 * sin(4 * clock.now), 1e-6);
            assert_near(nb_sway_offset(&sway).y, weight * 0.5 * sin(8 * clock.now), 1e-6);
        }
    }
}

static void sway_is_weighted_by_the_walking_speed(void **state) {
    (void)state;
    nb_sway sway = nb_sway_make(nb_sway_defaults(16));
    nb_sway_update(&sway, 16, 10);
    assert_near(nb_sway_offset(&sway).x, 0.25 * 16 * sin(40), 1e-5);
    assert_near(nb_sway_offset(&sway).y, 0.25 * 8 * sin(80), 1e-5);
    nb_sway_update(&sway, 0, 10);
    assert_exactly(nb_sway_offset(&sway).x, 0);
}

static void sway_survives_bad_input_and_a_change_of_speed(void **state) {
    (void)state;
    nb_sway sway = nb_sway_make(nb_sway_defaults(1));
    nb_sway_update(&sway, 4, 100);
    nb_sway_update(&sway, 0, 0);
    for (size_t i = 0; i < NB_COUNT(bad_amounts); i++) {
        nb_sway_update(&sway, bad_amounts[i], 0.1f);
        nb_sway_update(&sway, 0, bad_amounts[i]);
        sway.def.speed = sway.def.rate = sway.def.full_speed = bad_amounts[i];
        nb_sway_update(&sway, 4, 0.1f);
        sway.def = nb_sway_defaults(1);
    }
    sway.def.speed = 7;
    nb_sway_update(&sway, 4, 0.01f);
    assert_near(nb_sway_offset(&sway).x, sin(400.07), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(squash_grows_with_the_landing_speed),
        cmocka_unit_test(squash_and_stretch_keep_area_and_volume_and_ease_back),
        cmocka_unit_test(a_freeze_takes_the_same_time_at_every_frame_rate),
        cmocka_unit_test(a_freeze_ignores_bad_input),
        cmocka_unit_test(sway_is_a_figure_of_eight_at_first_and_after_three_days),
        cmocka_unit_test(sway_is_weighted_by_the_walking_speed),
        cmocka_unit_test(sway_survives_bad_input_and_a_change_of_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
