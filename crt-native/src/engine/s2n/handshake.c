#include "engine/s2n/handshake.h"

#include <openssl/x509.h>
#include <stdio.h>
#include <string.h>

#include "tls/s2n_connection.h"

/* Private: s2n ignores s2n_config_set_max_cert_chain_depth when its own validation is off, and keeps 7. */
void pq_handshake_prepare(struct s2n_connection *conn) {
    conn->x509_validator.max_chain_depth = PQ_MAX_CHAIN;
}

/* Private: s2n_connection_get_peer_cert_chain gives only a chain that s2n itself has validated. */
bool pq_handshake_chain(struct s2n_connection *conn, bool (*take)(void *, const void *, size_t), void *context) {
    STACK_OF(X509) *chain = conn->x509_validator.cert_chain_from_wire;
    for (size_t i = 0; i < sk_X509_num(chain); i++) {
        uint8_t *der = NULL;
        int size = i2d_X509(sk_X509_value(chain, i), &der);
        bool taken = size > 0 && take(context, der, (size_t) size);
        OPENSSL_free(der);
        if (!taken) {
            return false;
        }
    }
    return true;
}

/* The server's signature scheme, by its name in TLS 1.3. s2n has other names in TLS 1.2, and the legacy one has none.
 */
static const char *signature_name(struct s2n_connection *conn) {
    static const struct {
        s2n_tls_signature_algorithm algorithm;
        s2n_tls_hash_algorithm hash;
        const char *name;
    } NAMES[] = {
        {S2N_TLS_SIGNATURE_RSA, S2N_TLS_HASH_SHA224, "rsa_pkcs1_sha224"},
        {S2N_TLS_SIGNATURE_RSA, S2N_TLS_HASH_SHA256, "rsa_pkcs1_sha256"},
        {S2N_TLS_SIGNATURE_RSA, S2N_TLS_HASH_SHA384, "rsa_pkcs1_sha384"},
        {S2N_TLS_SIGNATURE_RSA, S2N_TLS_HASH_SHA512, "rsa_pkcs1_sha512"},
        {S2N_TLS_SIGNATURE_ECDSA, S2N_TLS_HASH_SHA224, "ecdsa_sha224"},
        {S2N_TLS_SIGNATURE_ECDSA, S2N_TLS_HASH_SHA256, "ecdsa_secp256r1_sha256"},
        {S2N_TLS_SIGNATURE_ECDSA, S2N_TLS_HASH_SHA384, "ecdsa_secp384r1_sha384"},
        {S2N_TLS_SIGNATURE_ECDSA, S2N_TLS_HASH_SHA512, "ecdsa_secp521r1_sha512"},
        {S2N_TLS_SIGNATURE_RSA_PSS_RSAE, S2N_TLS_HASH_SHA256, "rsa_pss_rsae_sha256"},
        {S2N_TLS_SIGNATURE_RSA_PSS_RSAE, S2N_TLS_HASH_SHA384, "rsa_pss_rsae_sha384"},
        {S2N_TLS_SIGNATURE_RSA_PSS_RSAE, S2N_TLS_HASH_SHA512, "rsa_pss_rsae_sha512"},
        {S2N_TLS_SIGNATURE_RSA_PSS_PSS, S2N_TLS_HASH_SHA256, "rsa_pss_pss_sha256"},
        {S2N_TLS_SIGNATURE_RSA_PSS_PSS, S2N_TLS_HASH_SHA384, "rsa_pss_pss_sha384"},
        {S2N_TLS_SIGNATURE_RSA_PSS_PSS, S2N_TLS_HASH_SHA512, "rsa_pss_pss_sha512"},
    };
    s2n_tls_signature_algorithm algorithm;
    s2n_tls_hash_algorithm hash;
    if (s2n_connection_get_selected_signature_algorithm(conn, &algorithm) < 0 ||
        s2n_connection_get_selected_digest_algorithm(conn, &hash) < 0) {
        return "";
    }
#ifndef PQ_LEGACY
    const char *name = NULL;
    if (algorithm == S2N_TLS_SIGNATURE_MLDSA && s2n_connection_get_signature_scheme(conn, &name) == S2N_SUCCESS) {
        return name;
    }
#endif
    for (size_t i = 0; i < PQ_COUNT(NAMES); i++) {
        if (NAMES[i].algorithm == algorithm && NAMES[i].hash == hash) {
            return NAMES[i].name;
        }
    }
    return "";
}

/* s2n's getters say "NONE" where there is nothing to name. */
static const char *or_null(const char *name) {
    return name && strcmp(name, "NONE") != 0 ? name : NULL;
}

static const char *kem_group_name(struct s2n_connection *conn) {
#ifdef PQ_LEGACY
    /* Private: this version's getter names the hybrid that was offered, even if the server chose a curve. */
    const struct s2n_kem_group *group = conn->kex_params.server_kem_group_params.kem_group;
    return group ? group->name : NULL;
#else
    return or_null(s2n_connection_get_kem_group_name(conn));
#endif
}

pq_tls_summary pq_handshake_summary(struct s2n_connection *conn) {
    const char *alpn = s2n_get_application_protocol(conn);
    pq_tls_summary summary = {
        .version = s2n_connection_get_actual_protocol_version(conn) >= S2N_TLS13 ? 13 : 12,
        .resumed = s2n_connection_is_session_resumed(conn) == 1,
        .cipher = s2n_connection_get_cipher(conn),
        .alpn = alpn ? alpn : "",
    };
    summary.signature = summary.resumed ? "" : signature_name(conn);
    const char *group = kem_group_name(conn);
    const char *curve = or_null(s2n_connection_get_curve(conn));
    const char *kem = or_null(s2n_connection_get_kem_name(conn));
    char *name = summary.key_exchange;
    size_t size = sizeof(summary.key_exchange);
    if (summary.version == 13) {
        snprintf(name, size, "%s", group ? group : curve ? curve : "");
    } else if (summary.resumed) {
        name[0] = 0;
    } else if (strncmp(summary.cipher, "ECDHE-", 6) != 0 || !curve) {
        snprintf(name, size, "RSA");
    } else if (kem) {
        snprintf(name, size, "%s%c%s", curve, PQ_HYBRID_SEPARATOR, kem);
    } else {
        snprintf(name, size, "%s", curve);
    }
    return summary;
}
