/* The JSON of --report and of `info --json`. docs/pipelines.md and docs/cli.md list the keys. */
#ifndef NB_JOB_REPORT_H
#define NB_JOB_REPORT_H

#include "job/job.h"

/* Each adds an element to a list that has no brackets yet. `size` is NULL if it is not known, and `files` is such a
 * list of the files that the job committed. */
void nb_report_add_file(nb_text *list, const nb_job *job, const char *path, const uint64_t *size, bool written);
void nb_report_add_job(nb_text *list, const nb_job *job, nb_text *files);
void nb_report_add_info(nb_text *list, const nb_job *job);

void nb_report_format(nb_status status, const nb_host *host, const nb_text *jobs, nb_text *text);

#endif
