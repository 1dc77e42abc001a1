#include "os/memory.h"

#include "base/checked.h"

#include <windows.h>

/* Large pages need a privilege that users do not have, so malloc() will do. */
void nb_lend_system_memory(nb_host *host) {
    (void)host;
}

/* A container or a build agent sets its limit through a job object. */
uint64_t nb_memory_available(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    uint64_t available =
        GlobalMemoryStatusEx(&memory) ? NB_MIN(memory.ullAvailPhys, memory.ullAvailPageFile) : UINT64_MAX;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {0};
    QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL);
    if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY)
        available = NB_MIN(available, job.ProcessMemoryLimit);
    if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY)
        available = NB_MIN(available, job.JobMemoryLimit);
    return available;
}

/* The heap of Windows has no such setting. */
void nb_keep_freed_memory(void) {}
