/* Shake and its causes. tests/program/test_runtime.py has the statistics over many seeds. */
#include "motion.h"

#include "runtime/lattice.h"

typedef struct {
    float of[6];
} channels;

static channels read_channels(const nb_shake *shake) {
    nb_pose p = nb_shake_offset(shake);
    return (channels){{p.translation.x, p.translation.y, p.translation.z, p.rotation.x, p.rotation.y, p.rotation.z}};
}

static double largest_difference(channels a, channels b) {
    double largest = 0;
    for (int i = 0; i < 6; i++) {
        assert_true(isfinite(a.of[i]) && isfinite(b.of[i]));
        largest = fmax(largest, fabsf(a.of[i] - b.of[i]));
    }
    return largest;
}

static double largest_offset(const nb_shake *shake) {
    return largest_difference(read_channels(shake), (channels){{0}});
}

static nb_volume view_of(const float *voxels, uint32_t width, uint32_t height, uint32_t depth) {
    nb_volume volume = nb_volume_from_raw(voxels, sizeof(float) * width * height * depth,
                                          (nb_volume_layout){width, height, depth, 1, NB_TEXEL_FLOAT32});
    assert_null(volume.error);
    return volume;
}

/* Each test that takes its shake from here runs twice: from noise, and with a state from a volume. */
static nb_shake make_shake(void **state) {
    return *state ? nb_shake_make_from_volume(nb_shake_defaults(1), *state) : nb_shake_make(nb_shake_defaults(1));
}

static nb_shake make_rumble(void **state) {
    nb_shake shake = make_shake(state);
    shake.def.sustain = 1;
    return shake;
}

static int with_volume(void **state) {
    static float voxels[32 * 32 * 32];
    static nb_volume volume;
    nb_noise_def def = nb_noise_defaults(NB_NOISE_SIMPLEX);
    nb_noise noise = nb_noise_make(&def);
    float *voxel = voxels;
    for (int z = 0; z < 32; z++)
        for (int y = 0; y < 32; y++)
            for (int x = 0; x < 32; x++)
                *voxel++ = 7 + nb_noise_sample(&noise, x / 32.0, y / 32.0, z / 32.0);
    volume = view_of(voxels, 32, 32, 32);
    *state = &volume;
    return 0;
}

static void the_ready_sets_have_their_values(void **state) {
    (void)state;
    const nb_shake_def usual = {{8, 8, 8}, {2, 2, 2}, .frequency = 25, .recovery = 1.5f, .exponent = 2, .scale = 1};
    const nb_shake_def blast = {{1, 1, 1}, {15, 15, 10}, .frequency = 25, .recovery = 1.5f, .exponent = 1, .scale = 1};
    const nb_shake_def given[] = {nb_shake_defaults(16), nb_shake_blast_defaults(1)};
    assert_memory_equal(&given[0], &usual, sizeof usual);
    assert_memory_equal(&given[1], &blast, sizeof blast);
}

static void trauma_adds_up_to_one_and_drains_to_exactly_nothing(void **state) {
    for (size_t i = 0; i < NB_COUNT(frame_rates); i++) {
        nb_shake shake = make_shake(state);
        nb_shake_add(&shake, 0.25f);
        nb_shake_add(&shake, 0.5f);
        assert_exactly(nb_shake_trauma(&shake), 0.75);
        nb_shake_add(&shake, 0.5f);
        for (frame_clock clock = {.fps = frame_rates[i]}; tick(&clock, 2.0 / 3);) {
            assert_true(largest_offset(&shake) > 0);
            nb_shake_update(&shake, clock.dt);
            assert_near(nb_shake_trauma(&shake), 1 - 1.5 * clock.now, 2e-6);
        }
        assert_exactly(largest_offset(&shake), 0);
        shake.def.exponent = 0;
        assert_exactly(largest_offset(&shake), 0);
        nb_shake_add(&shake, 1);
        nb_shake_update(&shake, 10);
        assert_exactly(largest_offset(&shake), 0);
    }
}

