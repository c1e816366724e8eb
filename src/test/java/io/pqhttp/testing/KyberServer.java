package io.pqhttp.testing;

import io.pqhttp.internal.client.Client;
import io.pqhttp.internal.engine.jni.Kem;
import io.pqhttp.internal.ssh.HybridExchange;
import io.pqhttp.internal.ssh.NativeKem;
import io.pqhttp.internal.ssh.SshKeyExchanges;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.sshd.common.kex.KeyEncapsulationMethod;
import org.apache.sshd.common.kex.KeyExchangeFactory;
import org.apache.sshd.server.ServerBuilder;

/** The server's half of the Kyber key exchanges, for MINA's server. Its Kyber and its table are the client's own. */
public final class KyberServer {
    private KyberServer() {}

    public static List<KeyExchangeFactory> keyExchanges() {
        return keyExchanges(ciphertext -> ciphertext);
    }

    /** Sends what {@code fault} makes of each ciphertext. */
    public static List<KeyExchangeFactory> keyExchanges(UnaryOperator<byte[]> fault) {
        return SshKeyExchanges.KYBER.stream()
                .map(each -> new HybridExchange(
                        each.name(), each.curve(), new Method(((NativeKem) each.kem()).kem(), fault)))
                .map(ServerBuilder.DH2KEX)
                .toList();
    }

    private record Method(Kem level, UnaryOperator<byte[]> fault) implements KeyEncapsulationMethod {
        @Override
        public Client getClient() {
            throw new UnsupportedOperationException("This is a server's");
        }

        @Override
        public Server getServer() {
            return new Server() {
                private final byte[] ciphertext = new byte[level.ciphertextBytes];
                private byte[] secret;

                @Override
                public int getPublicKeyLength() {
                    return level.publicKeyBytes;
                }

                /** Returns the curve's key, which follows Kyber's. */
                @Override
                public byte[] init(byte[] keys) {
                    secret = level.encapsulate(Arrays.copyOf(keys, getPublicKeyLength()), ciphertext);
                    return Arrays.copyOfRange(keys, getPublicKeyLength(), keys.length);
                }

                @Override
                public byte[] getSecret() {
                    return secret;
                }

                @Override
                public byte[] getEncapsulation() {
                    return fault.apply(ciphertext);
                }
            };
        }
    }
}
