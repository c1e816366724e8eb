#pragma once

#include "base/status.h"

#ifdef PQ_FIPS
#define PQ_KINDS_OF_KEY                                                                                                \
    "The server's key must be RSA, or ECDSA on P-256 or P-384, or in TLS 1.3 P-521. "                                  \
    "The FIPS jar has no plain X25519, ChaCha20, CBC or ML-DSA"
#else
#define PQ_KINDS_OF_KEY                                                                                                \
    "The server's key must be RSA, ECDSA on P-256 or P-384, or in TLS 1.3 P-521 or ML-DSA. "                           \
    "Ed25519, Ed448 and signatures with SHA-1 are not supported"
#endif

/* The failure for a fatal alert from the server, with its name and its likely causes. */
PQ_MUST_USE pq_status pq_alert_failure(int code, pq_error *error);
