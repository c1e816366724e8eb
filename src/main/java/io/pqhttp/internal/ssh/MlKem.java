package io.pqhttp.internal.ssh;

import io.pqhttp.internal.engine.jni.MlKemKey;
import io.pqhttp.internal.engine.jni.NativeException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.sshd.common.kex.KeyEncapsulationMethod;
import org.jspecify.annotations.Nullable;

/** The client's half of ML-KEM, from AWS-LC, as MINA calls it. */
enum MlKem implements KeyEncapsulationMethod {
    // The sizes are those of FIPS 203 section 8.
    LEVEL_768(768, 1088),
    LEVEL_1024(1024, 1568);

    private final int level;
    private final int ciphertextBytes;

    MlKem(int level, int ciphertextBytes) {
        this.level = level;
        this.ciphertextBytes = ciphertextBytes;
    }

    @Override
    public KeyEncapsulationMethod.Client getClient() {

        return new Receiver();
    }

    @Override
    public KeyEncapsulationMethod.Server getServer() {
        throw new UnsupportedOperationException("pqhttp has no SSH server");
    }

    private final class Receiver implements KeyEncapsulationMethod.Client {
        private @Nullable MlKemKey key;

        @Override
        public void init() {
            try {
                key = new MlKemKey(level);
            } catch (NativeException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public byte[] getPublicKey() {
            return Objects.requireNonNull(key).publicKey();
        }

        @Override
        public byte[] extractSecret(byte[] ciphertext) {
            try {
                return Objects.requireNonNull(key).decapsulate(ciphertext);
            } catch (NativeException e) {
                // This is the type that MINA reports as a failed key exchange.
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        }

        @Override
        public int getEncapsulationLength() {
            return ciphertextBytes;
        }
    }
}
