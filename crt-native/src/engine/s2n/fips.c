#include "engine/s2n/fips.h"

#include <string.h>

#include "crypto/s2n_fips.h"
#include "tls/s2n_cipher_suites.h"
#include "tls/s2n_connection.h"
#include "tls/s2n_kex.h"

/* s2n checks the MAC of a CBC record with code of its own, and takes any group that a server names for DHE. */
static bool is_approved_suite(const struct s2n_cipher_suite *suite) {
    bool valid = false;
    return s2n_result_is_ok(s2n_fips_validate_cipher_suite(suite, &valid)) && valid &&
           suite->record_alg->cipher->type == S2N_AEAD &&
           (suite->minimum_required_tls_version >= S2N_TLS13 || suite->key_exchange_alg == &s2n_ecdhe);
}

/* This module has no ML-DSA. */
static bool is_approved_scheme(const struct s2n_signature_scheme *scheme) {
    bool valid = false;
    return s2n_result_is_ok(s2n_fips_validate_signature_scheme(scheme, &valid)) && valid &&
           scheme->sig_alg != S2N_SIGNATURE_MLDSA;
}

static bool is_approved_curve(const struct s2n_ecc_named_curve *curve) {
    bool valid = false;
    return s2n_result_is_ok(s2n_fips_validate_curve(curve, &valid)) && valid;
}

static bool is_approved_group(const struct s2n_kem_group *group) {
    bool valid = false;
    return s2n_result_is_ok(s2n_fips_validate_hybrid_group(group, &valid)) && valid;
}

/* Copies the approved items of `from` to the array `to`, which may be the same, and counts them in `kept`. */
#define KEEP(to, kept, from, count, is_approved)                                                                       \
    for (size_t i = 0; i < (count) && (kept) < PQ_COUNT(to); i++) {                                                    \
        if (is_approved((from)[i])) {                                                                                  \
            (to)[(kept)++] = (from)[i];                                                                                \
        }                                                                                                              \
    }

void pq_fips_narrow(pq_policy *policy) {
    const struct s2n_ecc_preferences *all_curves = policy->policy.ecc_preferences;
    const struct s2n_kem_preferences *all_kems = policy->policy.kem_preferences;
    uint8_t suites = 0;
    uint8_t schemes = 0;
    uint8_t curves = 0;
    uint8_t groups = 0;
    KEEP(policy->suites, suites, policy->suites, policy->ciphers.count, is_approved_suite)
    KEEP(policy->schemes, schemes, policy->schemes, policy->signatures.count, is_approved_scheme)
    KEEP(policy->fips_curves, curves, all_curves->ecc_curves, all_curves->count, is_approved_curve)
    KEEP(policy->fips_groups, groups, all_kems->tls13_kem_groups, all_kems->tls13_kem_group_count, is_approved_group)
    policy->ciphers.count = suites;
    policy->signatures.count = schemes;
    /* Copied, because the structures have const members. */
    struct s2n_ecc_preferences ecc = {.count = curves, .ecc_curves = policy->fips_curves};
    struct s2n_kem_preferences kems = {
        .tls13_kem_group_count = groups,
        .tls13_kem_groups = groups > 0 ? policy->fips_groups : NULL,
    };
    policy->policy.ecc_preferences = memcpy(&policy->curves, &ecc, sizeof(ecc));
    policy->policy.kem_preferences = memcpy(&policy->kems, &kems, sizeof(kems));
}

/* Private: s2n has no option to require the extension. It does require it to resume a session that had it. */
const char *pq_fips_refusal(struct s2n_connection *conn) {
    return conn->actual_protocol_version < S2N_TLS13 && !conn->ems_negotiated
               ? "the server has TLS 1.2 without the extended master secret, which the FIPS jar requires"
               : NULL;
}
