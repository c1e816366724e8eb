/*
 * An s2n security policy with exactly what Java offers. s2n has no public way to make a policy, so this uses its
 * private structures. NativePinsTest fails when their version changes.
 */
#pragma once

#include <s2n.h>

#include "engine/engine.h"
#include "tls/s2n_security_policies.h"

#define PQ_MAX_OF_A_KIND 32

typedef struct {
    struct s2n_cipher_suite *suites[PQ_MAX_OF_A_KIND];
    const struct s2n_kem_group *groups[PQ_MAX_OF_A_KIND];
    const struct s2n_kem *kems[PQ_MAX_OF_A_KIND];
    const struct s2n_ecc_named_curve *curves[PQ_MAX_OF_A_KIND];
    const struct s2n_signature_scheme *schemes[PQ_MAX_OF_A_KIND];
    uint8_t suite_count, group_count, kem_count, curve_count, scheme_count;

    /* The same in s2n's form. */
    struct s2n_security_policy policy;
    struct s2n_cipher_preferences cipher_preferences;
    struct s2n_kem_preferences kem_preferences;
    struct s2n_ecc_preferences ecc_preferences;
    struct s2n_signature_preferences signature_preferences;
} pq_policy;

/*
 * `offer` has words with spaces between, each kind in its order of preference: s2n's names of cipher suites, groups,
 * KEMs and curves, and the decimal numbers of signature schemes. The versions of TLS are those of the suites.
 * `policy` points into itself afterwards, so it must not move.
 */
PQ_MUST_USE pq_status pq_policy_init(pq_policy *policy, const char *offer, pq_error *error);

/* `policy` must outlive `config`. */
void pq_policy_apply(const pq_policy *policy, struct s2n_config *config);
