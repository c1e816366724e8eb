/* Gives the Rust code what it shares with the current engine: the policy and the handshake's outcome. */
#include <openssl/x509.h>
#include <stdlib.h>
#include <string.h>

#include "engine/s2n/cpu.h"
#include "engine/s2n/handshake.h"
#include "engine/s2n/policy.h"

/* Linked with --wrap, as in engine/s2n/session.c. */
int __wrap_X509_STORE_set_default_paths(X509_STORE *store) {
    (void) store;
    return 1;
}

void pq_quic_dispatch(bool portable) {
    char unused[400];
    pq_cpu_dispatch(portable, unused, sizeof(unused));
}

/* Has `config` make that offer. Returns what to free() after the config, or NULL. */
pq_policy *pq_quic_offer(struct s2n_config *config, const char *offer) {
    pq_policy *policy = malloc(sizeof(*policy));
    pq_error error;
    if (!policy || pq_policy_init(policy, offer, &error) < 0) {
        free(policy);
        return NULL;
    }
    pq_policy_apply(policy, config);
    return policy;
}

/* Once the server's certificates have come, gives `take` the cipher, the key exchange, ALPN, and each certificate. */
bool pq_quic_describe(struct s2n_connection *conn, bool (*take)(void *, const void *, size_t), void *context) {
    pq_tls_summary summary = pq_handshake_summary(conn);
    return take(context, summary.cipher, strlen(summary.cipher)) &&
           take(context, summary.key_exchange, strlen(summary.key_exchange)) &&
           take(context, summary.alpn, strlen(summary.alpn)) && pq_handshake_chain(conn, take, context);
}
