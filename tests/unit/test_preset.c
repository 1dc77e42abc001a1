/* What the preset reader hands to its callers. The language itself is tested through the program. */
#include "library/preset.h"
#include "ops/operations.h"

#include <fenv.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char TEXT[] = "{\"size\": [8, 4, 2], \"tile\": \"zx\", \"seed\": 7, // three channels\n"
                           " \"channels\": [\n"
                           "  {\"file\": \"a.raw\", \"channel\": \"g\", \"scale\": \"fit\"},\n"
                           "  {\"blend\": \"add\", \"base\": {\"file\": \"a.raw\"}, \"top\": 0.25, \"seed\": 9},\n"
                           "  {\"file\": \"a.raw\", \"input\": {\"size\": 3, \"format\": \"r16\"}}],\n"
                           " \"outputs\": [{\"path\": \"x\\\\y.ktx2\", \"mips\": false, \"flip-y\": true}]}";

static nb_preset *parse(const char *text) {
    nb_preset_def def = nb_preset_defaults();
    def.path = "lib/Fog.json";
    def.text = text;
    return nb_preset_create(&def);
}

static const nb_field *channel(const nb_preset *preset, int index) {
    return nb_preset_checked(preset)->recipe.root->source->operands[index].field;
}

static void test_recipe(void **state) {
    (void)state;
    nb_preset *made = parse(TEXT);
    const nb_checked_preset *preset = nb_preset_checked(made);
    assert_true(preset->valid);
    assert_string_equal(preset->name, "Fog");
    assert_string_equal(preset->text, TEXT);

    const nb_recipe *recipe = &preset->recipe;
    assert_true(nb_extent_equal(recipe->info.size, (nb_extent){{8, 4, 2}}));
    assert_true(recipe->info.tile[0] && !recipe->info.tile[1] && recipe->info.tile[2]);
    assert_int_equal(recipe->info.channels, 3);
    assert_string_equal(nb_voxel_format_name(recipe->info.format), "rgba8");
    assert_int_equal(recipe->root->seed, 7);
    assert_int_equal(channel(made, 1)->seed, 9);
    const nb_file_def *first = channel(made, 0)->source->settings, *last = channel(made, 2)->source->settings;
    assert_true(first->scale.fit && first->channel == 1);

    const nb_field *base = channel(made, 1)->source->operands[0].field;
    assert_string_equal(base->place.key, "channels.1.base");
    assert_true(base->place.line == 4 && base->place.column == 20);

    /* A file is one input however often it is named, unless it is described differently. */
    assert_int_equal(recipe->input_count, 2);
    assert_true(((const nb_file_def *)base->source->settings)->input == 0 && last->input == 1);
    assert_string_equal(recipe->inputs[0].path, "lib/a.raw");
    assert_true(recipe->inputs[1].hint.size.side[2] == 3 && recipe->inputs[1].hint.format.type == NB_UNORM16);

    assert_int_equal(preset->output_count, 1);
    assert_string_equal(preset->outputs[0].name, "x/y.ktx2");
    assert_int_equal(preset->outputs[0].options.given, NB_OPTION_MIPS | NB_OPTION_FLIP_Y);
    nb_preset_destroy(made);
}

static void test_files_that_were_tried_are_listed(void **state) {
    (void)state;
    nb_preset *made = parse("{\"channels\": [{\"preset\": \"absent.json\"}, {\"preset\": \"absent.json\"}]}");
    const nb_checked_preset *preset = nb_preset_checked(made);
    assert_false(preset->valid);
    assert_int_equal(nb_preset_diagnostics(made)->status, NB_SYSTEM);
    assert_int_equal(preset->file_count, 2);
    assert_string_equal(preset->files[0], "lib/Fog.json");
    assert_string_equal(preset->files[1], "lib/absent.json");
    nb_preset_destroy(made);
}

static void test_every_truncation_is_invalid(void **state) {
    (void)state;
    for (size_t size = 1; size < strlen(TEXT); size++) {
        char *cut = calloc(size + 1, 1); /* so that a sanitizer sees a read past the end */
        assert_non_null(cut);
        nb_preset *preset = parse(memcpy(cut, TEXT, size));
        assert_false(nb_preset_is_valid(preset));
        assert_int_equal(nb_preset_diagnostics(preset)->status, NB_INVALID);
        assert_true(nb_preset_message(preset, 0).line > 0);
        nb_preset_destroy(preset);
        free(cut);
    }
}

