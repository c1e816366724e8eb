/* The rules that the FIPS jar adds, since the module by itself forbids no algorithm. docs/fips.md lists them. */
#pragma once

#include "engine/s2n/policy.h"

/* Takes out of a finished policy all that is not approved, or that s2n would compute outside the module. */
void pq_fips_narrow(pq_policy *policy);

/* Once the ServerHello is read: why the handshake must not go on, or NULL. */
const char *pq_fips_refusal(struct s2n_connection *conn);
