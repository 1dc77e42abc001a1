/* The job that writes a volume, perhaps at another size, to the run's -o paths. */
#ifndef NB_JOB_CONVERT_H
#define NB_JOB_CONVERT_H

#include "job/run.h"

/* A width of 0 keeps the size. */
void nb_convert(nb_run *run, const char *path, nb_extent size);

#endif
