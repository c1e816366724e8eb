/*
 * Round 3's Kyber, for SSH. It is not ML-KEM, and the two do not interoperate. The caller supplies the random bytes, so
 * nothing here can fail. Safe to use from many threads.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define PQ_KYBER_SECRET_SIZE 32
#define PQ_KYBER_GENERATE_SEED_SIZE 64
#define PQ_KYBER_ENCAPSULATE_SEED_SIZE 32
/* Kyber-1024's secret key, which is longer than any other value. */
#define PQ_KYBER_ROOM 3168

typedef struct {
    int level;
    size_t public_key_size, secret_key_size, ciphertext_size;
    /* Only for the functions below. */
    int (*keypair)(uint8_t *, uint8_t *);
    int (*enc)(uint8_t *, uint8_t *, const uint8_t *);
    int (*dec)(uint8_t *, const uint8_t *, const uint8_t *);
} pq_kyber;

/* NULL unless `level` is 512, 768 or 1024. Each pointer below is to as many bytes as this file gives for it. */
const pq_kyber *pq_kyber_of(int level);

void pq_kyber_generate(const pq_kyber *kyber, const uint8_t *seed, uint8_t *public_key, uint8_t *secret_key);
void pq_kyber_encapsulate(const pq_kyber *kyber, const uint8_t *seed, const uint8_t *public_key, uint8_t *ciphertext,
                          uint8_t *secret);
/* A ciphertext that was changed gives an unrelated secret, and no error. */
void pq_kyber_decapsulate(const pq_kyber *kyber, const uint8_t *secret_key, const uint8_t *ciphertext, uint8_t *secret);