typedef struct {
    int left, live;
} counter;

static void *counted_allocate(void *context, size_t size) {
    counter *count = context;
    if (count->left-- == 0)
        return NULL;
    count->live++;
    return malloc(size);
}

static void counted_release(void *context, void *memory) {
    ((counter *)context)->live--;
    free(memory);
}

static void test_each_lent_allocation_may_fail(void **state) {
    (void)state;
    static const char *const texts[] = {TEXT, "{\"preset\": \"shield.json\"}", "{a: 0,5 'noise': \"x\", \"b\": [1}",
                                        "{\"noise\": \"perlim\", \"zzz\": 1 \"preset\": \"preset.json\"}"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        counter count = {0};
        nb_preset_def def = {.text = texts[i], .allocator = {counted_allocate, counted_release, &count}};
        def.settings = (const char *const[]){"size=4,4,4", "size.1=2", "base.seed=1"};
        def.setting_count = i == 1 ? 3 : 2;
        int failures = 0;
        for (bool made = false; !made; failures++) {
            count.left = failures;
            nb_preset *preset = nb_preset_create(&def);
            made = preset != NULL;
            assert_int_equal(made, count.left >= 0);
            assert_int_equal(nb_preset_is_valid(preset), made && i < 2);
            nb_preset_destroy(preset);
            assert_int_equal(count.live, 0);
        }
        assert_true(failures > 10);
    }
}

static void test_numbers_are_rounded_to_nearest_in_any_mode(void **state) {
    (void)state;
    static const double expected[] = {0.1, 0.3, 123.456e-2, 4.9406564584124654e-324};
    assert_int_equal(fesetround(FE_DOWNWARD), 0);
    nb_preset *preset = parse("{\"channels\": [0.1, \" +.3 \", 123.456E-2, 0.5e-323]}");
    assert_int_equal(fegetround(), FE_DOWNWARD);
    fesetround(FE_TONEAREST);
    assert_true(nb_preset_is_valid(preset));
    for (int i = 0; i < 4; i++)
        assert_memory_equal(channel(preset, i)->source->settings, &expected[i], sizeof(double));
    nb_preset_destroy(preset);
}

static void answer_request(void *context, nb_preset_request *request) {
    (void)context;
    if (strcmp(request->path, "lib/fire.json") == 0)
        request->text = "\xef\xbb\xbf{\"shape\": \"box\"}";
    if (strcmp(request->path, "lib/marble.json") == 0)
        request->error = "it is locked";
}

static void test_the_callback_comes_before_the_shipped_presets(void **state) {
    (void)state;
    nb_preset_def def = {.path = "lib/a.json", .read_preset = answer_request};
    def.text = "{\"channels\": [{\"preset\": \"fire.json\"}, {\"preset\": \"fuzzy.json\"}]}";
    nb_preset *preset = nb_preset_create(&def);
    assert_true(nb_preset_is_valid(preset));
    assert_ptr_equal(channel(preset, 0)->source->type, &nb_op_shape);
    assert_ptr_equal(channel(preset, 1)->source->type, &nb_op_noise);
    nb_preset_destroy(preset);

    def.text = "{\"preset\": \"marble.json\"}";
    preset = nb_preset_create(&def);
    nb_message message = nb_preset_message(preset, 0);
    assert_string_equal(message.text, "lib/a.json:1:12: error: preset: lib/marble.json: cannot read: it is locked");
    assert_string_equal(message.key, "preset");
    assert_string_equal(nb_preset_message(preset, 1).text, "");
    nb_preset_destroy(preset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_recipe),
        cmocka_unit_test(test_each_lent_allocation_may_fail),
        cmocka_unit_test(test_numbers_are_rounded_to_nearest_in_any_mode),
        cmocka_unit_test(test_the_callback_comes_before_the_shipped_presets),
        cmocka_unit_test(test_files_that_were_tried_are_listed),
        cmocka_unit_test(test_every_truncation_is_invalid),
    };
    return cmocka_run_group_tests_name("preset", tests, NULL, NULL);
}
