/* Gives the Rust code what it shares with the current engine: the policy, the handshake's outcome and alerts' texts. */
#include <openssl/x509.h>
#include <stdlib.h>
#include <string.h>

#include "engine/s2n/alert.h"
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

/* Narrows `config` to TLS 1.3 of that policy. Returns what to free() after the config, or NULL. */
pq_policy *pq_quic_narrow(struct s2n_config *config, const char *name, const char *key_exchange) {
    pq_tls_settings settings = {.policy = name, .key_exchange = key_exchange, .min_version = 13, .max_version = 13};
    pq_policy *policy = malloc(sizeof(*policy));
    pq_error error;
    if (!policy || pq_policy_init(policy, &settings, &error) < 0) {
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

/* Gives `take` the text for a fatal alert from the server. */
bool pq_quic_describe_alert(int code, bool (*take)(void *, const void *, size_t), void *context) {
    pq_error error;
    return pq_alert_failure(code, &error) < 0 && take(context, error.text, strlen(error.text));
}
