package io.pqhttp.internal.engine.jni;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fresh key pair of AWS-LC's ML-KEM, good for one ciphertext. It belongs to one thread at a time. */
public final class MlKemKey {
    private final int level;
    private final byte[] publicKey;
    private byte @Nullable [] secretKey;

    /** {@code level} is 768 or 1024. */
    public MlKemKey(int level) throws NativeException {
        TlsLibrary.CURRENT.require();
        this.level = level;
        String[] failure = new String[1];
        byte[] both = require(Native.mlKemGenerate(level, failure), failure);
        List<byte[]> keys = Bytes.split(both);
        Arrays.fill(both, (byte) 0);
        publicKey = keys.get(0);
        secretKey = keys.get(1);
    }

    public byte[] publicKey() {
        return publicKey.clone();
    }

    /** Returns the shared secret, and wipes the secret key. */
    public byte[] decapsulate(byte[] ciphertext) throws NativeException {
        byte[] key = secretKey;
        if (key == null) {
            throw new IllegalStateException("this ML-KEM key has been used");
        }
        secretKey = null;
        String[] failure = new String[1];
        byte[] secret = Native.mlKemDecapsulate(level, key, ciphertext, failure);
        Arrays.fill(key, (byte) 0);
        return require(secret, failure);
    }

    private static byte[] require(byte @Nullable [] result, String[] failure) throws NativeException {
        if (result == null) {
            throw new NativeException(Status.PROTOCOL, Bytes.of(failure[0]));
        }
        return result;
    }
}
