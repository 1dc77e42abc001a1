/* What the camera shows: the height that it follows, the world's bounds, and whole pixels. */
#include "motion.h"

static const nb_vec3 origin = {0, 0, 0};

/* One unbroken curve through the air from one height to another, with its top `clearance` above the higher. Then a
 * second's rest. Returns the distance that the view went. */
static double hop(nb_camera *camera, double from, double to, double clearance, int fps) {
    const double gravity = 50, up = camera->def.y_down ? -1 : 1, top = fmax(from, to) + clearance;
    const double rise = sqrt(2 * (top - from) / gravity), flight = rise + sqrt(2 * (top - to) / gravity);
    double travel = 0;
    for (frame_clock clock = {.fps = fps}; tick(&clock, flight + 1);) {
        bool landed = clock.now >= flight;
        double height = landed ? to : top - gravity / 2 * (clock.now - rise) * (clock.now - rise);
        double before = nb_camera_view(camera, origin).y;
        nb_camera_update(camera, (nb_vec3){0, (float)(up * height), 0}, landed, clock.dt);
        travel += fabs(nb_camera_view(camera, origin).y - before);
    }
    return travel;
}

static void three_steps_up_and_a_drop_move_the_view_by_twelve(void **state) {
    (void)state;
    for (size_t i = 0; i < 4 * NB_COUNT(frame_rates); i++) {
        nb_camera camera = nb_camera_make(nb_camera_defaults(1), origin);
        camera.def.y_down = i & 1;
        camera.def.follow = i & 2 ? NB_FOLLOW_LOCKED : NB_FOLLOW_SPRING;
        int fps = frame_rates[i / 4];
        assert_exactly(hop(&camera, 0, 0, 4, fps), 0);
        double travel = 0;
        for (int step = 0; step < 3; step++)
            travel += hop(&camera, 2 * step, 2 * step + 2, 1.5, fps);
        assert_near(nb_camera_position(&camera).y, camera.def.y_down ? -6 : 6, 1e-4);
        assert_near(travel + hop(&camera, 6, 0, 0, fps), 12.0, 1e-3);
    }
}

static void without_height_on_landing_the_view_follows_each_jump(void **state) {
    (void)state;
    nb_camera camera = nb_camera_make(nb_camera_defaults(1), origin);
    camera.def.follow = NB_FOLLOW_LOCKED;
    camera.def.height_on_landing = false;
    assert_near(hop(&camera, 0, 0, 4, 60), 8, 0.01);
}

static void a_fall_is_followed_once_it_is_over_three_units(void **state) {
    (void)state;
    const float depths[][2] = {{-20, 0}, {1, 0}, {3, 0}, {3.25f, 0.5f}, {6, 6}, {50, 50}, {2, 0}};
    for (int down = -1; down <= 1; down += 2) {
        nb_camera camera = nb_camera_make(nb_camera_defaults(1), origin);
        camera.def.y_down = down > 0;
        for (size_t i = 0; i < NB_COUNT(depths); i++) {
            nb_camera_update(&camera, (nb_vec3){0, (float)down * depths[i][0], 0}, false, 10);
            assert_near(nb_camera_position(&camera).y, (float)down * depths[i][1], 1e-5);
        }
    }
}

static nb_camera bounded_camera(float left, float right, float width, float pixel_size) {
    nb_camera_def def = nb_camera_defaults(1);
    def.bounds.min.x = left;
    def.bounds.max.x = right;
    def.view_size.x = width;
    def.pixel_size = pixel_size;
    return nb_camera_make(def, origin);
}

static void bounds_hold_the_edges_of_the_shaken_view(void **state) {
    (void)state;
    /* The pixel size, and the furthest that the middle of the view gets each way. */
    const float cases[][3] = {{0, -5.3f, 25.3f}, {0.5f, -5, 25}, {0.01f, -5.3f, 25.3f}};
    for (size_t i = 0; i < NB_COUNT(cases); i++) {
        nb_camera camera = bounded_camera(-10.3f, 30.3f, 10, cases[i][0]);
        double least = 0, most = 0;
        for (frame_clock clock = {.fps = JITTERY}; tick(&clock, 20);) {
            nb_camera_update(&camera, (nb_vec3){(float)(10 + 40 * sin(clock.now)), 0, 0}, true, clock.dt);
            nb_vec3 shake = {(float)(4 * next_random(&clock.random) - 2), 0, 0};
            least = fmin(least, nb_camera_view(&camera, shake).x);
            most = fmax(most, nb_camera_view(&camera, shake).x);
            assert_between(nb_camera_position(&camera).x, -5.30001, 25.30001);
        }
        assert_near(least, cases[i][1], 1e-5);
        assert_near(most, cases[i][2], 1e-5);
    }
}

