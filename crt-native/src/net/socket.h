/* Non-blocking TCP client sockets. */
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include "base/memory.h"

/* Indexes into an array of option values, where a negative value keeps the system's default. */
enum {
    PQ_NO_DELAY,
    PQ_KEEP_ALIVE,
    PQ_KEEP_IDLE_SECONDS,
    PQ_KEEP_INTERVAL_SECONDS,
    PQ_KEEP_PROBES,
    PQ_SEND_BUFFER,
    PQ_RECEIVE_BUFFER,
    PQ_REUSE_ADDRESS,
    PQ_TRAFFIC_CLASS,
    PQ_SOCKET_OPTIONS,
};

typedef struct {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t size;
} pq_address;

/* As the JDK names it, or NULL past the last. Java learns the order from this. */
const char *pq_socket_option_name(int index);

/* `ip` is 4 or 16 bytes. */
PQ_MUST_USE pq_status pq_address_set(pq_address *address, pq_bytes ip, uint16_t port, uint32_t scope, pq_error *error);

/* Returns a descriptor for `remote`'s family, bound to `local` unless that is NULL. */
PQ_MUST_USE pq_status pq_socket_open(const pq_address *remote, const pq_address *local, const int32_t *options,
                                     pq_error *error);

/* Starts the connection, and on later calls returns the result. PQ_BLOCKED while it is under way. */
PQ_MUST_USE pq_status pq_socket_connect(int fd, const pq_address *remote, pq_error *error);

/* Blocks until fd is ready for `interest`, and returns the poller's flags: zero on a timeout or a signal. */
int pq_socket_await(int fd, int interest, int timeout_ms);

/* From now on a receive without MSG_DONTWAIT waits, for about that long at most. */
PQ_MUST_USE bool pq_socket_make_blocking(int fd, int timeout_ms);

/* Bytes that the kernel holds and the peer has not acknowledged, or -1 if a reset has lost them. */
int pq_socket_unacknowledged(int fd);
