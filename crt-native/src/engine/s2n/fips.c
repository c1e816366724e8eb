#include "engine/s2n/fips.h"

#include "crypto/s2n_fips.h"
#include "tls/s2n_cipher_suites.h"
#include "tls/s2n_connection.h"
#include "tls/s2n_kex.h"

/* s2n checks the MAC of a CBC record with code of its own. */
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

/* Leaves only the approved items in one of the policy's lists. */
#define KEEP(list, count, is_approved)                                                                                 \
    do {                                                                                                               \
        uint8_t kept = 0;                                                                                              \
        for (size_t i = 0; i < (count); i++) {                                                                         \
            if (is_approved((list)[i])) {                                                                              \
                (list)[kept++] = (list)[i];                                                                            \
            }                                                                                                          \
        }                                                                                                              \
        (count) = kept;                                                                                                \
    } while (0)

void pq_fips_narrow(pq_policy *policy) {
    KEEP(policy->suites, policy->suite_count, is_approved_suite);
    KEEP(policy->schemes, policy->scheme_count, is_approved_scheme);
    KEEP(policy->curves, policy->curve_count, is_approved_curve);
    KEEP(policy->groups, policy->group_count, is_approved_group);
}

/* Private: s2n has no option to require the extension. It does require it to resume a session that had it. */
const char *pq_fips_refusal(struct s2n_connection *conn) {
    return conn->actual_protocol_version < S2N_TLS13 && !conn->ems_negotiated
               ? "the server has TLS 1.2 without the extended master secret, which the FIPS jar requires"
               : NULL;
}
