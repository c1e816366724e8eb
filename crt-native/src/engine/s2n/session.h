/* The state behind pq_tls and pq_tls_config, and the steps in which the two s2n versions differ. */
#pragma once

#include <openssl/evp.h>
#include <s2n.h>
#include <stdatomic.h>

#include "engine/s2n/policy.h"

struct pq_tls_config {
    _Atomic int references;
    struct s2n_config *s2n;
    struct s2n_cert_chain_and_key *identity;
    EVP_PKEY *identity_key; /* the public half */
    pq_policy policy;
};

struct pq_tls {
    struct s2n_connection *s2n;
    pq_tls_config *config;
    pq_io io;
    pq_status io_status; /* what the transport last returned in place of bytes; s2n passes on only errno */
    const char *refusal; /* why this engine, and not s2n, ended the connection; or NULL */
    bool has_received, negotiated, trusted;
    pq_buffer chain, tickets, secrets;

    /* Used by the current engine alone. */
    uint64_t received_since_trim;
    bool has_bulk_input;
    struct s2n_cert_validation_info *validation;
    struct s2n_async_pkey_op *signing;
    pq_sign_kind sign_kind;
    pq_buffer sign_input, issuers;
};

/* The types of a record (RFC 8446 section 5.1). */
enum { PQ_RECORD_ALERT = 21, PQ_RECORD_HANDSHAKE = 22, PQ_RECORD_APPLICATION_DATA = 23 };

/* A server that asks to renegotiate usually holds its response until it has, so ignoring it would only mean a timeout.
 */
#define PQ_RENEGOTIATION_REFUSAL                                                                                       \
    "the server asked for TLS renegotiation, which is not supported (servers do that to "                              \
    "ask for a client certificate on some paths only)"

/* Turns the s2n call that has just failed into a status. `tls` may be NULL. */
PQ_MUST_USE pq_status pq_s2n_failure(pq_tls *tls, pq_error *error);
#define PQ_TRY_S2N(call, tls, error)                                                                                   \
    do {                                                                                                               \
        if ((call) < 0) {                                                                                              \
            return pq_s2n_failure(tls, error);                                                                         \
        }                                                                                                              \
    } while (0)

/* Defined by current.c or legacy.c. */
PQ_MUST_USE pq_status pq_variant_init(bool portable, pq_error *error);
const char *pq_variant_describe(void);
PQ_MUST_USE pq_status pq_variant_configure(pq_tls_config *config, const pq_tls_settings *settings, pq_error *error);
PQ_MUST_USE pq_status pq_variant_start(pq_tls *tls, pq_error *error);
void pq_variant_release(pq_tls *tls);
/* Call it before each use of s2n, so that what s2n keeps for this thread is freed when the thread ends. */
void pq_variant_enter(void);
/* Checks bytes from the transport before s2n parses them. Returns why the connection must end, or NULL. */
const char *pq_variant_check_input(pq_tls *tls, const uint8_t *received);
/* Checks a handshake that s2n has accepted. */
PQ_MUST_USE pq_status pq_variant_check_handshake(pq_tls *tls, pq_error *error);
/* The read of pq_engine. */
PQ_MUST_USE pq_status pq_variant_read(pq_tls *tls, uint8_t *data, uint32_t size, pq_error *error);
void pq_variant_trim(pq_tls *tls);
void pq_variant_trust(pq_tls *tls);
PQ_MUST_USE pq_status pq_variant_sign_finish(pq_tls *tls, pq_bytes signature, pq_error *error);
void pq_variant_shutdown(pq_tls *tls);
