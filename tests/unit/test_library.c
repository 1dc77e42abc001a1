/* The public interface under stress: threads, floating-point modes, failing allocations, budgets and cancelling. */
#define _POSIX_C_SOURCE 200809L
#include "library/noisebake_bake.h"

#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { THREADS = 8, WORKERS = 3 };

#define WISPS "{\"noise\": \"simplex\", \"frequency\": 2, \"octaves\": 2, \"renormalize\": true}"
#define WARPED(field, seed) "{" field ", \"seed\": " #seed ", \"warp\": {\"by\": " WISPS ", \"amount\": 0.03}}"

/* Between them they have every kind of pass, cache, window and message. */
static const char *const presets[THREADS] = {
    "{\"size\": [29, 11, 70], \"blend\": \"overlay\", \"base\": " WISPS ", \"renormalize\": true, \"top\": " WARPED(
        "\"noise\": \"worley\", \"equalize\": true", 1) ", \"opacity\": {\"noise\": \"perlin\", \"amplitude\": 4}}",
    "{\"preset\": \"shield.json\", \"size\": 20}",
    "{\"size\": [9, 5, 80], \"noise\": \"perlin\", \"vector\": \"curl\", \"format\": \"rgba16f\", \"octaves\": 4}",
    "{\"size\": 12, \"noise\": \"value\", \"colors\": [[0, \"#000\"], [0.4, \"#f60\"], [1, \"#fff8\"]]}",
    "{\"size\": 10, \"channels\": [" WISPS ", " WISPS ", 0.25]}",
    "{\"size\": [7, 7, 7], \"file\": \"ramp.raw\", \"scale\": 0.01, \"equalize\": true}",
    "{\"size\": 16, \"blend\": \"add\", \"base\": " WARPED("\"noise\": \"value\"", 1) ", \"top\": " WARPED(
        "\"shape\": \"box\"", 2) ", \"opacity\": " WARPED("\"noise\": \"value\"",
                                                          3) ", \"warp\": {\"by\": 0.3, \"amount\": 1}}",
    /* Its voxels are subnormal. */
    "{\"size\": 16, \"noise\": \"simplex\", \"format\": \"r32f\", \"power\": 0.3, \"range\": [0, 1.1e-39]}",
};

static void read_volume(void *context, nb_volume_request *request) {
    (void)context;
    static const char voxels[40 * 40 * 40] = "any bytes will do";
    request->volume = nb_volume_from_raw(voxels, sizeof voxels, (nb_volume_layout){40, 40, 40, 1, NB_TEXEL_UNORM8});
}

static nb_preset *create(const char *text, nb_allocator allocator) {
    nb_preset_def def = nb_preset_defaults();
    def.text = text;
    def.allocator = allocator;
    return nb_preset_create(&def);
}

typedef struct {
    nb_result result;
    uint64_t hash;
} outcome;

static outcome bake(const nb_preset *preset, nb_bake_def def) {
    def.read_volume = read_volume;
    def.capacity = nb_preset_info(preset).bytes;
    unsigned char *voxels = def.voxels = calloc(def.capacity + 1, 1);
    outcome baked = {nb_bake(preset, &def), 0};
    for (size_t i = 0; voxels && i < def.capacity; i++)
        baked.hash = (baked.hash ^ voxels[i]) * 0x100000001b3u;
    free(voxels);
    return baked;
}

static outcome create_and_bake(const char *text, nb_bake_def def) {
    nb_preset *preset = create(text, def.allocator);
    outcome baked = preset ? bake(preset, def) : (outcome){NB_RESULT_OUT_OF_MEMORY, 0};
    nb_preset_destroy(preset);
    return baked;
}

static void assert_as_alone(outcome baked, const char *text) {
    outcome alone = create_and_bake(text, nb_bake_defaults());
    assert_int_equal(alone.result, NB_RESULT_OK);
    assert_int_equal(baked.result, NB_RESULT_OK);
    assert_int_not_equal(alone.hash, 0);
    assert_int_equal(baked.hash, alone.hash);
}

static void flush_to_zero_and_round_up(void) {
    fesetround(FE_UPWARD);
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

typedef struct {
    nb_bake_task *task;
    void *context;
    int count, worker;
} share;

/* Each worker takes every third item, from the last to the first. */
static void *do_share(void *argument) {
    const share *own = argument;
    flush_to_zero_and_round_up();
    for (int i = own->count - 1 - own->worker; i >= 0; i -= WORKERS)
        own->task(own->context, i, i + 1, own->worker);
    return NULL;
}

static void parallel_for(void *context, int count, nb_bake_task *task, void *task_context) {
    (void)context;
    pthread_t threads[WORKERS];
    share shares[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        shares[i] = (share){task, task_context, count, i};
        if (pthread_create(&threads[i], NULL, do_share, &shares[i]) != 0)
            abort();
    }
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);
}

static nb_bake_def with_threads(void) {
    nb_bake_def def = nb_bake_defaults();
    def.tasks = (nb_task_system){parallel_for, WORKERS, NULL};
    return def;
}

typedef struct {
    const char *text;
    const nb_preset *shared;
    outcome own, common;
} caller;

static void *call(void *argument) {
    caller *self = argument;
    self->own = create_and_bake(self->text, nb_bake_defaults());
    self->common = bake(self->shared, nb_bake_defaults());
    return NULL;
}

