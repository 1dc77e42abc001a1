/* The threads and the instruction set that do the work. Neither may change a result. */
#ifndef NB_BASE_POOL_H
#define NB_BASE_POOL_H

#include "base/error.h"
#include "base/isa.h"

#include <stddef.h>

enum { NB_MAX_THREADS = 256 };

typedef struct nb_pool nb_pool;

/* `worker` is below nb_pool_threads(), and no two tasks with the same one run at once. */
typedef void nb_task(void *context, size_t index, int worker);

/* `threads` counts the caller; 0 means the CPUs that this process may use. If the system refuses a thread, the pool
 * works with fewer. Workers block all signals. */
nb_pool *nb_pool_create(int threads, nb_isa isa, nb_error *error);
void nb_pool_destroy(nb_pool *pool);

int nb_pool_threads(const nb_pool *pool);
nb_isa nb_pool_isa(const nb_pool *pool);

/* Calls `task` for each index below `count`, in any order, and returns when all are done. A task must not call this. */
void nb_pool_run(nb_pool *pool, size_t count, nb_task *task, void *context);

#endif
