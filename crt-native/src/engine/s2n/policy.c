#include "engine/s2n/policy.h"

#include <stdio.h>
#include <string.h>

#include "tls/s2n_cipher_suites.h"
#include "tls/s2n_connection.h"
#include "tls/s2n_kem.h"

/* A TLS 1.2 hybrid is named "<curve>+<KEM>". */
#define HYBRID_SEPARATOR '+'

static const struct s2n_ecc_named_curve *find_curve(const char *name, size_t size) {
    for (size_t i = 0; i < s2n_all_supported_curves_list_len; i++) {
        const struct s2n_ecc_named_curve *curve = s2n_all_supported_curves_list[i];
        if (strlen(curve->name) == size && memcmp(curve->name, name, size) == 0) {
            return curve;
        }
    }
    return NULL;
}

static const struct s2n_kem_group *find_group(const struct s2n_kem_preferences *kems, const char *name) {
    for (size_t i = 0; i < kems->tls13_kem_group_count; i++) {
        if (strcmp(kems->tls13_kem_groups[i]->name, name) == 0) {
            return kems->tls13_kem_groups[i];
        }
    }
    return NULL;
}

#ifdef PQ_LEGACY
/* The KEM of that name among those that a TLS 1.2 hybrid suite can carry. */
static const struct s2n_kem *find_kem(const struct s2n_cipher_suite *suite, const char *name) {
    const struct s2n_iana_to_kem *kems = NULL;
    if (s2n_cipher_suite_to_kem(suite->iana_value, &kems) == S2N_SUCCESS) {
        for (size_t i = 0; i < kems->kem_count; i++) {
            if (strcmp(kems->kems[i]->name, name) == 0) {
                return kems->kems[i];
            }
        }
    }
    return NULL;
}
#else
static const struct s2n_kem *find_kem(const struct s2n_cipher_suite *suite, const char *name) {
    (void) suite;
    (void) name;
    return NULL;
}
#endif

static bool fits_key_exchange(pq_policy *policy, const struct s2n_cipher_suite *suite, const char *key_exchange) {
    const char *separator = strchr(key_exchange, HYBRID_SEPARATOR);
    if (!separator) {
        return suite->minimum_required_tls_version >= S2N_TLS13 || suite->key_exchange_alg == &s2n_ecdhe;
    }
    const struct s2n_kem *kem = find_kem(suite, separator + 1);
    if (kem) {
        policy->kem = kem;
    }
    return kem != NULL;
}

static void keep_suites(pq_policy *policy, const pq_tls_settings *settings) {
    const struct s2n_cipher_preferences *all = policy->policy.cipher_preferences;
    policy->ciphers.suites = policy->suites;
    for (size_t i = 0; i < all->count && policy->ciphers.count < PQ_MAX_SUITES; i++) {
        struct s2n_cipher_suite *suite = all->suites[i];
        int version = suite->minimum_required_tls_version >= S2N_TLS13 ? 13 : 12;
        if (!suite->available || version < settings->min_version || version > settings->max_version ||
            (settings->aead_only && suite->record_alg->cipher->type != S2N_AEAD) ||
            (settings->key_exchange && !fits_key_exchange(policy, suite, settings->key_exchange))) {
            continue;
        }
        policy->suites[policy->ciphers.count++] = suite;
    }
    policy->policy.cipher_preferences = &policy->ciphers;
}

static bool pin(pq_policy *policy, const char *key_exchange) {
    policy->group = find_group(policy->policy.kem_preferences, key_exchange);
    policy->curve = find_curve(key_exchange, strcspn(key_exchange, (char[]){HYBRID_SEPARATOR, 0}));
#ifdef PQ_LEGACY
    /* This version always sends a classical share too, so the caller has to check the outcome. */
    if (policy->group) {
        policy->curve = policy->group->curve;
    }
#endif
    /* Copied, because the structures have const members. */
    struct s2n_kem_preferences kems = {
        .kem_count = policy->kem != NULL,
        .kems = policy->kem ? &policy->kem : NULL,
        .tls13_kem_group_count = policy->group != NULL,
        .tls13_kem_groups = policy->group ? &policy->group : NULL,
    };
    struct s2n_ecc_preferences curves = {.count = policy->curve != NULL, .ecc_curves = &policy->curve};
    policy->policy.kem_preferences = memcpy(&policy->kems, &kems, sizeof(kems));
    policy->policy.ecc_preferences = memcpy(&policy->curves, &curves, sizeof(curves));
    return policy->group || policy->curve;
}