static void a_world_smaller_than_the_view_is_centred(void **state) {
    (void)state;
    nb_camera camera = bounded_camera(2, 8, 10, 0);
    assert_exactly(nb_camera_view(&camera, (nb_vec3){1, 1, 0}).x, 5);
    assert_exactly(nb_camera_view(&camera, (nb_vec3){1, 1, 0}).y, 1);
    nb_camera_update(&camera, (nb_vec3){50, 0, 0}, true, 0.5f);
    assert_exactly(nb_camera_position(&camera).x, 5);
}

static void the_edges_of_the_view_lie_on_pixels(void **state) {
    (void)state;
    nb_camera camera = bounded_camera(-100, 100, 20.25f, 0.25f); /* an odd number of pixels wide */
    for (frame_clock clock = {.fps = 60}; tick(&clock, 10);) {
        nb_camera_update(&camera, (nb_vec3){(float)(9 * sin(clock.now)), 0, 0}, true, clock.dt);
        nb_vec3 shake = {(float)next_random(&clock.random), 0, 0};
        double view = nb_camera_view(&camera, shake).x, edge = (view - 10.125) / 0.25;
        assert_exactly(edge, round(edge));
        assert_near(view, nb_camera_position(&camera).x + shake.x, 1.5 * 0.25);
    }
}

static void a_steady_target_keeps_its_pixel_on_screen(void **state) {
    (void)state;
    const double speeds[] = {144, 37.3, -91.7, 5.1, 400.9};
    for (size_t i = 0; i < NB_COUNT(speeds) * NB_COUNT(frame_rates); i++) {
        nb_camera camera = nb_camera_make(nb_camera_defaults(16), origin);
        camera.def.pixel_size = 1;
        double speed = speeds[i % NB_COUNT(speeds)], on_screen = 0, last_view = 0;
        int changes = 0;
        for (frame_clock clock = {.fps = frame_rates[i / NB_COUNT(speeds)]}; tick(&clock, 20);) {
            float x = (float)(speed * clock.now);
            nb_camera_update(&camera, (nb_vec3){x, 0, 0}, true, clock.dt);
            double view = nb_camera_view(&camera, origin).x;
            assert_true((view - last_view) * speed >= 0);
            changes += clock.now > 10 && floor(x + 0.5) - view != on_screen;
            on_screen = floor(x + 0.5) - view;
            last_view = view;
        }
        assert_int_equal(changes, 0);
    }
}

static void a_resting_view_keeps_its_pixel_while_the_target_moves(void **state) {
    (void)state;
    nb_camera camera = nb_camera_make(nb_camera_defaults(16), origin);
    camera.def.pixel_size = 1;
    nb_camera_update(&camera, (nb_vec3){108.3f, 0, 0}, true, 10);
    for (frame_clock clock = {.fps = 60}; tick(&clock, 3);) {
        nb_camera_update(&camera, (nb_vec3){(float)(101 + 7 * cos(5 * clock.now)), 0, 0}, true, clock.dt);
        assert_exactly(nb_camera_view(&camera, origin).x, 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_steps_up_and_a_drop_move_the_view_by_twelve),
        cmocka_unit_test(without_height_on_landing_the_view_follows_each_jump),
        cmocka_unit_test(a_fall_is_followed_once_it_is_over_three_units),
        cmocka_unit_test(bounds_hold_the_edges_of_the_shaken_view),
        cmocka_unit_test(a_world_smaller_than_the_view_is_centred),
        cmocka_unit_test(the_edges_of_the_view_lie_on_pixels),
        cmocka_unit_test(a_steady_target_keeps_its_pixel_on_screen),
        cmocka_unit_test(a_resting_view_keeps_its_pixel_while_the_target_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
