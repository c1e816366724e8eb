#include "engine/s2n/cpu.h"

#include <openssl/crypto.h>
#include <stdio.h>
#include <string.h>

#include "base/status.h"

typedef struct {
    const char *name;
    int word;
    uint32_t mask;
} feature;

#if defined(__x86_64__)
/* AWS-LC's copy of CPUID, from which its dispatch reads: leaf 1's EDX and ECX, then leaf 7's EBX and ECX. */
extern uint32_t OPENSSL_ia32cap_P[4];
#define CAPABILITIES OPENSSL_ia32cap_P
#define AVX2 (1u << 5)
#define BMI2 (1u << 8)

static const feature FEATURES[] = {
    {"pclmul", 1, 1u << 1}, {"aes", 1, 1u << 25},     {"avx", 1, 1u << 28},     {"avx2", 2, AVX2},
    {"bmi2", 2, BMI2},      {"adx", 2, 1u << 19},     {"avx512f", 2, 1u << 16}, {"sha", 2, 1u << 29},
    {"vaes", 3, 1u << 9},   {"vpclmul", 3, 1u << 10},
};

/* AWS-LC has no switch for ML-KEM alone, so its other AVX2 code goes too. */
static const char *choose_ml_kem(bool portable) {
    if (portable) {
        CAPABILITIES[2] &= ~AVX2;
    }
    return (CAPABILITIES[2] & AVX2) && (CAPABILITIES[2] & BMI2) ? "avx2" : "portable";
}
#else
extern uint32_t OPENSSL_armcap_P;
#define CAPABILITIES (&OPENSSL_armcap_P)

static const feature FEATURES[] = {
    {"neon", 0, 1u << 0}, {"aes", 0, 1u << 2}, {"sha", 0, 1u << 4}, {"pmull", 0, 1u << 5}, {"sha3", 0, 1u << 11},
};

/* NEON is part of the aarch64 baseline. */
static const char *choose_ml_kem(bool portable) {
    (void) portable;
    return "neon";
}
#endif

void pq_cpu_dispatch(bool portable, char *description, size_t capacity) {
    CRYPTO_library_init();
    description[0] = 0;
    for (size_t i = 0; i < PQ_COUNT(FEATURES); i++) {
        if (CAPABILITIES[FEATURES[i].word] & FEATURES[i].mask) {
            size_t used = strlen(description);
            snprintf(description + used, capacity - used, "cpu.%s=\n", FEATURES[i].name);
        }
    }
    size_t used = strlen(description);
#ifdef PQ_FIPS
    /* This module has ML-KEM in C alone, and its CPU flags are left as its self-tests found them. */
    (void) portable;
    (void) choose_ml_kem;
    const char *ml_kem = "portable";
#else
    const char *ml_kem = choose_ml_kem(portable);
#endif
    snprintf(description + used, capacity - used, "kem.ML-KEM=%s\n", ml_kem);
}
