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
    pq_status io_status; /* why the transport last refused; s2n passes on only errno */
    const char *refusal; /* or why we did */
    bool heard, negotiated, trusted;
    pq_buffer chain, tickets;

    /* Used by the current engine alone. */
    uint64_t received_since_trim;
    struct s2n_cert_validation_info *validation;
    struct s2n_async_pkey_op *signing;
    pq_sign_kind sign_kind;
    pq_buffer sign_input, issuers;
};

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
/* Comes before each use of s2n on a thread. */
void pq_variant_enter(void);
/* Sees what the transport gave before s2n does. False ends the connection. */
bool pq_variant_admit(pq_tls *tls, const uint8_t *received);
/* s2n_recv. */
ssize_t pq_variant_receive(pq_tls *tls, uint8_t *data, uint32_t size);
void pq_variant_trim(pq_tls *tls);
bool pq_variant_got_close_notify(pq_tls *tls);
void pq_variant_trust(pq_tls *tls);
PQ_MUST_USE pq_status pq_variant_sign_finish(pq_tls *tls, pq_bytes signature, pq_error *error);
void pq_variant_shutdown(pq_tls *tls);
