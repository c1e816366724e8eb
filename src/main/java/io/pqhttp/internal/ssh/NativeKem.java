package io.pqhttp.internal.ssh;

import io.pqhttp.internal.engine.jni.Kem;
import org.apache.sshd.common.kex.KeyEncapsulationMethod;

/** The client's half of a KEM of the native engine, as MINA calls it. */
public record NativeKem(Kem kem) implements KeyEncapsulationMethod {
    @Override
    public KeyEncapsulationMethod.Client getClient() {
        Kem.Key key = kem.generate();
        return new KeyEncapsulationMethod.Client() {
            @Override
            public void init() {}

            @Override
            public byte[] getPublicKey() {
                return key.publicKey();
            }

            @Override
            public byte[] extractSecret(byte[] ciphertext) {
                return key.decapsulate(ciphertext);
            }

            @Override
            public int getEncapsulationLength() {
                return kem.ciphertextBytes;
            }
        };
    }

    @Override
    public KeyEncapsulationMethod.Server getServer() {
        throw new UnsupportedOperationException("pqhttp has no SSH server");
    }
}
