#include "base/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

pq_status pq_fail(pq_error *error, pq_status code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof(error->text), format, arguments);
    va_end(arguments);
    for (unsigned char *c = (unsigned char *) error->text; *c; c++) {
        if (*c < ' ' || *c > '~') {
            *c = '?';
        }
    }
    return code;
}

pq_status pq_fail_errno(pq_error *error, const char *call) {
    char reason[100] = "unknown error";
    int code = errno;
    (void) strerror_r(code, reason, sizeof(reason));
    return pq_fail(error, PQ_E_SYSTEM, "%s (%s)", reason, call);
}

pq_status pq_fail_memory(pq_error *error) {
    return pq_fail(error, PQ_E_MEMORY, "out of native memory");
}
