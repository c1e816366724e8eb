#include <string.h>

#include "http2/session.h"
#include "sweep.h"

#define SETTINGS                                                                                                       \
    "\0\0\6\4\0\0\0\0\0"                                                                                               \
    "\0\3\0\0\0\x0a"
/* :status 200 from the static table, on stream 1; then "ok" with END_STREAM. */
#define HEADERS                                                                                                        \
    "\0\0\1\1\4\0\0\0\1"                                                                                               \
    "\x88"
#define DATA                                                                                                           \
    "\0\0\2\0\1\0\0\0\1"                                                                                               \
    "ok"
#define REQUEST                                                                                                        \
    "\0\0\0\7:method"                                                                                                  \
    "\0\0\0\4POST"                                                                                                     \
    "\0\0\0\7:scheme"                                                                                                  \
    "\0\0\0\5https"                                                                                                    \
    "\0\0\0\x0a:authority"                                                                                             \
    "\0\0\0\1h"                                                                                                        \
    "\0\0\0\5:path"                                                                                                    \
    "\0\0\0\1/"

static uint8_t output[4096];
static char events[64];

/* The types in the log, one letter each. */
static void read_log(pq_h2 *h2) {
    pq_buffer *log = pq_h2_log(h2);
    size_t count = 0;
    for (uint32_t at = 0; at < log->end; count++) {
        const uint8_t *event = log->data + at;
        events[count] = " FHDECOSGPV"[event[3]];
        at += 16 + (event[3] == PQ_H2_FIELD || event[3] == PQ_H2_VIOLATION ? event[11] + event[15] : 0);
    }
    events[count] = 0;
}

static pq_status exchange(pq_h2 *h2, pq_bytes reply) {
    PQ_TRY(pq_h2_request(h2, TEXT(REQUEST), true));
    PQ_TRY(pq_h2_write(h2, 1, TEXT("body"), true));
    CHECK(pq_h2_queued(h2, 1) == 4);
    /* In small pieces, which split frames. */
    pq_status sent;
    while ((sent = pq_h2_send(h2, output, 7)) == 7) {
    }
    PQ_TRY(sent);
    CHECK(pq_h2_queued(h2, 1) == 0);
    /* This one is still open when the session is freed. */
    PQ_TRY(pq_h2_request(h2, TEXT(REQUEST), true));
    PQ_TRY(pq_h2_receive(h2, reply));
    PQ_TRY(pq_h2_ping(h2));
    PQ_TRY(pq_h2_send(h2, output, sizeof(output)));
    read_log(h2);
    return PQ_OK;
}

static pq_status run(pq_bytes reply) {
    pq_h2 *h2 = NULL;
    pq_error error;
    PQ_TRY(pq_h2_new(65535, 1000, &h2, &error));
    pq_status status = exchange(h2, reply);
    pq_h2_free(h2);
    return status;
}

static pq_status whole_exchange(void) {
    return run(TEXT(SETTINGS HEADERS DATA));
}

int main(void) {
    CHECK(fail_each_allocation(whole_exchange) > 15);
    CHECK(strcmp(events, "SFHDEC") == 0);
    CHECK(run(TEXT("HTTP/1.1 400 Bad Request\r\n\r\n")) == PQ_OK && strchr(events, 'V'));
    CHECK(pq_live_bytes() == 0);
    return 0;
}
