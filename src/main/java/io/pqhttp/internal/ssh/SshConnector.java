package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.config.FipsRules;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.policy.PostQuantumPolicy;
import io.pqhttp.internal.policy.Requirement;
import io.pqhttp.internal.policy.Requirement.Mode;
import io.pqhttp.internal.policy.Traffic;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.sshd.client.keyverifier.AcceptAllServerKeyVerifier;
import org.apache.sshd.client.keyverifier.ServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.kex.KeyExchangeFactory;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.util.security.SecurityUtils;

/**
 * The one place where an SSH connection is admitted or refused: by its host key, and by the post-quantum policy. Safe
 * for any thread.
 */
public final class SshConnector implements AutoCloseable {
    /** A server that leaves pings or SFTP requests unanswered for this many timeouts is given up. */
    static final int MISSED_PERIODS = 3;

    private static final String PROTOCOL = "SSH-2.0";

    /** Gives the judge of one connection's host key. */
    public interface HostKeys {
        ServerKeyVerifier of(String host, int port) throws IOException;

        static HostKeys listedIn(Path file) {
            return (host, port) -> new KnownHosts(file, host, port);
        }
    }

    private final SshDialer dialer;
    private final HostKeys hostKeys;
    private final Duration timeout;
    private final PostQuantumPolicy policy;

    public SshConnector(HostKeys hostKeys, Duration timeout, Requirement jvm, Mode asked) {
        FipsRules.refuse("SFTP and SSH");
        this.hostKeys = hostKeys;
        this.timeout = timeout;
        policy = new PostQuantumPolicy("sshd", null, jvm, asked, null);
        dialer = SshDialer.create(timeout);
    }

    /** Returns a session whose key exchange is finished and whose host is checked. Logs nobody in. */
    public ClientSession connect(String user, String host, int port, List<KeyExchangeFactory> offer)
            throws IOException {
        Origin origin = Origin.ofSftp(host, port);
        // Offering nothing else also holds each later key exchange to the policy.
        List<KeyExchangeFactory> allowed = offer.stream()
                .filter(kex -> !policy.requires(origin) || KeyExchanges.isPostQuantum(kex.getName()))
                .toList();
        ServerKeyVerifier verifier = hostKeys.of(origin.host(), origin.port());
        if (verifier instanceof AcceptAllServerKeyVerifier) {
            Audit.note(Fact.SECRECY_VOIDED_BY, Fact.ANY_HOST_KEY);
        }
        SshHandshake.Check check = session -> {
            String agreed = session.getNegotiatedKexParameter(KexProposalOption.ALGORITHMS);
            policy.checkKeyExchange(origin, agreed, PROTOCOL, KeyExchanges.isPostQuantum(agreed));
            Audit.count(traffic(origin, session));
        };
        try {
            return admit(origin, dialer.dial(user, origin, timeout, () -> new SshHandshake(allowed, verifier, check)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The SSH handshake with " + origin.hostAndPort() + " was interrupted");
        }
    }

    private Traffic traffic(Origin origin, Session session) {
        String keyExchange = "" + session.getNegotiatedKexParameter(KexProposalOption.ALGORITHMS);
        return policy.admitted(origin, PROTOCOL, keyExchange, KeyExchanges.isPostQuantum(keyExchange))
                .withHandshake(
                        session.getNegotiatedKexParameter(KexProposalOption.C2SENC),
                        session.getNegotiatedKexParameter(KexProposalOption.SERVERKEYS));
    }

    private ClientSession admit(Origin origin, SshDialer.Attempt attempt) throws IOException, InterruptedException {
        SshHandshake handshake = attempt.handshake();
        long start = System.nanoTime();
        try {
            handshake.established.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            ClientSession session = attempt.connection().getSession();
            Traffic traffic = traffic(origin, session);
            Audit.handshake(traffic, false, Duration.ofNanos(System.nanoTime() - start));
            Audit.awaitOnFile(traffic);
            return session;
        } catch (ExecutionException | TimeoutException e) {
            attempt.abandon();
            String message = "The SSH handshake with " + origin.hostAndPort() + " failed: "
                    + explain(handshake, policy.requires(origin), e);
            if (!handshake.lacksShared(KexProposalOption.ALGORITHMS)) {
                throw new IOException(message, e);
            }
            Exception cause = policy.requires(origin)
                    ? policy.refuse(origin, PROTOCOL, null, "it has no post-quantum key exchange of ours")
                    : e;
            List<String> kyber = SshKeyExchanges.kyberAmong(handshake.serverOffer(KexProposalOption.ALGORITHMS));
            throw new NoSharedKeyExchangeException(message, !kyber.isEmpty(), cause);
        } catch (InterruptedException e) {
            attempt.abandon();
            throw e;
        }
    }

    static String noAnswer(Duration timeout) {
        return "no answer within " + timeout.toMillis() + " ms (timeout)";
    }

    private String explain(SshHandshake handshake, boolean required, Exception failure) {
        String refusal = handshake.hostKeyRefusal();
        if (refusal != null) {
            return refusal;
        }
        if (handshake.lacksShared(KexProposalOption.ALGORITHMS)) {
            return (required
                            ? "requirePostQuantum is set, and it has no post-quantum key exchange of ours"
                            : "it has none of our key exchanges")
                    + ". No credential was sent. It offers "
                    + Text.escape("" + handshake.serverOffer(KexProposalOption.ALGORITHMS));
        }
        if (handshake.lacksShared(KexProposalOption.SERVERKEYS)) {
            return "it has no kind of host key that can be checked, but "
                    + Text.escape("" + handshake.serverOffer(KexProposalOption.SERVERKEYS))
                    + (SecurityUtils.isEDDSACurveSupported() ? "" : ". " + Identities.NEEDS_ED25519);
        }
        return failure.getCause() == null
                ? noAnswer(timeout)
                : Text.escape("" + failure.getCause().getMessage());
    }

    @Override
    public void close() {
        dialer.stop();
    }
}
