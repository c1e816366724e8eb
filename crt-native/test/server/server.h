/*
 * A blocking TLS server for tests and experiments, as a table of functions. It is built once on each s2n
 * version, and once on a build of s2n that is not ours. It is never part of the library's jar.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define PQ_SERVER_SYMBOL "pq_server_table"

typedef struct {
    const char *policy;       /* an offer as pq_policy_init takes it, or on a foreign s2n the name of a policy */
    const char *key_exchange; /* the only one to accept, or NULL */
    const char *chain_pem, *key_pem;
    const char *alpn; /* or NULL */
    bool tickets;
    bool whole_flights; /* fill each packet of the handshake, where s2n would send a packet for each message */
} pq_server_settings;

typedef struct {
    bool (*init)(bool portable);
    void *(*config_new)(const pq_server_settings *settings);
    void (*config_free)(void *config);
    /* Runs the handshake on `fd`, and describes it as "version resumed cipher key-exchange name". NULL if it fails. */
    void *(*accept)(void *config, int fd, char *outcome, size_t capacity);
    /* Both return a count; reading returns 0 at the end, and either returns -1 on a failure. */
    long (*read)(void *conn, void *data, size_t size);
    long (*write)(void *conn, const void *data, size_t size);
    void (*close_notify)(void *conn);
    void (*free)(void *conn);
} pq_server;

/* Loads the table from a library and starts it. NULL if that fails. */
const pq_server *pq_server_load(const char *path, bool portable);
