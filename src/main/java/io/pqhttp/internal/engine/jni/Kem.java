package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.LazyLibrary;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The KEMs of SSH's hybrids: AWS-LC's ML-KEM, and round 3's Kyber from a library of its own. Safe for any thread. */
@SuppressWarnings("UnsafeFinalization") // It holds no native memory.
public enum Kem {
    // The sizes are those of FIPS 203 section 8, and of version 3.02 of Kyber's specification.
    ML_KEM_768(768, 1184, 2400, 1088),
    ML_KEM_1024(1024, 1568, 3168, 1568),
    KYBER_512(512, 800, 1632, 768),
    KYBER_768(768, 1184, 2400, 1088),
    KYBER_1024(1024, 1568, 3168, 1568);

    static final LazyLibrary KYBER = new LazyLibrary("Kyber for SSH", () -> {
        TlsLibrary.refuseBesideFips("Kyber");
        Unpacker.loadNatives("libpqhttp-kyber.so", KyberNative.class);
    });

    private static final int SECRET_BYTES = 32;

    public final int publicKeyBytes;
    public final int ciphertextBytes;
    private final int level;
    private final int secretKeyBytes;

    Kem(int level, int publicKeyBytes, int secretKeyBytes, int ciphertextBytes) {
        this.level = level;
        this.publicKeyBytes = publicKeyBytes;
        this.secretKeyBytes = secretKeyBytes;
        this.ciphertextBytes = ciphertextBytes;
    }

    private boolean isKyber() {
        return name().startsWith("KYBER");
    }

    public Key generate() {
        if (isKyber()) {
            KYBER.require();
            byte[] seed = random(64);
            byte[] publicKey = new byte[publicKeyBytes];
            byte[] secretKey = new byte[secretKeyBytes];
            checkKyber(KyberNative.generate(level, seed, publicKey, secretKey), seed, "key");
            return new Key(publicKey, secretKey);
        }
        TlsLibrary.CURRENT.require();
        String[] failure = new String[1];
        byte[] both = checkMlKem(Native.mlKemGenerate(level, failure), failure);
        List<byte[]> keys = Bytes.split(both);
        Arrays.fill(both, (byte) 0);
        return new Key(keys.get(0), keys.get(1));
    }

    /**
     * The server's half of Kyber, for the tests and the experiments. Fills {@code ciphertext}, and returns the secret.
     */
    public byte[] encapsulate(byte[] publicKey, byte[] ciphertext) {
        KYBER.require();
        byte[] seed = random(32);
        byte[] secret = new byte[SECRET_BYTES];
        checkKyber(KyberNative.encapsulate(level, seed, publicKey, ciphertext, secret), seed, "key or ciphertext");
        return secret;
    }

    private static byte[] random(int size) {
        byte[] seed = new byte[size];
        new SecureRandom().nextBytes(seed);
        return seed;
    }

    private void checkKyber(boolean succeeded, byte[] wiped, String checked) {
        Arrays.fill(wiped, (byte) 0);
        if (!succeeded) {
            throw new IllegalArgumentException("the " + checked + " is not of Kyber-" + level + "'s size");
        }
    }

    private static byte[] checkMlKem(byte @Nullable [] result, String[] failure) {
        if (result == null) {
            throw new IllegalArgumentException(failure[0]);
        }
        return result;
    }

    /** A fresh key pair, good for one ciphertext. It belongs to one thread at a time. */
    public final class Key {
        private final byte[] publicKey;
        private byte @Nullable [] secretKey;

        private Key(byte[] publicKey, byte[] secretKey) {
            this.publicKey = publicKey;
            this.secretKey = secretKey;
        }

        public byte[] publicKey() {
            return publicKey.clone();
        }

        /**
         * Returns the shared secret, and wipes the secret key. A bad ciphertext is an {@link IllegalArgumentException}.
         */
        public byte[] decapsulate(byte[] ciphertext) {
            byte[] key = secretKey;
            if (key == null) {
                throw new IllegalStateException("this key has been used");
            }
            secretKey = null;
            if (isKyber()) {
                byte[] secret = new byte[SECRET_BYTES];
                checkKyber(KyberNative.decapsulate(level, key, ciphertext, secret), key, "ciphertext");
                return secret;
            }
            String[] failure = new String[1];
            byte[] secret = Native.mlKemDecapsulate(level, key, ciphertext, failure);
            Arrays.fill(key, (byte) 0);
            return checkMlKem(secret, failure);
        }
    }
}
