#include "engine/s2n/policy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/s2n/fips.h"
#include "tls/s2n_cipher_suites.h"
#include "tls/s2n_config.h"
#include "tls/s2n_kem.h"

/* A named policy that has every suite and group that can be offered. Names are looked up in it. */
#ifdef PQ_LEGACY
#define CATALOGUE "PQ-TLS-1-0-2021-05-26"
#else
#define CATALOGUE "AWS-CRT-SDK-TLSv1.2-2025-PQ"
#endif

/* Appends to one of the policy's lists. False if that is full. */
#define APPEND(list, count, item) ((count) < PQ_MAX_OF_A_KIND && ((list)[(count)++] = (item)))

static bool add_suite(pq_policy *policy, const struct s2n_cipher_preferences *all, const char *name) {
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->suites[i]->name, name) == 0) {
            return !all->suites[i]->available || APPEND(policy->suites, policy->suite_count, all->suites[i]);
        }
    }
    return false;
}

static bool add_group(pq_policy *policy, const struct s2n_kem_preferences *all, const char *name) {
    for (size_t i = 0; i < all->tls13_kem_group_count; i++) {
        if (strcmp(all->tls13_kem_groups[i]->name, name) == 0) {
            return APPEND(policy->groups, policy->group_count, all->tls13_kem_groups[i]);
        }
    }
    return false;
}

static bool add_curve(pq_policy *policy, const char *name) {
    for (size_t i = 0; i < s2n_all_supported_curves_list_len; i++) {
        if (strcmp(s2n_all_supported_curves_list[i]->name, name) == 0) {
            return APPEND(policy->curves, policy->curve_count, s2n_all_supported_curves_list[i]);
        }
    }
    return false;
}

/* The legacy s2n has one scheme for TLS 1.2 and one for TLS 1.3 under some numbers. */
static bool add_scheme(pq_policy *policy, const struct s2n_signature_preferences *all, const char *number) {
    bool added = false;
    for (size_t i = 0; i < all->count; i++) {
        if (all->signature_schemes[i]->iana_value == strtol(number, NULL, 10)) {
            added = APPEND(policy->schemes, policy->scheme_count, all->signature_schemes[i]);
        }
    }
    return added;
}

#ifdef PQ_LEGACY
/* Looks among the KEMs that each hybrid suite of TLS 1.2 can carry. */
static bool add_kem(pq_policy *policy, const struct s2n_cipher_preferences *all, const char *name) {
    for (size_t i = 0; i < all->count; i++) {
        const struct s2n_iana_to_kem *kems = NULL;
        if (s2n_cipher_suite_to_kem(all->suites[i]->iana_value, &kems) != S2N_SUCCESS) {
            continue;
        }
        for (size_t k = 0; k < kems->kem_count; k++) {
            if (strcmp(kems->kems[k]->name, name) == 0) {
                return APPEND(policy->kems, policy->kem_count, kems->kems[k]);
            }
        }
    }
    return false;
}
#endif

static bool add(pq_policy *policy, const struct s2n_security_policy *all, const char *word) {
    return add_suite(policy, all->cipher_preferences, word) || add_group(policy, all->kem_preferences, word) ||
           add_curve(policy, word) ||
#ifdef PQ_LEGACY
           add_scheme(policy, all->signature_preferences, word) || add_kem(policy, all->cipher_preferences, word);
#else
           add_scheme(policy, &s2n_signature_preferences_all, word);
#endif
}

static void link_lists(pq_policy *policy) {
    struct s2n_cipher_preferences ciphers = {.count = policy->suite_count, .suites = policy->suites};
    struct s2n_kem_preferences kems = {
        .kem_count = policy->kem_count,
        .kems = policy->kem_count > 0 ? policy->kems : NULL,
        .tls13_kem_group_count = policy->group_count,
        .tls13_kem_groups = policy->group_count > 0 ? policy->groups : NULL,
    };
    struct s2n_ecc_preferences curves = {.count = policy->curve_count, .ecc_curves = policy->curves};
    struct s2n_signature_preferences schemes = {.count = policy->scheme_count, .signature_schemes = policy->schemes};
    /* Copied, because the structures have const members. */
    policy->policy.cipher_preferences = memcpy(&policy->cipher_preferences, &ciphers, sizeof(ciphers));
    policy->policy.kem_preferences = memcpy(&policy->kem_preferences, &kems, sizeof(kems));
    policy->policy.ecc_preferences = memcpy(&policy->ecc_preferences, &curves, sizeof(curves));
    policy->policy.signature_preferences = memcpy(&policy->signature_preferences, &schemes, sizeof(schemes));
    policy->policy.minimum_protocol_version = S2N_TLS13;
    for (size_t i = 0; i < policy->suite_count; i++) {
        if (policy->suites[i]->minimum_required_tls_version < S2N_TLS13) {
            policy->policy.minimum_protocol_version = S2N_TLS12;
        }
    }
}

pq_status pq_policy_init(pq_policy *policy, const char *offer, pq_error *error) {
    const struct s2n_security_policy *all = NULL;
    if (s2n_find_security_policy_from_version(CATALOGUE, &all) != S2N_SUCCESS) {
        return pq_fail(error, PQ_E_USAGE, "s2n-tls has no policy " CATALOGUE);
    }
    memset(policy, 0, sizeof(*policy));
    char word[64];
    for (int size = 0; sscanf(offer, "%63s%n", word, &size) == 1; offer += size) {
        if (!add(policy, all, word)) {
            return pq_fail(error, PQ_E_USAGE, "unknown algorithm %s", word);
        }
    }
#ifdef PQ_FIPS
    pq_fips_narrow(policy);
#endif
    if (policy->suite_count == 0 || policy->group_count + policy->curve_count == 0) {
        return pq_fail(error, PQ_E_USAGE, "this build has none of the cipher suites or key exchanges to be offered");
    }
    link_lists(policy);
    return PQ_OK;
}

void pq_policy_apply(const pq_policy *policy, struct s2n_config *config) {
    config->security_policy = &policy->policy;
}
