/* usage: png STRIP.png    Compresses the pixels of one of our r8 strips again, as we do and as stb_image_write does by
 * default. Each time is the thread's CPU time from pixels to a file in memory, in the best of runs taken in turn. */
#define _POSIX_C_SOURCE 200809L

#include "base/memory.h"
#include "format/png_parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

enum { RUNS = 15 };

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static uint8_t *load_strip(nb_reader *reader, nb_error *error) {
    const nb_volume_info *info = &nb_reader_describe(reader)->info;
    size_t width = info->size.side[0], height = info->size.side[1], depth = info->size.side[2];
    if (nb_voxel_bytes(info->format) != 1) {
        nb_error_set(error, NB_USAGE, "the volume must be r8");
        return NULL;
    }
    nb_stored_volume volume;
    uint8_t *strip = nb_reader_load(reader, false, &volume, error) ? nb_allocate(width * depth, height, error) : NULL;
    for (size_t row = 0; strip && row < height * depth; row++)
        memcpy(strip + (row % height * depth + row / height) * width, (uint8_t *)volume.voxels + row * width, width);
    nb_free_bulk(volume.voxels);
    return strip;
}

static bool compare(const uint8_t *strip, nb_extent size, uint64_t file_bytes, nb_error *error) {
    uint32_t width = size.side[0] * size.side[2], height = size.side[1];
    double ours = 1e9, theirs = 1e9;
    int their_bytes = 0;
    for (int run = 0; run < RUNS; run++) {
        const uint8_t *chunks;
        size_t chunk_bytes;
        double start = milliseconds();
        void *block = nb_png_compress(strip, width, height, &chunks, &chunk_bytes, error);
        double middle = milliseconds();
        void *file = stbi_write_png_to_mem(strip, 0, (int)width, (int)height, 1, &their_bytes);
        double end = milliseconds();
        bool made = block && file;
        nb_free_bulk(block);
        free(file);
        if (!made)
            return nb_fail(error, NB_SYSTEM, "out of memory");
        ours = NB_MIN(ours, middle - start);
        theirs = NB_MIN(theirs, end - middle);
    }
    printf("PNG of %ux%u pixels, one thread\n", width, height);
    printf("  noisebake        %7.1f ms %9" PRIu64 " bytes\n", ours, file_bytes);
    printf("  stb_image_write  %7.1f ms %9d bytes\n", theirs, their_bytes);
    printf("  %.1f times as fast, %.0f%% of the size\n", theirs / ours, 100 * (double)file_bytes / their_bytes);
    return true;
}

int main(int count, char **arguments) {
    nb_error error = {NB_USAGE, "usage: png STRIP.png"};
    nb_file *file = count == 2 ? nb_file_open(arguments[1], &error) : NULL;
    uint64_t file_bytes = file ? nb_file_size(file) : 0;
    nb_reader *reader = file ? nb_reader_open_file(file, NULL, &error) : NULL;
    uint8_t *strip = reader ? load_strip(reader, &error) : NULL;
    bool done = strip && compare(strip, nb_reader_describe(reader)->info.size, file_bytes, &error);
    free(strip);
    nb_reader_close(reader);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    return done ? 0 : (int)error.status;
}
