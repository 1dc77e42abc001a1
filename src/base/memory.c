#define _GNU_SOURCE
#include "base/memory.h"

#include "base/checked.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { VECTOR_BYTES = 64, HUGE_PAGE_BYTES = 2 << 20 };

static void *reported(void *memory, uint64_t bytes, nb_error *error) {
    if (!memory && bytes >= NB_MIB)
        nb_error_set(error, NB_SYSTEM, "out of memory: could not get %.0f MiB", (double)bytes / (double)NB_MIB);
    else if (!memory)
        nb_error_set(error, NB_SYSTEM, "out of memory");
    return memory;
}

void *nb_allocate(uint64_t count, size_t size, nb_error *error) {
    uint64_t bytes = NB_MAX(nb_multiply(count, size), 1);
    return reported(bytes <= PTRDIFF_MAX ? calloc(1, (size_t)bytes) : NULL, bytes, error);
}

void *nb_allocate_bulk(uint64_t count, size_t size, nb_error *error) {
    uint64_t bytes = NB_MAX(nb_multiply(count, size), 1);
    size_t alignment = bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : VECTOR_BYTES;
    void *memory = NULL;
    if (bytes > PTRDIFF_MAX || posix_memalign(&memory, alignment, (size_t)bytes) != 0)
        return reported(NULL, bytes, error);
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE_BYTES)
        madvise(memory, (size_t)bytes, MADV_HUGEPAGE); /* only advice: a refusal costs time alone */
#endif
    return memory;
}

void nb_free_bulk(void *memory) {
    free(memory);
}

void *nb_grow(void *array, size_t count, size_t size, nb_error *error) {
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0) {
        uint64_t bytes = NB_MAX(nb_multiply(count ? nb_multiply(count, 2) : 1, size), 1);
        array = reported(bytes <= PTRDIFF_MAX ? realloc(array, (size_t)bytes) : NULL, bytes, error);
    }
    if (array)
        memset((char *)array + count * size, 0, size);
    return array;
}

char *nb_copy_string(const char *text, nb_error *error) {
    size_t bytes = strlen(text) + 1;
    char *copy = nb_allocate(bytes, 1, error);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

/* The number after `label` on the first line that starts with it, or `otherwise`. */
static uint64_t read_figure(const char *path, const char *label, uint64_t otherwise) {
    FILE *file = fopen(path, "re");
    if (!file)
        return otherwise;
    char line[256];
    uint64_t figure = otherwise;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) != 0)
            continue;
        char *start = line + strlen(label), *end;
        uint64_t number = strtoull(start, &end, 10);
        figure = end != start ? number : otherwise;
        break;
    }
    fclose(file);
    return figure;
}

static uint64_t room_under(uint64_t limit, uint64_t used) {
    return limit > used ? limit - used : 0;
}

uint64_t nb_memory_available(void) {
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t physical_kib = nb_multiply((uint64_t)sysconf(_SC_PHYS_PAGES), page) / 1024;
    uint64_t available = nb_multiply(read_figure("/proc/meminfo", "MemAvailable:", physical_kib), 1024);

    /* A container's limit, in either version of control groups. Its file cache gives way, so only the rest counts. */
    uint64_t group = room_under(read_figure("/sys/fs/cgroup/memory.max", "", UINT64_MAX),
                                read_figure("/sys/fs/cgroup/memory.stat", "anon ", 0));
    uint64_t old_group = room_under(read_figure("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", UINT64_MAX),
                                    read_figure("/sys/fs/cgroup/memory/memory.stat", "total_rss ", 0));
    available = NB_MIN(available, NB_MIN(group, old_group));

    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        uint64_t space = room_under(limit.rlim_cur, nb_multiply(read_figure("/proc/self/statm", "", 0), page));
        available = NB_MIN(available, space);
    }
    return available;
}
