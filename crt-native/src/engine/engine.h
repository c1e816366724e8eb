/*
 * What a TLS engine gives the runtime. The current engine is linked in; any other is a library that
 * exports one pq_engine under the name PQ_ENGINE_SYMBOL. Only bytes and text cross this interface, because
 * each library has its own libcrypto and its own allocator: what an engine returns stays the engine's.
 *
 * An engine proves that the peer holds the key of its certificate. Whether that certificate is trusted is
 * decided outside, in one place for all engines.
 */
#pragma once

#include "base/memory.h"

#define PQ_ENGINE_VERSION 1
#define PQ_ENGINE_SYMBOL "pq_engine_table"

/* A hybrid key exchange of TLS 1.2 is named "<curve>+<KEM>". */
#define PQ_HYBRID_SEPARATOR '+'

typedef struct pq_tls_config pq_tls_config;
typedef struct pq_tls pq_tls;

/* The transport under a TLS connection. When it fails, it has already written the reason to its own pq_error. */
typedef struct {
    void *context;
    /* Returns a positive count, PQ_BLOCKED, PQ_END, PQ_CUT or a failure. */
    pq_status (*receive)(void *context, uint8_t *data, uint32_t size);
    /* Takes everything, or fails. */
    pq_status (*send)(void *context, const uint8_t *data, uint32_t size);
} pq_io;

typedef struct {
    const char *offer; /* as pq_policy_init takes it */
    bool tickets;
    const char *alpn;         /* protocols with commas between, or NULL */
    const char *client_chain; /* PEM, or NULL; the key stays with the caller */
    bool key_log;
} pq_tls_settings;

typedef struct {
    int version; /* 12 or 13 */
    bool resumed;
    const char *cipher;
    const char *alpn;      /* "" if none */
    const char *signature; /* the server's, in this handshake; "" if it has made none */
    char key_exchange[64]; /* "" if this handshake had none */
} pq_tls_summary;

/* What the client's key has to do with the input of a signature request. */
typedef enum {
    PQ_SIGN_ECDSA,     /* sign a digest */
    PQ_SIGN_RSA_PKCS1, /* pad and sign a DigestInfo */
    PQ_SIGN_RSA_RAW,   /* apply the private key to a block that is padded already */
} pq_sign_kind;

typedef struct {
    pq_sign_kind kind;
    pq_bytes input;
    pq_bytes issuers; /* a list of the DER names of the CAs that the server accepts */
} pq_sign_request;

typedef struct {
    uint32_t version;

    /* Once for each process, before anything else. */
    pq_status (*init)(bool portable, pq_error *error);
    /* Lines of "group.name=value": library versions, and the code path of each KEM. */
    const char *(*describe)(void);
    int64_t (*live_bytes)(void);
    /* pq_fail_allocation, in a build for tests; otherwise NULL. */
    long (*fail_allocation)(long nth);

    /* A config is immutable, shared between threads, and lives until its last connection is freed. */
    pq_status (*config_new)(const pq_tls_settings *settings, pq_tls_config **out, pq_error *error);
    void (*config_release)(pq_tls_config *config);

    /* `server_name` is NULL for an IP address, and `ticket` empty for a full handshake. */
    pq_status (*tls_new)(pq_tls_config *config, pq_io io, const char *server_name, pq_bytes ticket, pq_tls **out,
                         pq_error *error);
    void (*tls_free)(pq_tls *tls);

    /* Never PQ_OK before trust_peer, unless the session was resumed. */
    pq_status (*negotiate)(pq_tls *tls, pq_error *error);
    /* After PQ_NEED_TRUST: a list of DER certificates, as the peer sent them. */
    pq_bytes (*peer_chain)(pq_tls *tls);
    void (*trust_peer)(pq_tls *tls);
    /* After PQ_NEED_SIGN. */
    pq_sign_request (*sign_request)(pq_tls *tls);
    pq_status (*sign_finish)(pq_tls *tls, pq_bytes signature, pq_error *error);
    pq_tls_summary (*summary)(pq_tls *tls);

    /* These two return what pq_io's receive and send do. */
    pq_status (*read)(pq_tls *tls, uint8_t *data, uint32_t size, pq_error *error);
    pq_status (*write)(pq_tls *tls, const uint8_t *data, uint32_t size, pq_error *error);
    /* Frees the buffers that a large transfer has left. */
    void (*trim)(pq_tls *tls);
    void (*shutdown)(pq_tls *tls);
    /* After a failure: how long to keep the socket open, so that the peer cannot time the failure. */
    uint64_t (*blinding_nanos)(pq_tls *tls);

    /* A list whose items are a lifetime in seconds (u32) and then the secret session state. */
    bool (*has_ticket)(pq_tls *tls);
    pq_bytes (*tickets)(pq_tls *tls);
    void (*drop_tickets)(pq_tls *tls);

    /* With key_log set: the secrets that negotiate has derived since they were dropped, as lines of an NSS key log. */
    pq_bytes (*secrets)(pq_tls *tls);
    void (*drop_secrets)(pq_tls *tls);
} pq_engine;

extern PQ_EXPORT const pq_engine pq_engine_table;
