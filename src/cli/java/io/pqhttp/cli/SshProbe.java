package io.pqhttp.cli;

import io.pqhttp.internal.net.HostPatterns;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.ssh.SshConnector;
import io.pqhttp.internal.ssh.SshKeyExchanges;
import io.pqhttp.internal.tls.PostQuantumPolicy;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.sshd.client.keyverifier.ServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.kex.KeyExchangeFactory;

/** Probes one sftp target. It logs nobody in, and so reports the host key without judging it. */
final class SshProbe implements AutoCloseable {
    private final Origin origin;
    private final Report report;
    private final SshConnector connector;

    SshProbe(ProbeOptions options, Target target, Report report) {
        if (options.proxy != null || options.http3) {
            throw new IllegalArgumentException((options.http3 ? "--http3" : "--proxy") + " does not apply to sftp");
        }
        origin = target.origin();
        this.report = report;
        ServerKeyVerifier anyKey = (session, address, key) -> true;
        connector = new SshConnector(
                (host, port) -> anyKey,
                options.timeout,
                PostQuantumPolicy.Mode.ALLOW,
                new HostPatterns(List.of(), false));
    }

    private SshConnector.Connected connect(List<KeyExchangeFactory> offer) throws IOException {
        return connector.connect("probe", origin.host(), origin.port(), offer);
    }

    void run() throws IOException {
        List<KeyExchangeFactory> offer = SshKeyExchanges.all();
        long start = System.nanoTime();
        SshConnector.Connected connected = connect(offer);
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        try (ClientSession session = connected.session()) {
            String agreed = session.getNegotiatedKexParameter(KexProposalOption.ALGORITHMS);
            report.put("reached", true)
                    .put("postQuantum", SshKeyExchanges.isPostQuantum(agreed))
                    .put("protocol", "SSH-2.0")
                    .put("transport", "TCP")
                    .put("cipher", session.getNegotiatedKexParameter(KexProposalOption.C2SENC))
                    .put("keyExchange", agreed)
                    .put("signature", session.getNegotiatedKexParameter(KexProposalOption.SERVERKEYS))
                    .put("handshakeMillis", Report.millis(took))
                    .put("server", session.getServerVersion())
                    .put("hostKey", KeyUtils.getFingerPrint(session.getServerKey()));
            if (!report.is("postQuantum")
                    && connected.serverOffer().stream().anyMatch(SshKeyExchanges::isPostQuantum)) {
                report.put(
                        "note",
                        "It has no ML-KEM, but offers sntrup761, which is post-quantum too. OpenSSH uses that, and"
                                + " so does PqSftpClient with BouncyCastle on the class path.");
            }
        }
    }

    /** Whether the server takes each key exchange, offered alone. */
    Map<String, Boolean> tryEach() {
        Map<String, Boolean> taken = new LinkedHashMap<>();
        for (KeyExchangeFactory only : SshKeyExchanges.all()) {
            try {
                connect(List.of(only)).session().close();
                taken.put(only.getName(), true);
            } catch (IOException refused) {
                taken.put(only.getName(), false);
            }
        }
        return taken;
    }

    @Override
    public void close() {
        connector.close();
    }
}
