/* The natives of io.pqhttp.internal.engine.jni.KyberNative, which documents them. */
#include "kem/kyber.h"

#include <stdbool.h>
#include <string.h>

#include "base/status.h"
#include "jni/natives.h"

#define JNI JNIEnv *env, jclass owner __attribute__((unused))

typedef struct {
    uint8_t bytes[PQ_KYBER_ROOM];
} value;

static void wipe(value *held) {
    explicit_bzero(held, sizeof(*held));
}

#define VALUE(name) value name __attribute__((cleanup(wipe)))

static bool has_size(JNIEnv *env, jbyteArray array, size_t size) {
    return array && (size_t) (*env)->GetArrayLength(env, array) == size;
}

/* Each of these two is false unless the array has exactly `size` bytes. */
static bool copy_in(JNIEnv *env, jbyteArray array, size_t size, value *to) {
    if (!has_size(env, array, size)) {
        return false;
    }
    (*env)->GetByteArrayRegion(env, array, 0, (jsize) size, (jbyte *) to->bytes);
    return true;
}

static bool copy_out(JNIEnv *env, jbyteArray array, size_t size, const value *from) {
    if (!has_size(env, array, size)) {
        return false;
    }
    (*env)->SetByteArrayRegion(env, array, 0, (jsize) size, (const jbyte *) from->bytes);
    return true;
}

static jboolean generate(JNI, jint level, jbyteArray jseed, jbyteArray jpublic_key, jbyteArray jsecret_key) {
    const pq_kyber *kyber = pq_kyber_of(level);
    VALUE(seed);
    VALUE(public_key);
    VALUE(secret_key);
    if (!kyber || !copy_in(env, jseed, PQ_KYBER_GENERATE_SEED_SIZE, &seed)) {
        return false;
    }
    pq_kyber_generate(kyber, seed.bytes, public_key.bytes, secret_key.bytes);
    return copy_out(env, jpublic_key, kyber->public_key_size, &public_key) &&
           copy_out(env, jsecret_key, kyber->secret_key_size, &secret_key);
}

static jboolean encapsulate(JNI, jint level, jbyteArray jseed, jbyteArray jpublic_key, jbyteArray jciphertext,
                            jbyteArray jsecret) {
    const pq_kyber *kyber = pq_kyber_of(level);
    VALUE(seed);
    VALUE(public_key);
    VALUE(ciphertext);
    VALUE(secret);
    if (!kyber || !copy_in(env, jseed, PQ_KYBER_ENCAPSULATE_SEED_SIZE, &seed) ||
        !copy_in(env, jpublic_key, kyber->public_key_size, &public_key)) {
        return false;
    }
    pq_kyber_encapsulate(kyber, seed.bytes, public_key.bytes, ciphertext.bytes, secret.bytes);
    return copy_out(env, jciphertext, kyber->ciphertext_size, &ciphertext) &&
           copy_out(env, jsecret, PQ_KYBER_SECRET_SIZE, &secret);
}

static jboolean decapsulate(JNI, jint level, jbyteArray jsecret_key, jbyteArray jciphertext, jbyteArray jsecret) {
    const pq_kyber *kyber = pq_kyber_of(level);
    VALUE(secret_key);
    VALUE(ciphertext);
    VALUE(secret);
    if (!kyber || !copy_in(env, jsecret_key, kyber->secret_key_size, &secret_key) ||
        !copy_in(env, jciphertext, kyber->ciphertext_size, &ciphertext)) {
        return false;
    }
    pq_kyber_decapsulate(kyber, secret_key.bytes, ciphertext.bytes, secret.bytes);
    return copy_out(env, jsecret, PQ_KYBER_SECRET_SIZE, &secret);
}

static const JNINativeMethod METHODS[] = {
    {"generate", "(I[B[B[B)Z", generate},
    {"encapsulate", "(I[B[B[B[B)Z", encapsulate},
    {"decapsulate", "(I[B[B[B)Z", decapsulate},
};

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void) reserved;
    return pq_register_natives(vm, METHODS, PQ_COUNT(METHODS));
}