/* The policies of today predate ML-DSA. One that offers ML-KEM in TLS 1.3 gets it, after its other signatures. */
static void add_ml_dsa(pq_policy *policy, const pq_tls_settings *settings) {
#ifndef PQ_LEGACY
    static const struct s2n_signature_scheme *const ML_DSA[] = {&s2n_mldsa44, &s2n_mldsa65, &s2n_mldsa87};
    const struct s2n_signature_preferences *named = policy->policy.signature_preferences;
    size_t count = named->count;
    if (settings->max_version < 13 || policy->policy.kem_preferences->tls13_kem_group_count == 0 ||
        named->signature_schemes[0]->sig_alg == S2N_SIGNATURE_MLDSA || count + PQ_COUNT(ML_DSA) > PQ_MAX_SCHEMES) {
        return;
    }
    memcpy(policy->schemes, named->signature_schemes, count * sizeof(policy->schemes[0]));
    memcpy(policy->schemes + count, ML_DSA, sizeof(ML_DSA));
    policy->signatures.count = (uint8_t) (count + PQ_COUNT(ML_DSA));
    policy->signatures.signature_schemes = policy->schemes;
    policy->policy.signature_preferences = &policy->signatures;
#else
    (void) policy;
    (void) settings;
#endif
}

pq_status pq_policy_init(pq_policy *policy, const pq_tls_settings *settings, pq_error *error) {
    const struct s2n_security_policy *named = NULL;
    if (s2n_find_security_policy_from_version(settings->policy, &named) != S2N_SUCCESS) {
        return pq_fail(error, PQ_E_USAGE, "unknown security policy %s", settings->policy);
    }
    memset(policy, 0, sizeof(*policy));
    policy->policy = *named;
    policy->policy.minimum_protocol_version = settings->min_version >= 13 ? S2N_TLS13 : S2N_TLS12;
    keep_suites(policy, settings);
    add_ml_dsa(policy, settings);
    if (settings->key_exchange && !pin(policy, settings->key_exchange)) {
        return pq_fail(error, PQ_E_USAGE, "unknown key exchange %s", settings->key_exchange);
    }
    if (policy->ciphers.count == 0) {
        return pq_fail(error, PQ_E_USAGE, "policy %s has no cipher suite for these settings", settings->policy);
    }
    return PQ_OK;
}

/* By their names in the IANA registry, which the legacy s2n does not have. */
static const char *name_signature(uint16_t scheme) {
    static const struct {
        uint16_t scheme;
        const char *name;
    } NAMES[] = {
        {0x0301, "rsa_pkcs1_sha224"},
        {0x0401, "rsa_pkcs1_sha256"},
        {0x0501, "rsa_pkcs1_sha384"},
        {0x0601, "rsa_pkcs1_sha512"},
        {0x0303, "ecdsa_sha224"},
        {0x0403, "ecdsa_secp256r1_sha256"},
        {0x0503, "ecdsa_secp384r1_sha384"},
        {0x0603, "ecdsa_secp521r1_sha512"},
        {0x0804, "rsa_pss_rsae_sha256"},
        {0x0805, "rsa_pss_rsae_sha384"},
        {0x0806, "rsa_pss_rsae_sha512"},
        {0x0809, "rsa_pss_pss_sha256"},
        {0x080a, "rsa_pss_pss_sha384"},
        {0x080b, "rsa_pss_pss_sha512"},
        {0x0904, "mldsa44"},
        {0x0905, "mldsa65"},
        {0x0906, "mldsa87"},
    };
    for (size_t i = 0; i < PQ_COUNT(NAMES); i++) {
        if (NAMES[i].scheme == scheme) {
            return NAMES[i].name;
        }
    }
    return "";
}

static uint16_t server_signature(struct s2n_connection *conn) {
#ifdef PQ_LEGACY
    return conn->handshake_params.conn_sig_scheme.iana_value;
#else
    return conn->handshake_params.server_cert_sig_scheme->iana_value;
#endif
}

pq_tls_summary pq_policy_outcome(struct s2n_connection *conn) {
    const char *alpn = s2n_get_application_protocol(conn);
    pq_tls_summary summary = {
        .version = conn->actual_protocol_version >= S2N_TLS13 ? 13 : 12,
        .resumed = s2n_connection_is_session_resumed(conn) == 1,
        .cipher = s2n_connection_get_cipher(conn),
        .alpn = alpn ? alpn : "",
    };
    summary.signature = summary.resumed ? "" : name_signature(server_signature(conn));
    /* Not s2n_connection_get_kem_group_name: the legacy one names the hybrid that was merely offered. */
    const struct s2n_kem_group *group = conn->kex_params.server_kem_group_params.kem_group;
    const struct s2n_ecc_named_curve *curve = conn->kex_params.server_ecc_evp_params.negotiated_curve;
    const struct s2n_kem *kem = conn->kex_params.kem_params.kem;
    char *name = summary.key_exchange;
    size_t size = sizeof(summary.key_exchange);
    if (summary.version == 13) {
        snprintf(name, size, "%s", group ? group->name : curve ? curve->name : "");
    } else if (summary.resumed) {
        name[0] = 0;
    } else if (strncmp(summary.cipher, "ECDHE-", 6) != 0 || !curve) {
        snprintf(name, size, "%s", strncmp(summary.cipher, "DHE-", 4) == 0 ? "DHE" : "RSA");
    } else if (kem) {
        snprintf(name, size, "%s%c%s", curve->name, HYBRID_SEPARATOR, kem->name);
    } else {
        snprintf(name, size, "%s", curve->name);
    }
    return summary;
}
