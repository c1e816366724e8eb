package io.pqhttp.internal.engine.jni;

/**
 * The entry points of the Kyber library, whose contracts are in crt-native's kem/kyber.h. Each fills its last arrays,
 * and returns false if the level is unknown or an array is not of that level's size.
 */
final class KyberNative {
    private KyberNative() {}

    static native boolean generate(int level, byte[] seed, byte[] publicKey, byte[] secretKey);

    static native boolean encapsulate(int level, byte[] seed, byte[] publicKey, byte[] ciphertext, byte[] secret);

    static native boolean decapsulate(int level, byte[] secretKey, byte[] ciphertext, byte[] secret);
}