static void an_offset_is_maximum_times_scale_times_a_power_of_trauma(void **state) {
    nb_shake full = make_rumble(state), part = make_shake(state);
    full.def.translation = full.def.rotation = (nb_vec3){1, 1, 1};
    part.def.translation = (nb_vec3){1, 2, 3};
    part.def.rotation = (nb_vec3){4, 5, 6};
    part.def.exponent = 3;
    part.def.scale = 0.6f;
    nb_shake_add(&part, 0.5f);
    for (int i = 0; i < 6; i++)
        assert_near(read_channels(&part).of[i], read_channels(&full).of[i] * 0.6 * (i + 1) / 8, 1e-6);
    part.def.scale = 0;
    assert_exactly(largest_offset(&part), 0);
}

static void sustain_is_a_floor_under_trauma(void **state) {
    nb_shake shake = make_shake(state);
    shake.def.sustain = 0.25f;
    assert_exactly(nb_shake_trauma(&shake), 0.25);
    nb_shake_add(&shake, 0.5f);
    assert_exactly(nb_shake_trauma(&shake), 0.75);
    nb_shake_update(&shake, 10);
    assert_exactly(nb_shake_trauma(&shake), 0.25);
    shake.def.sustain = 0;
    nb_shake_update(&shake, 0.1f);
    assert_near(nb_shake_trauma(&shake), 0.1, 1e-6);
}

static void a_moment_looks_the_same_at_every_frame_rate(void **state) {
    for (size_t i = 0; i < NB_COUNT(frame_rates); i++) {
        nb_shake start = make_shake(state);
        nb_shake_add(&start, 1);
        nb_shake stepped = start;
        frame_clock clock = {.fps = frame_rates[i]};
        for (int moment = 1; moment <= 3; moment++) {
            while (tick(&clock, moment / 6.0))
                nb_shake_update(&stepped, clock.dt);
            nb_shake at_once = start;
            nb_shake_update(&at_once, (float)moment / 6);
            assert_near(largest_difference(read_channels(&stepped), read_channels(&at_once)), 0, 1e-4);
        }
    }
}

/* How much the channels change from frame to frame. */
typedef struct {
    double least, mean, most;
} changes;

static changes watch(nb_shake *shake, int frames, float dt) {
    changes seen = {HUGE_VAL, 0, 0};
    for (int frame = 0; frame < frames; frame++) {
        channels before = read_channels(shake);
        nb_shake_update(shake, dt);
        double change = largest_difference(before, read_channels(shake));
        seen = (changes){fmin(seen.least, change), seen.mean + change / frames, fmax(seen.most, change)};
    }
    return seen;
}

static void a_frequency_equal_to_the_frame_rate_still_shakes(void **state) {
    for (uint32_t seed = 0; seed < 50; seed++) {
        nb_shake shake = make_rumble(state);
        shake.def.seed = seed;
        shake.def.frequency = 64; /* so that each frame is exactly one cycle */
        double squares[6] = {0};
        for (int frame = 0; frame < 256; frame++) {
            channels before = read_channels(&shake);
            nb_shake_update(&shake, 1.0f / 64);
            channels after = read_channels(&shake);
            for (int i = 0; i < 6; i++)
                squares[i] += pow((after.of[i] - before.of[i]) / (i < 3 ? 0.5 : 2), 2);
        }
        for (int i = 0; i < 6; i++)
            assert_between(sqrt(squares[i] / 256), 0.3, 1);
    }
}

/* At 100 frames to a cycle, no step of smooth noise reaches a tenth of the 2 degrees. */
static void motion_is_as_smooth_after_three_days(void **state) {
    nb_shake fresh = make_rumble(state), old = fresh;
    nb_shake_update(&old, THREE_DAYS);
    changes first = watch(&fresh, 20000, 0.0004f), later = watch(&old, 20000, 0.0004f);
    assert_between(later.mean / first.mean, 0.9, 1.1);
    assert_between(later.least, 1e-5, 1);
    assert_between(later.most, 0, 1.3 * first.most);
    assert_between(first.most, 0, 0.2);
}

static void a_change_of_frequency_does_not_jump(void **state) {
    nb_shake shake = make_rumble(state);
    nb_shake_update(&shake, 1000.3f);
    channels before = read_channels(&shake);
    shake.def.frequency = 2.5f;
    nb_shake_update(&shake, 0.0004f);
    assert_between(largest_difference(before, read_channels(&shake)), 1e-5, 0.02);
}

