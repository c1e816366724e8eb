package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.LazyLibrary;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Round 3's Kyber, from liboqs, in a library of its own that is loaded on first use. Safe for any thread. */
@SuppressWarnings("UnsafeFinalization") // It holds no native memory.
public enum Kyber {
    // The sizes are those of version 3.02 of its specification.
    LEVEL_512(512, 800, 1632, 768),
    LEVEL_768(768, 1184, 2400, 1088),
    LEVEL_1024(1024, 1568, 3168, 1568);

    private static final int SECRET_BYTES = 32;
    private static final LazyLibrary LIBRARY = new LazyLibrary("Kyber for SSH", Kyber::load);

    private final int level;
    private final int publicKeyBytes;
    private final int secretKeyBytes;
    private final int ciphertextBytes;

    Kyber(int level, int publicKeyBytes, int secretKeyBytes, int ciphertextBytes) {
        this.level = level;
        this.publicKeyBytes = publicKeyBytes;
        this.secretKeyBytes = secretKeyBytes;
        this.ciphertextBytes = ciphertextBytes;
    }

    /** Loads the library, or throws {@link IllegalStateException} with the reason. */
    public static void require() {
        LIBRARY.require();
    }

    private static void load() throws IOException {
        TlsLibrary.refuseBesideFips("Kyber");
        Unpacker.loadNatives("libpqhttp-kyber.so", KyberNative.class);
    }

    public int publicKeyBytes() {
        return publicKeyBytes;
    }

    public int ciphertextBytes() {
        return ciphertextBytes;
    }

    public Key generate() {
        require();
        byte[] seed = random(64);
        byte[] publicKey = new byte[publicKeyBytes];
        byte[] secretKey = new byte[secretKeyBytes];
        finish(KyberNative.generate(level, seed, publicKey, secretKey), seed, "key");
        return new Key(publicKey, secretKey);
    }

    /** The server's half, for the tests and the experiments. Fills {@code ciphertext}, and returns the secret. */
    public byte[] encapsulate(byte[] publicKey, byte[] ciphertext) {
        require();
        byte[] seed = random(32);
        byte[] secret = new byte[SECRET_BYTES];
        finish(KyberNative.encapsulate(level, seed, publicKey, ciphertext, secret), seed, "key or ciphertext");
        return secret;
    }

    private static byte[] random(int size) {
        byte[] seed = new byte[size];
        new SecureRandom().nextBytes(seed);
        return seed;
    }

    private void finish(boolean succeeded, byte[] wiped, String checked) {
        Arrays.fill(wiped, (byte) 0);
        if (!succeeded) {
            throw new IllegalArgumentException("the " + checked + " is not of Kyber-" + level + "'s size");
        }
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

        /** Returns the shared secret, and wipes the secret key. */
        public byte[] decapsulate(byte[] ciphertext) {
            byte[] key = secretKey;
            if (key == null) {
                throw new IllegalStateException("this Kyber key has been used");
            }
            secretKey = null;
            byte[] secret = new byte[SECRET_BYTES];
            finish(KyberNative.decapsulate(level, key, ciphertext, secret), key, "ciphertext");
            return secret;
        }
    }
}
