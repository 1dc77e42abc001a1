#define _GNU_SOURCE
#include "os/memory.h"

#include "base/checked.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static void *allocate(void *context, size_t bytes) {
    (void)context;
    void *memory = NULL;
    if (bytes < HUGE_PAGE_BYTES)
        return malloc(bytes);
    if (posix_memalign(&memory, HUGE_PAGE_BYTES, bytes) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE); /* only advice: a refusal costs time alone */
#endif
    return memory;
}

static void release(void *context, void *memory) {
    (void)context;
    free(memory);
}

/* Once glibc has freed a block of up to 32 MiB, it takes smaller ones from its heap, and keeps twice that much of the
 * heap free: see M_MMAP_THRESHOLD in mallopt(3). No page of this block is touched, so it costs nothing elsewhere. */
void nb_keep_freed_memory(void) {
    void *volatile block = malloc(31 << 20);
    free(block);
}

void nb_lend_system_memory(nb_host *host) {
    host->allocate = allocate;
    host->release = release;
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
