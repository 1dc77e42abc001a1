/* What takes too many runs for the program's tests: every cut and every flipped bit of a file, and every slab depth. */
#include "base/checked.h"
#include "base/memory.h"
#include "format/reader.h"
#include "format/writer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const struct {
    const char *name;
    nb_output_options options;
} kinds[] = {
    {"v.ktx2", {.mips = true}},
    {"v.ktx2", {.mips = true, .compress = NB_COMPRESS_ZSTD}},
    {"v.ktx", {.mips = true}},
    {"v.dds", {.mips = true}},
    {"v.asset", {.mips = true}},
    {"v.png", {.layout = NB_LAYOUT_GRID}},
    {"v.png", {.format = {NB_UNORM16, 4}}},
    {"v.raw", {0}},
};

static const nb_volume_spec small = {.size = {{7, 5, 4}}, .channels = 1, .format = {NB_UNORM8, 1}};

typedef struct {
    uint8_t *bytes;
    size_t size;
} content;

static void write_pattern(nb_sink *sink, nb_extent size, uint32_t slab_depth) {
    nb_error error;
    float *values = nb_allocate(nb_extent_voxels(size), sizeof *values, &error);
    assert_non_null(values);
    for (size_t i = 0; i < nb_extent_voxels(size); i++)
        values[i] = (float)((uint32_t)(i * i) * 2654435761u >> 27) / 97 + (float)(i % 131) / 256;
    for (uint32_t z = 0; z < size.side[2]; z += slab_depth) {
        nb_slab slab = {0, size, z, NB_MIN(slab_depth, size.side[2] - z), {values + z * nb_slice_voxels(size)}, NULL};
        assert_true(sink->write(sink, &slab, &error));
    }
    assert_true(!sink->finish || sink->finish(sink, &error));
    free(values);
}

static content written(size_t kind, const nb_volume_spec *info, uint32_t slab_depth) {
    nb_output output = {.name = kinds[kind].name, .path = kinds[kind].name, .options = kinds[kind].options};
    const nb_host host = {.workers = 1, .isa = nb_isa_best()};
    nb_error error;
    nb_memory_files memory;
    nb_memory_files_init(&memory);
    nb_sink *sink = nb_writer_open(&output, info, &memory.destination, &host, &error);
    assert_non_null(sink);
    write_pattern(sink, info->size, slab_depth);
    nb_sink_destroy(sink);

    content file;
    file.bytes = (uint8_t *)nb_file_load(&memory.files, output.path, UINT32_MAX, &file.size, &error);
    assert_non_null(file.bytes);
    nb_memory_files_free(&memory);
    return file;
}

/* Loads level 0 from the first `size` bytes. */
static nb_status load(const char *name, const uint8_t *bytes, size_t size) {
    const nb_input_hint hint = {.size = small.size, .format = small.format};
    nb_error error;
    nb_memory_files memory;
    nb_memory_files_init(&memory);
    assert_true(nb_file_save(&memory.destination, name, bytes, size, &error));
    nb_reader *reader = nb_reader_open(&memory.files, name, &hint, &error);
    nb_loaded_volume volume = {0};
    bool loaded = reader && nb_reader_load(reader, false, &volume, &error);
    nb_host_free(volume.voxels);
    nb_reader_close(reader);
    nb_memory_files_free(&memory);
    if (loaded)
        return NB_OK;
    assert_memory_equal(error.message, name, strlen(name));
    assert_true(strlen(error.message) > strlen(name) + 10);
    return error.status;
}

static void a_file_cut_at_any_byte_is_refused(void **state) {
    (void)state;
    for (size_t kind = 0; kind < NB_COUNT(kinds); kind++) {
        content file = written(kind, &small, 4);
        assert_int_equal(load(kinds[kind].name, file.bytes, file.size), NB_OK);
        /* A DDS may end after any whole level. */
        int level_ends = strcmp(kinds[kind].name, "v.dds") == 0 ? nb_level_count(small.size) - 1 : 0;
        for (size_t size = 0; size < file.size; size++) {
            nb_status status = load(kinds[kind].name, file.bytes, size);
            if (status != NB_INVALID && (status != NB_OK || level_ends-- == 0))
                fail_msg("%s was not refused with %zu of its %zu bytes", kinds[kind].name, size, file.size);
        }
        assert_int_equal(level_ends, 0);
        free(file.bytes);
    }
}

/* Only PNG has a checksum over everything. Elsewhere a flipped bit may go unseen, but is never the system's failure. */
static void a_flipped_bit_is_refused_in_png_and_harmless_elsewhere(void **state) {
    (void)state;
    for (size_t kind = 0; kind < NB_COUNT(kinds); kind++) {
        content file = written(kind, &small, 4);
        bool is_png = strcmp(kinds[kind].name, "v.png") == 0;
        for (size_t bit = 0; bit < 8 * file.size; bit++) {
            file.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            nb_status status = load(kinds[kind].name, file.bytes, file.size);
            if (status != NB_INVALID && (is_png || status != NB_OK))
                fail_msg("%s gave status %d with bit %zu flipped", kinds[kind].name, status, bit);
            file.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        free(file.bytes);
    }
}

/* Large enough for several zstd blocks and several pieces. */
static void bytes_do_not_depend_on_slab_depth(void **state) {
    (void)state;
    const nb_volume_spec info = {.size = {{129, 128, 67}}, .channels = 1};
    for (size_t kind = 0; kind < NB_COUNT(kinds); kind++) {
        content whole = written(kind, &info, 67);
        for (uint32_t depth = 1; depth <= 16; depth += 15) {
            content file = written(kind, &info, depth);
            assert_int_equal(file.size, whole.size);
            assert_int_equal(memcmp(file.bytes, whole.bytes, file.size), 0);
            free(file.bytes);
        }
        free(whole.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_flipped_bit_is_refused_in_png_and_harmless_elsewhere),
        cmocka_unit_test(bytes_do_not_depend_on_slab_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
