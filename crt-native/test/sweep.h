#pragma once

#include "base/memory.h"
#include "check.h"

/*
 * Runs `scenario` with its first allocation failing, then its second, and so on until it needs no more.
 * Each run must give everything back, and the last must succeed. Returns how many runs failed.
 */
static inline int fail_each_allocation(pq_status (*scenario)(void)) {
    int64_t baseline = pq_live_bytes();
    int failures = 0;
    for (long nth = 1;; nth++) {
        pq_fail_allocation(nth);
        pq_status status = scenario();
        bool reached = pq_fail_allocation(0) == 0;
        if (pq_live_bytes() != baseline) {
            fprintf(stderr, "failing allocation %ld leaks %ld bytes\n", nth, (long) (pq_live_bytes() - baseline));
            exit(1);
        }
        if (!reached) {
            CHECK(status == PQ_OK);
            return failures;
        }
        failures += status != PQ_OK;
    }
}
