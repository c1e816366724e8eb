/*
 * A named s2n security policy, narrowed to a client's settings, without SHA-1 signatures and with ML-DSA. s2n has no
 * public way to make a policy, so this uses its private structures. NativePinsTest fails when their version changes.
 */
#pragma once

#include <s2n.h>

#include "engine/engine.h"
#include "tls/s2n_security_policies.h"

#define PQ_MAX_SUITES 64
#define PQ_MAX_SCHEMES 32
#define PQ_MAX_GROUPS 8

typedef struct {
    struct s2n_security_policy policy;
    struct s2n_cipher_preferences ciphers;
    struct s2n_kem_preferences kems;
    struct s2n_ecc_preferences curves;
    struct s2n_signature_preferences signatures;
    const struct s2n_signature_scheme *schemes[PQ_MAX_SCHEMES];
    struct s2n_cipher_suite *suites[PQ_MAX_SUITES];
    const struct s2n_kem *kem;
    const struct s2n_kem_group *group;
    const struct s2n_ecc_named_curve *curve;
#ifdef PQ_FIPS
    const struct s2n_ecc_named_curve *fips_curves[PQ_MAX_GROUPS];
    const struct s2n_kem_group *fips_groups[PQ_MAX_GROUPS];
#endif
} pq_policy;

/* `policy` points into itself afterwards, so it must not move. */
PQ_MUST_USE pq_status pq_policy_init(pq_policy *policy, const pq_tls_settings *settings, pq_error *error);

/* `policy` must outlive `config`. */
void pq_policy_apply(const pq_policy *policy, struct s2n_config *config);
