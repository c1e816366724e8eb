/* Readiness of many sockets, edge-triggered. One thread waits; any thread may watch or wake. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"

typedef struct pq_poller pq_poller;

enum { PQ_READABLE = 1, PQ_WRITABLE = 2, PQ_HUNG_UP = 4 };
#define PQ_MAX_EVENTS 256

typedef struct {
    int32_t fd;
    int32_t flags;
} pq_event;

PQ_MUST_USE pq_status pq_poller_new(pq_poller **out, pq_error *error);
void pq_poller_free(pq_poller *poller);

/* Reports `interest` on fd from now on, and a hang-up in any case. Closing fd ends that. */
PQ_MUST_USE pq_status pq_poller_watch(pq_poller *poller, int fd, int interest, bool known, pq_error *error);

/* Returns how many events it stored, at most PQ_MAX_EVENTS. A negative timeout waits for ever. */
PQ_MUST_USE pq_status pq_poller_wait(pq_poller *poller, pq_event *events, int timeout_ms);
void pq_poller_wake(pq_poller *poller);
