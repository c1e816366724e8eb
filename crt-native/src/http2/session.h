/*
 * HTTP/2 framing and flow control for one client connection, on nghttp2. It touches no socket: the caller
 * moves bytes in and out, and reads what happened from a log. One thread uses a session at a time.
 * The caller checks each response as HTTP, since nghttp2 would end the whole connection for one that is malformed.
 */
#pragma once

#include "base/memory.h"

typedef struct pq_h2 pq_h2;

/* Each event in the log is four big-endian u32s: type, stream, a, b. Http2Session.java mirrors the types. */
enum {
    PQ_H2_FIELD = 1,    /* followed by a name of `a` bytes and a value of `b` bytes */
    PQ_H2_FIELDS_END,   /* a block of fields is complete */
    PQ_H2_DATA,         /* `b` bytes at offset `a` of the input */
    PQ_H2_RESPONSE_END, /* END_STREAM */
    PQ_H2_CLOSED,       /* the stream is gone, with error code `a`; `b` is 1 if our END_STREAM had been sent */
    PQ_H2_OVERSIZE,     /* the stream's fields passed the limit, and it is being reset */
    PQ_H2_SETTINGS,     /* the server allows `a` streams at once */
    PQ_H2_GOAWAY,       /* the server takes no new streams, with error code `a` */
    PQ_H2_PING_ACK,
    PQ_H2_VIOLATION, /* the server broke the protocol; followed by `a` bytes of text */
};

/* `field_limit` bounds all of a stream's fields together, counted as in RFC 9113 section 6.5.2. */
PQ_MUST_USE pq_status pq_h2_new(uint32_t stream_window, uint32_t field_limit, pq_h2 **out, pq_error *error);
void pq_h2_free(pq_h2 *h2);
pq_error *pq_h2_error(pq_h2 *h2);
const char *pq_h2_version(void);

/* `fields` is a list of names and values in turn. Returns the stream's id. */
PQ_MUST_USE pq_status pq_h2_request(pq_h2 *h2, pq_bytes fields, bool has_body);
/* Queues request body bytes. The caller bounds the queue with pq_h2_queued. */
PQ_MUST_USE pq_status pq_h2_write(pq_h2 *h2, int32_t stream, pq_bytes data, bool last);
uint32_t pq_h2_queued(pq_h2 *h2, int32_t stream);
/* Lets the server send `size` more bytes on the stream, which may be more than it has sent so far. */
PQ_MUST_USE pq_status pq_h2_consume(pq_h2 *h2, int32_t stream, uint32_t size);
PQ_MUST_USE pq_status pq_h2_cancel(pq_h2 *h2, int32_t stream);
PQ_MUST_USE pq_status pq_h2_ping(pq_h2 *h2);
/* Queues GOAWAY. */
PQ_MUST_USE pq_status pq_h2_finish(pq_h2 *h2);
/* What a new stream may send before the server opens its window. */
uint32_t pq_h2_remote_window(pq_h2 *h2);

/* Both may add to the log. pq_h2_send returns how many bytes it stored. */
PQ_MUST_USE pq_status pq_h2_receive(pq_h2 *h2, pq_bytes input);
PQ_MUST_USE pq_status pq_h2_send(pq_h2 *h2, uint8_t *output, uint32_t size);
/* The caller skips what it has read. */
pq_buffer *pq_h2_log(pq_h2 *h2);
