package io.pqhttp.cli;

import io.pqhttp.internal.probe.Failure;
import io.pqhttp.internal.probe.SshHandshakes;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.sshd.common.util.security.SecurityProviderChoice;
import org.apache.sshd.common.util.security.SecurityUtils;

/** Probes one sftp target. It logs nobody in, and so reports the host key without judging it. */
final class SshProbe {
    // BouncyCastle is in this jar without its signature, and Oracle's JDK takes these services only from a signed
    // provider. So sshd gets them from the JDK, and from BouncyCastle only what the JDK lacks.
    static {
        for (String service : List.of("KeyAgreement", "Cipher", "Mac")) {
            System.setProperty("org.apache.sshd.security.provider.BC." + service, "none");
        }
        // This registers it, which makes it the default until the next line.
        SecurityUtils.isBouncyCastleRegistered();
        SecurityUtils.setDefaultProviderChoice(SecurityProviderChoice.EMPTY);
    }

    private SshProbe() {}

    static void run(ProbeOptions options, Target target, ProbeResult report) throws IOException {
        if (options.proxy != null || options.http3) {
            throw new IllegalArgumentException((options.http3 ? "--http3" : "--proxy") + " does not apply to sftp");
        }
        try (SshHandshakes handshakes = new SshHandshakes(options.timeout)) {
            try {
                describe(handshakes.offer(target.origin(), SshHandshakes.usual()), report);
            } catch (IOException e) {
                if (!options.all || Failure.of(e).cause() != Failure.Cause.KYBER_NOT_OFFERED) {
                    throw e;
                }
                describe(handshakes.offer(target.origin(), SshHandshakes.available()), report);
            }
            report.put("keyExchanges", options.all ? tryEach(handshakes, target) : null);
        }
    }

    private static void describe(SshHandshakes.Agreed agreed, ProbeResult report) {
        report.put("reached", true)
                .put("postQuantum", agreed.postQuantum())
                .put("address", agreed.address())
                .put("protocol", "SSH-2.0")
                .put("transport", "TCP")
                .put("cipher", agreed.cipher())
                .put("keyExchange", agreed.keyExchange())
                .put("signature", agreed.signature())
                .put("handshakeMillis", ProbeResult.millis(agreed.duration()))
                .put("server", agreed.banner())
                .put("hostKey", agreed.hostKeyFingerprint());
    }

    /** Whether the server takes each key exchange, offered alone. */
    private static Map<String, Boolean> tryEach(SshHandshakes handshakes, Target target) {
        Map<String, Boolean> taken = new LinkedHashMap<>();
        for (String only : SshHandshakes.available()) {
            try {
                handshakes.offer(target.origin(), List.of(only));
                taken.put(only, true);
            } catch (IOException refused) {
                taken.put(only, false);
            }
        }
        return taken;
    }
}
