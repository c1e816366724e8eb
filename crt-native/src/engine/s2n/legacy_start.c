#include "engine/s2n/legacy_start.h"

#include <errno.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <s2n.h>

#include "pq-crypto/s2n_pq.h"
#include "utils/s2n_random.h"

static pthread_key_t thread_key;

/* Linked with --wrap. The real one compares libcrypto's name with a form that AWS-LC no longer uses. */
s2n_result __wrap_s2n_libcrypto_validate_runtime(void) {
    return S2N_RESULT_OK;
}

/* Not s2n_cleanup, which on the thread that ran s2n_init tears down the whole library. */
static void on_thread_exit(void *unused) {
    (void) unused;
    s2n_result_ignore(s2n_rand_cleanup_thread());
}

void pq_legacy_enter(void) {
    if (!pthread_getspecific(thread_key)) {
        pthread_setspecific(thread_key, &thread_key);
    }
}

static int entropy_nothing(void) {
    return S2N_SUCCESS;
}

/* s2n's own source holds a descriptor open for good, and sleeps when a read fails. */
static int entropy(void *data, uint32_t size) {
    return RAND_bytes(data, size) == 1 ? S2N_SUCCESS : S2N_FAILURE;
}

int pq_legacy_start(bool portable) {
    POSIX_ENSURE(pthread_key_create(&thread_key, on_thread_exit) == 0, S2N_ERR_ALLOC);
    pq_legacy_enter();
    POSIX_GUARD(s2n_rand_set_callbacks(entropy_nothing, entropy_nothing, entropy, entropy));
    POSIX_GUARD(s2n_init());
    if (portable) {
        POSIX_GUARD_RESULT(s2n_disable_sikep434r3_asm());
        POSIX_GUARD_RESULT(s2n_disable_kyber512r3_opt_avx2_bmi2());
        POSIX_GUARD_RESULT(s2n_disable_bike_r3_opt_all());
    }
    return S2N_SUCCESS;
}
