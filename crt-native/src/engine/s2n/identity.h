/* A client certificate whose key stays in Java: the handshake pauses for each signature. */
#pragma once

#include "engine/s2n/session.h"

PQ_MUST_USE pq_status pq_identity_configure(pq_tls_config *config, const char *chain_pem, pq_error *error);
PQ_MUST_USE pq_status pq_identity_finish(pq_tls *tls, pq_bytes signature, pq_error *error);
void pq_identity_release(pq_tls *tls);
