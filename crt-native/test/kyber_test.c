/*
 * Usage: kyber_test LEVEL SHA256
 * Makes the hundred known answers of Kyber's round 3 submission, as NIST's generator writes them, and compares their
 * digest. That generator's random bytes are CTR_DRBG's, on AES-256.
 */
#include "kem/kyber.h"

#include <openssl/ctrdrbg.h>
#include <openssl/sha.h>
#include <string.h>

#include "check.h"

static SHA256_CTX answers;

static void write_text(const char *text) {
    SHA256_Update(&answers, text, strlen(text));
}

static void write_value(const char *label, const uint8_t *value, size_t size) {
    write_text(label);
    for (size_t i = 0; i < size; i++) {
        char digits[] = {"0123456789ABCDEF"[value[i] >> 4], "0123456789ABCDEF"[value[i] & 15], 0};
        write_text(digits);
    }
    write_text("\n");
}

static void write_answer(const pq_kyber *kyber, const uint8_t entropy[CTR_DRBG_ENTROPY_LEN]) {
    /* The submission draws 32 bytes at a time: twice for the keys, and once for the ciphertext. */
    uint8_t seeds[PQ_KYBER_GENERATE_SEED_SIZE + PQ_KYBER_ENCAPSULATE_SEED_SIZE];
    CTR_DRBG_STATE *random = CTR_DRBG_new(entropy, NULL, 0);
    for (size_t at = 0; at < sizeof(seeds); at += 32) {
        CHECK(random && CTR_DRBG_generate(random, seeds + at, 32, NULL, 0));
    }
    CTR_DRBG_free(random);

    uint8_t public_key[PQ_KYBER_ROOM], secret_key[PQ_KYBER_ROOM], ciphertext[PQ_KYBER_ROOM];
    uint8_t sent[PQ_KYBER_SECRET_SIZE], received[PQ_KYBER_SECRET_SIZE];
    pq_kyber_generate(kyber, seeds, public_key, secret_key);
    pq_kyber_encapsulate(kyber, seeds + PQ_KYBER_GENERATE_SEED_SIZE, public_key, ciphertext, sent);
    pq_kyber_decapsulate(kyber, secret_key, ciphertext, received);
    CHECK(memcmp(sent, received, sizeof(sent)) == 0);

    write_value("seed = ", entropy, CTR_DRBG_ENTROPY_LEN);
    write_value("pk = ", public_key, kyber->public_key_size);
    write_value("sk = ", secret_key, kyber->secret_key_size);
    write_value("ct = ", ciphertext, kyber->ciphertext_size);
    write_value("ss = ", received, sizeof(received));
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    const pq_kyber *kyber = pq_kyber_of(atoi(argv[1]));
    uint8_t entropy[CTR_DRBG_ENTROPY_LEN];
    for (size_t i = 0; i < sizeof(entropy); i++) {
        entropy[i] = (uint8_t) i;
    }
    CTR_DRBG_STATE *random = CTR_DRBG_new(entropy, NULL, 0);
    CHECK(kyber && random && SHA256_Init(&answers));

    for (int count = 0; count < 100; count++) {
        char heading[32];
        snprintf(heading, sizeof(heading), "%scount = %d\n", count > 0 ? "\n" : "", count);
        write_text(heading);
        CHECK(CTR_DRBG_generate(random, entropy, sizeof(entropy), NULL, 0));
        write_answer(kyber, entropy);
    }
    CTR_DRBG_free(random);

    uint8_t digest[SHA256_DIGEST_LENGTH];
    char text[2 * sizeof(digest) + 1];
    SHA256_Final(digest, &answers);
    for (size_t i = 0; i < sizeof(digest); i++) {
        snprintf(text + 2 * i, 3, "%02x", digest[i]);
    }
    CHECK(strcmp(text, argv[2]) == 0);
    return 0;
}
