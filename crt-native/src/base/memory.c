#include "base/memory.h"

#include <arpa/inet.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BUFFER (1u << 30)
#define MIN_BUFFER 256u

static _Atomic int64_t live_bytes;

#ifdef PQ_FAULT_INJECTION
static _Atomic long until_failure;

long pq_fail_allocation(long nth) {
    long left = atomic_exchange(&until_failure, nth);
    return left > 0 ? left : 0;
}
#endif

static void count(int64_t change) {
    atomic_fetch_add_explicit(&live_bytes, change, memory_order_relaxed);
}

static void *resize(void *memory, size_t size) {
    int64_t before = memory ? (int64_t) malloc_usable_size(memory) : 0;
    void *resized = realloc(memory, size ? size : 1);
    if (resized) {
        count((int64_t) malloc_usable_size(resized) - before);
    }
    return resized;
}

void *pq_resize(void *memory, size_t size) {
#ifdef PQ_FAULT_INJECTION
    if (until_failure > 0 && --until_failure == 0) {
        return NULL;
    }
#endif
    return resize(memory, size);
}

void *pq_alloc_for_s2n(size_t size) {
    return resize(NULL, size);
}

void *pq_alloc(size_t size) {
    return pq_resize(NULL, size);
}

void *pq_new(size_t size) {
    void *memory = pq_alloc(size);
    return memory ? memset(memory, 0, size) : NULL;
}

void pq_free(void *memory) {
    if (memory) {
        count(-(int64_t) malloc_usable_size(memory));
        free(memory);
    }
}

int64_t pq_live_bytes(void) {
    return atomic_load_explicit(&live_bytes, memory_order_relaxed);
}

bool pq_buffer_reserve(pq_buffer *buffer, size_t size) {
    if (size <= buffer->capacity - buffer->end) {
        return true;
    }
    if (size > MAX_BUFFER - buffer->end) {
        return false;
    }
    uint32_t needed = buffer->end + (uint32_t) size;
    uint32_t capacity = buffer->capacity ? buffer->capacity * 2 : MIN_BUFFER;
    if (capacity < needed) {
        capacity = needed;
    }
    uint8_t *data = pq_resize(buffer->data, capacity);
    if (!data) {
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool pq_buffer_append(pq_buffer *buffer, const void *data, size_t size) {
    if (size == 0) {
        return true;
    }
    if (!pq_buffer_reserve(buffer, size)) {
        return false;
    }
    memcpy(buffer->data + buffer->end, data, size);
    buffer->end += (uint32_t) size;
    return true;
}

bool pq_buffer_append_u32(pq_buffer *buffer, uint32_t value) {
    uint32_t big_endian = htonl(value);
    return pq_buffer_append(buffer, &big_endian, sizeof(big_endian));
}

uint32_t pq_buffer_take(pq_buffer *buffer, uint8_t *out, size_t size) {
    uint32_t taken = size < pq_buffer_size(buffer) ? (uint32_t) size : pq_buffer_size(buffer);
    if (taken > 0) {
        memcpy(out, buffer->data + buffer->start, taken);
        pq_buffer_skip(buffer, taken);
    }
    return taken;
}

void pq_buffer_skip(pq_buffer *buffer, uint32_t size) {
    buffer->start += size;
    if (buffer->start == buffer->end) {
        buffer->start = buffer->end = 0;
    }
}

void pq_buffer_free(pq_buffer *buffer) {
    pq_free(buffer->data);
    *buffer = (pq_buffer){0};
}

void pq_buffer_wipe_and_free(pq_buffer *buffer) {
    if (buffer->data) {
        explicit_bzero(buffer->data, buffer->capacity);
    }
    pq_buffer_free(buffer);
}

bool pq_list_append(pq_buffer *list, const void *data, size_t size) {
    return size <= MAX_BUFFER && pq_buffer_reserve(list, sizeof(uint32_t) + size) &&
           pq_buffer_append_u32(list, (uint32_t) size) && pq_buffer_append(list, data, size);
}

bool pq_list_next(pq_bytes *list, pq_bytes *item) {
    uint32_t size;
    if (list->size < sizeof(size)) {
        return false;
    }
    memcpy(&size, list->data, sizeof(size));
    size = ntohl(size);
    if (size > list->size - sizeof(size)) {
        return false;
    }
    *item = (pq_bytes){list->data + sizeof(size), size};
    *list = (pq_bytes){item->data + size, list->size - (uint32_t) sizeof(size) - size};
    return true;
}
