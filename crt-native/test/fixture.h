/* A generated certificate, and a loopback server that echoes, for the tests of channels and trust. */
#pragma once

#include <pthread.h>

#include "net/channel.h"
#include "server/server.h"

/* Self-signed, for localhost and 127.0.0.1, and valid for an hour either side of now. */
typedef struct {
    char chain_pem[4096], key_pem[4096];
    uint8_t list[2048]; /* of its one DER certificate */
    uint32_t list_size;
} test_identity;

const test_identity *identity(void);

typedef struct {
    const pq_server *table; /* NULL for plain TCP */
    void *config;
    int listener;
    pq_address address;
    pthread_t thread;
} echo_server;

/* Serves one connection at a time until the process ends. On "q" it sends close_notify and closes; on "c" it only
 * closes. */
void echo_start(echo_server *server, const char *library, const char *policy, bool tickets);

/* A connected channel, with the system's socket options. */
PQ_MUST_USE pq_status echo_connect(const echo_server *server, pq_channel **channel);
/* Waits while the handshake is blocked. */
PQ_MUST_USE pq_status handshake_step(pq_channel *channel);
/* Waits for bytes or an ending. The result has no flags. */
PQ_MUST_USE pq_status read_some(pq_channel *channel, uint8_t *data, uint32_t size);
