/* What the Rust code cannot do itself: read s2n's private structures, as the current engine does, and survive abort. */
#include <openssl/x509.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "engine/s2n/cpu.h"
#include "engine/s2n/policy.h"
#include "tls/s2n_config.h"
#include "tls/s2n_connection.h"

static _Thread_local sigjmp_buf *way_out;

__attribute__((noreturn)) void __real_abort(void);

/* Linked with --wrap. Rust aborts where it cannot unwind: out of memory, or in a panic under one of s2n's callbacks. */
__attribute__((noreturn)) void __wrap_abort(void) {
    if (way_out) {
        siglongjmp(*way_out, 1);
    }
    __real_abort();
}

/* Returns false if `task` aborted. Whatever it was using must then never be touched again. */
bool pq_quic_survive(void (*task)(void *), void *context) {
    sigjmp_buf here;
    if (sigsetjmp(here, 0) != 0) {
        way_out = NULL;
        return false;
    }
    way_out = &here;
    task(context);
    way_out = NULL;
    return true;
}

/* Linked with --wrap, as in the engines. */
int __wrap_X509_STORE_set_default_paths(X509_STORE *store) {
    (void) store;
    return 1;
}

void pq_quic_dispatch(bool portable) {
    char unused[400];
    pq_cpu_dispatch(portable, unused, sizeof(unused));
}

/* Narrows `config` to TLS 1.3 of that policy. Returns what to free() after the config, or NULL. */
pq_policy *pq_quic_narrow(struct s2n_config *config, const char *name, const char *key_exchange) {
    pq_tls_settings settings = {.policy = name, .key_exchange = key_exchange, .min_version = 13, .max_version = 13};
    pq_policy *policy = malloc(sizeof(*policy));
    pq_error error;
    if (!policy || pq_policy_init(policy, &settings, &error) < 0) {
        free(policy);
        return NULL;
    }
    config->security_policy = &policy->policy;
    return policy;
}

/* A config's own depth is not heeded when s2n leaves the verdict to others. */
void pq_quic_prepare(struct s2n_connection *conn) {
    conn->x509_validator.max_chain_depth = PQ_MAX_CHAIN;
}

/* Once the server's certificates have come, gives the cipher, the key exchange, ALPN, and then each certificate. */
bool pq_quic_describe(struct s2n_connection *conn, void (*give)(void *, const void *, size_t), void *context) {
    pq_tls_summary summary = pq_policy_outcome(conn);
    give(context, summary.cipher, strlen(summary.cipher));
    give(context, summary.key_exchange, strlen(summary.key_exchange));
    give(context, summary.alpn, strlen(summary.alpn));
    STACK_OF(X509) *chain = conn->x509_validator.cert_chain_from_wire;
    for (size_t i = 0; i < sk_X509_num(chain); i++) {
        uint8_t *der = NULL;
        int size = i2d_X509(sk_X509_value(chain, i), &der);
        if (size <= 0) {
            return false;
        }
        give(context, der, (size_t) size);
        OPENSSL_free(der);
    }
    return true;
}
