package io.pqhttp.internal.probe;

import io.pqhttp.internal.config.Engines;
import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.policy.Requirement;
import io.pqhttp.internal.ssh.SshConnector;
import io.pqhttp.internal.ssh.SshKeyExchanges;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.apache.sshd.client.keyverifier.ServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.kex.KeyExchangeFactory;

/** Makes SSH key exchanges as the SFTP client does. It logs nobody in, and so takes any host key. */
public final class SshHandshakes implements AutoCloseable {
    private final SshConnector connector;

    /** What one key exchange agreed. */
    public record Agreed(
            String keyExchange,
            boolean postQuantum,
            String cipher,
            String signature,
            String banner,
            String hostKeyFingerprint,
            Duration duration,
            String address) {}

    public SshHandshakes(Duration timeout) {
        ServerKeyVerifier anyKey = (session, address, key) -> true;
        connector = new SshConnector((host, port) -> anyKey, timeout, Requirement.NONE, Requirement.Mode.ALLOW);
    }

    /** The names of what a client offers by default, best first. */
    public static List<String> usual() {
        return SshKeyExchanges.usual(Engines.load()).stream()
                .map(KeyExchangeFactory::getName)
                .toList();
    }

    /** The names of all that can be offered. */
    public static List<String> available() {
        return SshKeyExchanges.available(Engines.load()).stream()
                .map(KeyExchangeFactory::getName)
                .toList();
    }

    /** {@code names} are some of {@link #available}. */
    public Agreed offer(Endpoint endpoint, List<String> names) throws IOException {
        List<KeyExchangeFactory> offer = SshKeyExchanges.named(names, Engines.load());
        long start = System.nanoTime();
        ClientSession session = connector.connect("probe", endpoint.host(), endpoint.port(), offer);
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        try (session) {
            String keyExchange = session.getNegotiatedKexParameter(KexProposalOption.ALGORITHMS);
            return new Agreed(
                    keyExchange,
                    KeyExchanges.isPostQuantum(keyExchange),
                    session.getNegotiatedKexParameter(KexProposalOption.C2SENC),
                    session.getNegotiatedKexParameter(KexProposalOption.SERVERKEYS),
                    session.getServerVersion(),
                    KeyUtils.getFingerPrint(session.getServerKey()),
                    took,
                    ((InetSocketAddress) session.getIoSession().getRemoteAddress())
                            .getAddress()
                            .getHostAddress());
        }
    }

    @Override
    public void close() {
        connector.close();
    }
}
