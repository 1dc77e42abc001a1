/* Allocation that reports its own failure, as NB_SYSTEM. */
#ifndef NB_BASE_MEMORY_H
#define NB_BASE_MEMORY_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* `count` zeroed elements. Release with free(). */
void *nb_allocate(uint64_t count, size_t size, nb_error *error);

/* For voxels: not zeroed, aligned for any vector, and on huge pages if it is large. Release with nb_free_bulk(). */
void *nb_allocate_bulk(uint64_t count, size_t size, nb_error *error);
void nb_free_bulk(void *memory);

/* Makes room for element number `count` in an array that only this function has allocated (NULL at first), and zeroes
 * it. Returns the array, which may have moved, or NULL, which leaves it as it was. Release with free(). */
void *nb_grow(void *array, size_t count, size_t size, nb_error *error);

/* Release with free(). */
char *nb_copy_string(const char *text, nb_error *error);

/* What this process can still get: the least of free memory, its control group's room and its address space limit. */
uint64_t nb_memory_available(void);

#endif
