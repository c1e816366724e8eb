/*
 * A TCP connection with up to two layers of TLS on it: one to a proxy, and one through its tunnel.
 * One thread uses a channel at a time; only pq_channel_interrupt may be called from another.
 *
 * A write is taken whole or not at all. What the kernel will not take yet waits here, encrypted, so that
 * no caller has to offer the same bytes twice.
 */
#pragma once

#include "engine/engine.h"
#include "net/socket.h"

typedef struct pq_channel pq_channel;

/* Flags beside the count that pq_channel_read returns. */
enum {
    PQ_READ_AGAIN = 1 << 30,  /* read again without waiting: the poller will not report what is left */
    PQ_READ_TICKET = 1 << 29, /* a session ticket came */
    PQ_READ_MAX = PQ_READ_TICKET - 1,
};

/* Starts connecting. pq_channel_connect gives the result. */
PQ_MUST_USE pq_status pq_channel_new(const pq_address *remote, const pq_address *local, const int32_t *options,
                                     pq_channel **out, pq_error *error);
/* Sends close_notify if `graceful` and the kernel takes it at once. Never waits for the peer. */
void pq_channel_free(pq_channel *channel, bool graceful);

int pq_channel_fd(const pq_channel *channel);
/* The reason for this channel's last failure. */
pq_error *pq_channel_error(pq_channel *channel);
uint64_t pq_channel_bytes_sent(const pq_channel *channel);
uint64_t pq_channel_bytes_received(const pq_channel *channel);

PQ_MUST_USE pq_status pq_channel_connect(pq_channel *channel);

/* Adds a layer. Reads and writes are refused until its handshake is done. */
PQ_MUST_USE pq_status pq_channel_start_tls(pq_channel *channel, const pq_engine *engine, pq_tls_config *config,
                                           const char *server_name, pq_bytes ticket);
/* On PQ_OK the client's last handshake messages are still queued, to be sent with the first request. */
PQ_MUST_USE pq_status pq_channel_handshake(pq_channel *channel);
/* The innermost layer and its engine, or NULL. */
pq_tls *pq_channel_tls(pq_channel *channel, const pq_engine **engine);

/* Returns a count and PQ_READ_ flags. The count may be zero beside PQ_READ_TICKET or PQ_READ_AGAIN. */
PQ_MUST_USE pq_status pq_channel_read(pq_channel *channel, uint8_t *data, uint32_t size);
/* Takes all of `data`. PQ_BLOCKED means that some is still queued: flush before the next write. */
PQ_MUST_USE pq_status pq_channel_write(pq_channel *channel, const uint8_t *data, uint32_t size);
PQ_MUST_USE pq_status pq_channel_flush(pq_channel *channel);

/* As pq_socket_await. It may return zero before the timeout. */
int pq_channel_await(pq_channel *channel, int interest, int timeout_ms);

/* Frees the buffers that a large transfer has left. */
void pq_channel_trim(pq_channel *channel);
/* How long the socket must stay open and silent after a failure, to hide when the failure was found. */
uint64_t pq_channel_blinding_nanos(pq_channel *channel);
/* Ends the connection, which wakes a thread that waits on it. The descriptor stays open. */
void pq_channel_interrupt(pq_channel *channel);
