#include "engine/s2n/policy.h"

#include <string.h>

#include "engine/s2n/fips.h"
#include "tls/s2n_cipher_suites.h"
#include "tls/s2n_config.h"
#include "tls/s2n_kem.h"
#include "tls/s2n_kex.h"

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
    const char *separator = strchr(key_exchange, PQ_HYBRID_SEPARATOR);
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

/* Leaves only that key exchange in the policy. False if there is none of that name. */
static bool pin(pq_policy *policy, const char *key_exchange) {
    policy->group = find_group(policy->policy.kem_preferences, key_exchange);
    policy->curve = find_curve(key_exchange, strcspn(key_exchange, (char[]){PQ_HYBRID_SEPARATOR, 0}));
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

static void add_signature(pq_policy *policy, const struct s2n_signature_scheme *scheme) {
    if (policy->signatures.count < PQ_MAX_SCHEMES) {
        policy->schemes[policy->signatures.count++] = scheme;
    }
}

static void choose_signatures(pq_policy *policy, const pq_tls_settings *settings) {
    const struct s2n_signature_preferences *named = policy->policy.signature_preferences;
    policy->signatures.signature_schemes = policy->schemes;
    policy->policy.signature_preferences = &policy->signatures;
    for (size_t i = 0; i < named->count; i++) {
        /* RFC 9155 forbids SHA-1, and some servers choose it whenever it is offered. */
        if (named->signature_schemes[i]->hash_alg != S2N_HASH_SHA1) {
            add_signature(policy, named->signature_schemes[i]);
        }
    }
#ifdef PQ_LEGACY
    (void) settings;
#else
    /* Most named policies predate ML-DSA. One that offers ML-KEM in TLS 1.3 gets it, after its other signatures. */
    if (settings->max_version >= 13 && policy->policy.kem_preferences->tls13_kem_group_count > 0 &&
        named->signature_schemes[0]->sig_alg != S2N_SIGNATURE_MLDSA) {
        add_signature(policy, &s2n_mldsa44);
        add_signature(policy, &s2n_mldsa65);
        add_signature(policy, &s2n_mldsa87);
    }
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
    choose_signatures(policy, settings);
    if (settings->key_exchange && !pin(policy, settings->key_exchange)) {
        return pq_fail(error, PQ_E_USAGE, "unknown key exchange %s", settings->key_exchange);
    }
#ifdef PQ_FIPS
    pq_fips_narrow(policy);
#endif
    if (policy->ciphers.count == 0) {
        return pq_fail(error, PQ_E_USAGE, "policy %s has no cipher suite for these settings", settings->policy);
    }
    return PQ_OK;
}

void pq_policy_apply(const pq_policy *policy, struct s2n_config *config) {
    config->security_policy = &policy->policy;
}
