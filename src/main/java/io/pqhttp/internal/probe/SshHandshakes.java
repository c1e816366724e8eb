package io.pqhttp.internal.probe;

import io.pqhttp.internal.config.Engines;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.policy.Requirement;
import io.pqhttp.internal.ssh.Algorithms;
import io.pqhttp.internal.ssh.HostCheck;
import io.pqhttp.internal.ssh.SshConnector;
import io.pqhttp.internal.ssh.SshKeyExchanges;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.kex.DHFactory;
import org.apache.sshd.common.kex.KexProposalOption;

/** Makes SSH key exchanges as the SFTP client does. It logs nobody in, and so takes any host key or cipher. */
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
        connector = new SshConnector(
                HostCheck.by((session, address, key) -> true),
                Algorithms.ANY,
                timeout,
                Requirement.NONE,
                Requirement.Mode.ALLOW);
    }

    /** The names of all but Kyber's, best first. */
    public static List<String> usual() {
        return SshKeyExchanges.usual(Engines.load(), Algorithms.ANY).stream()
                .map(DHFactory::getName)
                .toList();
    }

    /** The names of all that can be offered. */
    public static List<String> available() {
        return SshKeyExchanges.available(Engines.load()).stream()
                .map(DHFactory::getName)
                .toList();
    }

    /** {@code names} are some of {@link #available}. */
    public Agreed offer(Origin origin, List<String> names) throws IOException {
        List<DHFactory> offer = SshKeyExchanges.named(names, Engines.load());
        long start = System.nanoTime();
        ClientSession session = connector.connect(origin.host(), origin.port(), offer);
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
