package io.pqhttp.jmh.ssh;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Objects;
import org.apache.sshd.common.kex.KeyEncapsulationMethod;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.pqc.crypto.ntru.NTRUKEMExtractor;
import org.bouncycastle.pqc.crypto.ntru.NTRUKEMGenerator;
import org.bouncycastle.pqc.crypto.ntru.NTRUKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.ntru.NTRUKeyPairGenerator;
import org.bouncycastle.pqc.crypto.ntru.NTRUParameters;
import org.bouncycastle.pqc.crypto.ntru.NTRUPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.ntru.NTRUPublicKeyParameters;
import org.jspecify.annotations.Nullable;

/** BouncyCastle's ntruhrss701, for both of MINA's ends. */
final class NtruHrss implements KeyEncapsulationMethod {
    private static final NTRUParameters PARAMETERS = NTRUParameters.ntruhrss701;
    private static final int PUBLIC_KEY_BYTES = 1138;

    private final SecureRandom random = new SecureRandom();

    @Override
    public Client getClient() {
        NTRUKeyPairGenerator generator = new NTRUKeyPairGenerator();
        generator.init(new NTRUKeyGenerationParameters(random, PARAMETERS));
        AsymmetricCipherKeyPair keys = generator.generateKeyPair();
        return new Client() {
            @Override
            public void init() {}

            @Override
            public byte[] getPublicKey() {
                return ((NTRUPublicKeyParameters) keys.getPublic()).getPublicKey();
            }

            @Override
            public byte[] extractSecret(byte[] ciphertext) {
                return new NTRUKEMExtractor((NTRUPrivateKeyParameters) keys.getPrivate()).extractSecret(ciphertext);
            }

            @Override
            public int getEncapsulationLength() {
                return PARAMETERS.getEncapsulationLength();
            }
        };
    }

    @Override
    public Server getServer() {
        return new Server() {
            private @Nullable SecretWithEncapsulation made;

            @Override
            public int getPublicKeyLength() {
                return PUBLIC_KEY_BYTES;
            }

            /** Returns the curve's key, which follows NTRU's. */
            @Override
            public byte[] init(byte[] keys) {
                made = new NTRUKEMGenerator(random)
                        .generateEncapsulated(
                                new NTRUPublicKeyParameters(PARAMETERS, Arrays.copyOf(keys, PUBLIC_KEY_BYTES)));
                return Arrays.copyOfRange(keys, PUBLIC_KEY_BYTES, keys.length);
            }

            @Override
            public byte[] getSecret() {
                return Objects.requireNonNull(made).getSecret();
            }

            @Override
            public byte[] getEncapsulation() {
                return Objects.requireNonNull(made).getEncapsulation();
            }
        };
    }
}
