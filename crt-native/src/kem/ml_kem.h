/* The receiving side of AWS-LC's ML-KEM, for SSH. `level` is 768 or 1024. Safe to use from many threads. */
#pragma once

#include "base/memory.h"

/* ML-KEM-1024's two keys, which is more than any other result. */
#define PQ_ML_KEM_ROOM (1568 + 3168 + 8)

/* Stores a list of the public and the secret key, and returns its size. */
PQ_MUST_USE pq_status pq_ml_kem_generate(int level, uint8_t out[PQ_ML_KEM_ROOM], pq_error *error);
/* Stores the shared secret, and returns its size. */
PQ_MUST_USE pq_status pq_ml_kem_decapsulate(int level, pq_bytes secret_key, pq_bytes ciphertext,
                                            uint8_t out[PQ_ML_KEM_ROOM], pq_error *error);