static void no_time_and_bad_input_change_nothing(void **state) {
    nb_shake shake = make_shake(state);
    nb_shake_add(&shake, 0.8f);
    nb_shake_update(&shake, 0.1f);
    const nb_shake before = shake;
    nb_shake_update(&shake, 0);
    for (size_t i = 0; i < NB_COUNT(bad_amounts); i++) {
        nb_shake_update(&shake, bad_amounts[i]);
        nb_shake_add(&shake, bad_amounts[i]);
    }
    assert_exactly(shake.trauma, before.trauma);
    assert_exactly(shake.phase, before.phase);
}

static void a_bad_setting_or_an_endless_frame_poisons_nothing(void **state) {
    nb_shake shake = make_rumble(state);
    nb_shake_def good = shake.def, *def = &shake.def;
    float *settings[] = {&def->translation.x, &def->rotation.z, &def->frequency, &def->recovery,
                         &def->exponent,      &def->sustain,    &def->scale};
    for (size_t i = 0; i < NB_COUNT(settings) * NB_COUNT(bad_amounts); i++) {
        *settings[i % NB_COUNT(settings)] = bad_amounts[i / NB_COUNT(settings)];
        nb_shake_update(&shake, i % 2 ? 0.1f : 3e38f);
        assert_between(largest_offset(&shake), 0, 2);
        *def = good;
        assert_between(watch(&shake, 10, 0.01f).least, 0.01, 4);
    }
}

static void the_noise_is_the_point_samplers_perlin(void **state) {
    nb_shake shake = make_rumble(state);
    uint32_t seed = nb_reseed(shake.def.seed, 3);
    const nb_lattice lattice = {.seed = {seed, 0, 0}};
    for (int frame = 0; frame < 500; frame++) {
        nb_shake_update(&shake, 0.013f);
        const double position[3] = {shake.phase + seed / 4294967296.0, 1.0 / 3, 0};
        double noise = nb_perlin_octave(&lattice, position) / NB_PERLIN_SCALE * shake.gain;
        assert_near(nb_shake_offset(&shake).rotation.x, 2 * fmax(-1, fmin(noise, 1)), 1e-5);
    }
}

/* A volume that is one wave along an axis changes sign twice for each width that a channel travels along that axis. */
static void channels_cross_a_quarter_of_a_volume_per_cycle_each_its_own_way(void **state) {
    (void)state;
    float wave[64];
    for (int i = 0; i < 64; i++)
        wave[i] = (float)(3 + sin(TAU * i / 64));
    double widths[6][3] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        nb_volume volume = view_of(wave, axis == 0 ? 64 : 1, axis == 1 ? 64 : 1, axis == 2 ? 64 : 1);
        nb_shake shake = make_rumble(&(void *){&volume});
        for (int frame = 0; frame < 8000; frame++) { /* 2,000 cycles */
            channels before = read_channels(&shake);
            nb_shake_update(&shake, 0.01f);
            channels after = read_channels(&shake);
            for (int i = 0; i < 6; i++)
                widths[i][axis] += ((before.of[i] < 0) != (after.of[i] < 0)) / 2.0 / 2000;
        }
    }
    for (int i = 0; i < 6; i++) {
        const double *a = widths[i];
        assert_near(hypot(a[0], hypot(a[1], a[2])), 0.25, 0.005);
        for (int j = 0; j < i; j++)
            assert_between(hypot(a[0] - widths[j][0], hypot(a[1] - widths[j][1], a[2] - widths[j][2])), 0.025, 1);
    }
}

