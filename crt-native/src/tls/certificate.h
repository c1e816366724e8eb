/* Verifies a certificate's ML-DSA signature for the JDK, which checks all else. Safe to use from many threads. */
#pragma once

#include "base/memory.h"

/* Both are DER, and the key is a SubjectPublicKeyInfo. Any other algorithm is refused. */
PQ_MUST_USE pq_status pq_certificate_verify(pq_bytes certificate, pq_bytes issuer_key, pq_error *error);
