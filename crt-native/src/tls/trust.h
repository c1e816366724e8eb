/* The verdict on a server's certificates, from AWS-LC's path validation. Safe to use from many threads. */
#pragma once

#include "base/memory.h"

typedef struct pq_trust pq_trust;

/* `anchors` is a list of DER certificates. Returns the position, from 1, of the first unusable one, or 0. */
PQ_MUST_USE pq_status pq_trust_new(pq_bytes anchors, pq_trust **out, pq_error *error);
void pq_trust_free(pq_trust *trust);

typedef struct {
    pq_bytes chain;   /* a list of DER certificates, the leaf first */
    const char *host; /* for messages, and the name to match when `ip` is empty */
    pq_bytes ip;
    int64_t now; /* seconds since 1970 */
} pq_peer;

/*
 * Checks that the chain leads to an anchor and is for that host. With a NULL `trust` it checks the host
 * alone. Sets `expires` to the time at which the verdict ends.
 */
PQ_MUST_USE pq_status pq_trust_verify(pq_trust *trust, const pq_peer *peer, int64_t *expires, pq_error *error);