static void odd_volumes_give_sound_offsets(void **state) {
    (void)state;
    const struct {
        float voxels[4];
        bool moves;
    } cases[] = {{{0.3f, 0.3f, 0.3f, 0.3f}, false},
                 {{NAN, NAN, INFINITY, NAN}, false},
                 {{0, 1, NAN, 0.5f}, true},
                 {{-3e38f, 0, 3e38f, 0}, true},
                 {{0, 1e-44f, 0, 0}, false}};
    for (size_t i = 0; i < NB_COUNT(cases); i++) {
        nb_volume volume = view_of(cases[i].voxels, 4, 1, 1);
        nb_shake shake = make_rumble(&(void *){&volume});
        assert_between(watch(&shake, 100, 0.01f).most, cases[i].moves ? 0.1 : 0, cases[i].moves ? 4 : 0);
    }
    nb_volume refused = nb_volume_from_ktx2("", 0);
    nb_shake fallback = make_rumble(&(void *){&refused}), plain = make_rumble(&(void *){NULL});
    assert_exactly(largest_difference(read_channels(&fallback), read_channels(&plain)), 0);
}

static void an_explosion_fades_with_distance(void **state) {
    (void)state;
    const double quarters[4][6] = {[NB_FALLOFF_DOME] = {0.6, 0.5625, 0.45, 0.2625, 0, 0},
                                   [NB_FALLOFF_LINEAR] = {0.6, 0.45, 0.3, 0.15, 0, 0},
                                   [NB_FALLOFF_SPIKE] = {0.6, 0.3375, 0.15, 0.0375, 0, 0},
                                   [NB_FALLOFF_SMOOTHSTEP] = {0.6, 0.50625, 0.3, 0.09375, 0, 0}};
    nb_explosion_def explosion = nb_explosion_defaults(1);
    assert_int_equal(explosion.falloff, NB_FALLOFF_DOME);
    for (size_t i = 0; i < NB_COUNT(bad_amounts); i++)
        assert_exactly(nb_explosion_trauma(&explosion, bad_amounts[i]), 0);
    for (int falloff = 0; falloff < 4; falloff++) {
        explosion.falloff = (nb_falloff)falloff;
        for (int i = 0; i < 6; i++)
            assert_near(nb_explosion_trauma(&explosion, 45 * (float)i / 4), quarters[falloff][i], 1e-6);
    }
    assert_exactly(nb_explosion_defaults(16).range, 720);
}

static void a_landing_shakes_for_the_fall_beyond_a_jump(void **state) {
    const float drops[] = {2, 5, 9, 100}, traumas[] = {0, 0.10f, 0.60f, 1};
    const nb_landing_def landing = nb_landing_defaults(1), in_pixels = nb_landing_defaults(16);
    double offsets[4];
    for (int i = 0; i < 4; i++) {
        assert_near(nb_landing_trauma(&in_pixels, 16 * drops[i]), traumas[i], 1e-6);
        assert_exactly(nb_landing_trauma(&landing, bad_amounts[i]), 0);
        nb_shake shake = make_shake(state);
        nb_shake_add(&shake, nb_landing_trauma(&landing, drops[i]));
        assert_near(nb_shake_trauma(&shake), traumas[i], 1e-6);
        offsets[i] = largest_offset(&shake);
    }
    assert_near(offsets[2] / offsets[1], 36, 1e-3);
}

#define FROM_BOTH(test) cmocka_unit_test(test), cmocka_unit_test_setup(test, with_volume)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ready_sets_have_their_values),
        FROM_BOTH(trauma_adds_up_to_one_and_drains_to_exactly_nothing),
        FROM_BOTH(an_offset_is_maximum_times_scale_times_a_power_of_trauma),
        FROM_BOTH(sustain_is_a_floor_under_trauma),
        FROM_BOTH(a_moment_looks_the_same_at_every_frame_rate),
        FROM_BOTH(a_frequency_equal_to_the_frame_rate_still_shakes),
        FROM_BOTH(motion_is_as_smooth_after_three_days),
        FROM_BOTH(a_change_of_frequency_does_not_jump),
        FROM_BOTH(no_time_and_bad_input_change_nothing),
        FROM_BOTH(a_bad_setting_or_an_endless_frame_poisons_nothing),
        cmocka_unit_test(the_noise_is_the_point_samplers_perlin),
        cmocka_unit_test(channels_cross_a_quarter_of_a_volume_per_cycle_each_its_own_way),
        cmocka_unit_test(odd_volumes_give_sound_offsets),
        cmocka_unit_test(an_explosion_fades_with_distance),
        cmocka_unit_test(a_landing_shakes_for_the_fall_beyond_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
