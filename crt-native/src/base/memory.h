/* Counted allocation, and a growable byte buffer on top of it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

/* Each returns NULL when memory is short. Only pq_new zeroes. */
void *pq_alloc(size_t size);
void *pq_new(size_t size);
void *pq_resize(void *memory, size_t size);
void pq_free(void *memory);
/* Counted like the rest, but never made to fail: s2n leaks a little on some of those paths, which we cannot mend. */
void *pq_alloc_for_s2n(size_t size);

/* Bytes held through the calls above by this library; each engine library counts its own. */
int64_t pq_live_bytes(void);

#ifdef PQ_FAULT_INJECTION
/* Fails the nth allocation from now, or none for 0. Returns how many were left before the previous one. */
long pq_fail_allocation(long nth);
#endif

/* All zeroes is an empty buffer. The unread bytes are data[start..end). */
typedef struct {
    uint8_t *data;
    uint32_t start, end, capacity;
} pq_buffer;

static inline uint32_t pq_buffer_size(const pq_buffer *buffer) {
    return buffer->end - buffer->start;
}

/* Makes room for `size` more bytes at data + end. */
PQ_MUST_USE bool pq_buffer_reserve(pq_buffer *buffer, size_t size);
PQ_MUST_USE bool pq_buffer_append(pq_buffer *buffer, const void *data, size_t size);
/* Big-endian, as Java reads it. */
PQ_MUST_USE bool pq_buffer_append_u32(pq_buffer *buffer, uint32_t value);
/* Moves up to `size` bytes out, and returns how many. */
uint32_t pq_buffer_take(pq_buffer *buffer, uint8_t *out, size_t size);
void pq_buffer_skip(pq_buffer *buffer, uint32_t size);
void pq_buffer_free(pq_buffer *buffer);
void pq_buffer_wipe_and_free(pq_buffer *buffer);

/* Borrowed bytes. A list of items is each item's length as a big-endian u32, then its bytes. */
typedef struct {
    const uint8_t *data;
    uint32_t size;
} pq_bytes;

PQ_MUST_USE bool pq_list_append(pq_buffer *list, const void *data, size_t size);
/* Takes the first item off `list`. False at its end, or if it is malformed. */
PQ_MUST_USE bool pq_list_next(pq_bytes *list, pq_bytes *item);
