#include "kem/kyber.h"

#include <api.h>
#include <oqs/rand.h>
#include <pthread.h>
#include <string.h>

#include "base/status.h"

#define LEVEL(n)                                                                                                       \
    {                                                                                                                  \
        n, pqcrystals_kyber##n##_PUBLICKEYBYTES, pqcrystals_kyber##n##_SECRETKEYBYTES,                                 \
            pqcrystals_kyber##n##_CIPHERTEXTBYTES, pqcrystals_kyber##n##_ref_keypair, pqcrystals_kyber##n##_ref_enc,   \
            pqcrystals_kyber##n##_ref_dec                                                                              \
    }

static const pq_kyber LEVELS[] = {LEVEL(512), LEVEL(768), LEVEL(1024)};
_Static_assert(PQ_KYBER_ROOM == pqcrystals_kyber1024_SECRETKEYBYTES, "the longest value");

/*
 * liboqs ends the process when it gets no random bytes or no memory. So the three functions that it asks for them are
 * ours, and serve one call at a time from what is set aside here. Kyber has one hash open at a time.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const uint8_t *unread_seed;
static _Alignas(32) uint8_t hash_state[256];

void OQS_randombytes(uint8_t *out, size_t size) {
    memcpy(out, unread_seed, size);
    unread_seed += size;
}

void *OQS_MEM_aligned_alloc(size_t alignment, size_t size) {
    return alignment <= 32 && size <= sizeof(hash_state) ? hash_state : NULL;
}

void OQS_MEM_aligned_free(void *state) {
    explicit_bzero(state, sizeof(hash_state));
}

const pq_kyber *pq_kyber_of(int level) {
    for (size_t i = 0; i < PQ_COUNT(LEVELS); i++) {
        if (LEVELS[i].level == level) {
            return &LEVELS[i];
        }
    }
    return NULL;
}

void pq_kyber_generate(const pq_kyber *kyber, const uint8_t *seed, uint8_t *public_key, uint8_t *secret_key) {
    pthread_mutex_lock(&lock);
    unread_seed = seed;
    kyber->keypair(public_key, secret_key);
    pthread_mutex_unlock(&lock);
}

void pq_kyber_encapsulate(const pq_kyber *kyber, const uint8_t *seed, const uint8_t *public_key, uint8_t *ciphertext,
                          uint8_t *secret) {
    pthread_mutex_lock(&lock);
    unread_seed = seed;
    kyber->enc(ciphertext, secret, public_key);
    pthread_mutex_unlock(&lock);
}

void pq_kyber_decapsulate(const pq_kyber *kyber, const uint8_t *secret_key, const uint8_t *ciphertext,
                          uint8_t *secret) {
    pthread_mutex_lock(&lock);
    kyber->dec(secret, ciphertext, secret_key);
    pthread_mutex_unlock(&lock);
}