static void test_threads_bake_their_own_presets_and_a_shared_one(void **state) {
    (void)state;
    nb_preset *shared = create(presets[0], (nb_allocator){0});
    pthread_t threads[THREADS];
    caller callers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        callers[i] = (caller){.text = presets[i], .shared = shared};
        assert_int_equal(pthread_create(&threads[i], NULL, call, &callers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_as_alone(callers[i].own, presets[i]);
        assert_as_alone(callers[i].common, presets[0]);
    }
    nb_preset_destroy(shared);
}

static void test_the_floating_point_mode_changes_nothing_and_is_kept(void **state) {
    (void)state;
    for (int i = 0; i < THREADS; i++) {
        flush_to_zero_and_round_up();
        outcome alone = create_and_bake(presets[i], nb_bake_defaults());
        outcome lent = create_and_bake(presets[i], with_threads());
        int rounding = fegetround();
        volatile float tiny = 1e-30f, product = tiny * 1e-10f;
        fesetenv(FE_DFL_ENV);
        assert_int_equal(rounding, FE_UPWARD);
#ifdef __SSE__
        assert_true(product == 0);
#endif
        (void)product;
        assert_as_alone(alone, presets[i]);
        assert_as_alone(lent, presets[i]);
    }
}

/* Each block starts with its size. */
static struct {
    long calls, failing_call;
    size_t bytes, peak;
} heap;

static void *allocate(void *context, size_t bytes) {
    assert_ptr_equal(context, &heap);
    max_align_t *block = ++heap.calls == heap.failing_call ? NULL : malloc(sizeof *block + bytes);
    if (!block)
        return NULL;
    memcpy(block, &bytes, sizeof bytes);
    heap.bytes += bytes;
    heap.peak = heap.bytes > heap.peak ? heap.bytes : heap.peak;
    return memset(block + 1, 0xff, bytes);
}

static void release(void *context, void *memory) {
    assert_ptr_equal(context, &heap);
    size_t bytes;
    if (!memory)
        return;
    memcpy(&bytes, (max_align_t *)memory - 1, sizeof bytes);
    heap.bytes -= bytes;
    free((max_align_t *)memory - 1);
}

static nb_bake_def with_counted_heap(nb_bake_def def) {
    memset(&heap, 0, sizeof heap);
    def.allocator = (nb_allocator){allocate, release, &heap};
    return def;
}

static void check_message(void *context, const nb_message *message) {
    (void)context;
    assert_non_null(strstr(message->text, message->detail));
}

static void test_every_allocation_may_fail(void **state) {
    (void)state;
    for (int i = 0; i < THREADS; i++) {
        outcome baked;
        long failing = 0;
        do {
            nb_bake_def def = with_counted_heap(nb_bake_defaults());
            def.on_message = check_message;
            heap.failing_call = ++failing;
            baked = create_and_bake(presets[i], def);
            assert_int_equal(heap.bytes, 0);
            assert_int_equal(baked.result, heap.calls >= failing ? NB_RESULT_OUT_OF_MEMORY : NB_RESULT_OK);
        } while (heap.calls >= failing);
        assert_true(failing > 20);
        assert_as_alone(baked, presets[i]);
    }
}

static void test_a_bake_stays_within_any_budget_that_it_accepts(void **state) {
    (void)state;
    for (int i = 0; i < THREADS; i++) {
        nb_preset *preset = create(presets[i], (nb_allocator){0});
        nb_bake_def def = with_threads();
        def.read_volume = read_volume;
        uint64_t need;
        assert_int_equal(nb_bake_memory(preset, &def, &need), NB_RESULT_OK);
        def.memory_budget = need - 1;
        assert_int_equal(bake(preset, def).result, NB_RESULT_OVER_BUDGET);
        for (uint64_t extra = 0; extra < 400000; extra = extra * 2 + 10000) {
            def.memory_budget = need + extra;
            outcome baked = bake(preset, with_counted_heap(def));
            assert_in_range(heap.peak, need / 2, def.memory_budget);
            assert_as_alone(baked, presets[i]);
        }
        nb_preset_destroy(preset);
    }
}

typedef struct {
    int calls, cancelling_call;
    double done;
} progress;

static bool follow(void *context, double done) {
    progress *self = context;
    assert_true(done >= self->done && done <= 1);
    self->done = done;
    return ++self->calls != self->cancelling_call;
}

static void test_every_progress_call_may_cancel(void **state) {
    (void)state;
    for (int i = 0; i < THREADS; i++) {
        outcome baked;
        progress seen = {0};
        do {
            seen = (progress){.cancelling_call = seen.cancelling_call + 1};
            nb_bake_def def = with_counted_heap(nb_bake_defaults());
            def.on_progress = follow;
            def.context = &seen;
            baked = create_and_bake(presets[i], def);
            assert_int_equal(heap.bytes, 0);
            assert_int_equal(seen.calls, seen.cancelling_call - (baked.result != NB_RESULT_CANCELLED));
        } while (baked.result == NB_RESULT_CANCELLED);
        assert_true(seen.calls > 0 && seen.done > 0.99);
        assert_as_alone(baked, presets[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_threads_bake_their_own_presets_and_a_shared_one),
        cmocka_unit_test(test_the_floating_point_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(test_every_allocation_may_fail),
        cmocka_unit_test(test_a_bake_stays_within_any_budget_that_it_accepts),
        cmocka_unit_test(test_every_progress_call_may_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
