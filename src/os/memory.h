/* The system's memory. */
#ifndef NB_OS_MEMORY_H
#define NB_OS_MEMORY_H

#include "base/host.h"

/* Gives `host` an allocator that puts large blocks on huge pages, which saves most of their page faults. */
void nb_lend_system_memory(nb_host *host);

/* What this process can still get: the least of free memory, its control group's room and its address space limit. */
uint64_t nb_memory_available(void);

/* Fresh pages must be cleared. After this, some of what one job frees is kept for the next. */
void nb_keep_freed_memory(void);

#endif
