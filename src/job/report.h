/* The JSON of --report and of `info --json`. docs/cli.md lists the keys. */
#ifndef NB_JOB_REPORT_H
#define NB_JOB_REPORT_H

#include "job/job.h"

/* The format that a job's statistics describe: the one from --format, or else the volume's own. */
nb_voxel_format nb_job_format(const nb_job *job);

/* Each adds an element to a list that has no brackets yet. `size` is NULL if it is not known. */
void nb_report_add_file(nb_text *list, const char *path, const uint64_t *size, bool written);
void nb_report_add_job(nb_text *list, const nb_job *job);
void nb_report_add_info(nb_text *list, const nb_feed *feed, const nb_volume_stats *stats);

void nb_report_format(const nb_run *run, nb_text *text);

#endif
