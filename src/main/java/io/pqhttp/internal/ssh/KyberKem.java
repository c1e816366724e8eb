package io.pqhttp.internal.ssh;

import io.pqhttp.internal.engine.jni.Kyber;
import java.util.Objects;
import org.apache.sshd.common.kex.KeyEncapsulationMethod;
import org.jspecify.annotations.Nullable;

/** The client's half of round 3's Kyber, as MINA calls it. */
public record KyberKem(Kyber level) implements KeyEncapsulationMethod {
    @Override
    public KeyEncapsulationMethod.Client getClient() {
        return new Receiver();
    }

    @Override
    public KeyEncapsulationMethod.Server getServer() {
        throw new UnsupportedOperationException("pqhttp has no SSH server");
    }

    private final class Receiver implements KeyEncapsulationMethod.Client {
        private Kyber.@Nullable Key key;

        @Override
        public void init() {
            key = level.generate();
        }

        @Override
        public byte[] getPublicKey() {
            return Objects.requireNonNull(key).publicKey();
        }

        @Override
        public byte[] extractSecret(byte[] ciphertext) {
            return Objects.requireNonNull(key).decapsulate(ciphertext);
        }

        @Override
        public int getEncapsulationLength() {
            return level.ciphertextBytes();
        }
    }
}
