/* For LD_PRELOAD: sets the wall clock of one process back an hour, once the file named by CLOCK_STEP_FILE exists. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/status.h"

PQ_EXPORT int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = (int) syscall(SYS_clock_gettime, clock, now);
    const char *file = clock == CLOCK_REALTIME ? getenv("CLOCK_STEP_FILE") : NULL;
    if (file && access(file, F_OK) == 0) {
        now->tv_sec -= 3600;
    }
    return result;
}
