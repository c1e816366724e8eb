package io.pqhttp.internal.ssh;

import io.pqhttp.NotPostQuantumException;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.config.FipsRules;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.policy.PostQuantumPolicy;
import io.pqhttp.internal.policy.Requirement;
import io.pqhttp.internal.policy.Requirement.Mode;
import io.pqhttp.internal.policy.Traffic;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.kex.DHFactory;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.util.security.SecurityUtils;

/**
 * The one place where an SSH connection is admitted or refused: by its host key, and by the post-quantum policy. Safe
 * for any thread.
 */
public final class SshConnector implements AutoCloseable {
    private static final String PROTOCOL = "SSH-2.0";

    private final Waits waits;
    private final SshDialer dialer;
    private final HostCheck.Source hostChecks;
    private final Algorithms algorithms;
    private final Duration timeout;
    private final PostQuantumPolicy policy;

    public SshConnector(
            HostCheck.Source hostChecks, Algorithms algorithms, Duration timeout, Requirement jvm, Mode asked) {
        FipsRules.refuse("SFTP and SSH");
        this.hostChecks = hostChecks;
        this.algorithms = algorithms;
        this.timeout = timeout;
        policy = new PostQuantumPolicy("sshd", null, jvm, asked, null);
        waits = new Waits(timeout);
        dialer = SshDialer.create(timeout, waits);
    }

    /** Returns a session whose key exchange is finished and whose host is checked. Logs nobody in. */
    public ClientSession connect(String host, int port, List<DHFactory> offer) throws IOException {
        Origin origin = Origin.ofSftp(host, port);
        // Offering nothing else also holds each later key exchange to the policy.
        List<DHFactory> allowed = offer.stream()
                .filter(kex -> !policy.requires(origin) || KeyExchanges.isPostQuantum(kex.getName()))
                .toList();
        if (allowed.isEmpty()) {
            throw policy.refuse(origin, PROTOCOL, null, "keyExchanges are all classical");
        }
        try {
            HostCheck check =
                    waits.call("Reading knownHosts", origin, () -> hostChecks.of(origin.host(), origin.port()));
            SshDialer.Attempt attempt = dialer.dial(
                    origin,
                    timeout,
                    () -> new SshHandshake(allowed, algorithms, check, session -> countLater(origin, session)));
            try {
                return admit(origin, attempt, check);
            } catch (IOException | InterruptedException | RuntimeException e) {
                attempt.abandon();
                throw e;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The SSH handshake with " + origin.hostAndPort() + " was interrupted");
        }
    }

    private ClientSession admit(Origin origin, SshDialer.Attempt attempt, HostCheck check)
            throws IOException, InterruptedException {
        String failed = "The SSH handshake with " + origin.hostAndPort() + " failed: ";
        SshHandshake handshake = attempt.handshake();
        long start = System.nanoTime();
        try {
            handshake.established.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException(failed + Waits.noAnswer(timeout), e);
        } catch (ExecutionException e) {
            throw explain(origin, failed, handshake, e);
        }
        ClientSession session = attempt.connection().getSession();
        PublicKey shown = session.getServerKey();
        PublicKey key = KnownHosts.bare(shown);
        String weakness = algorithms.weakness(key);
        String refusal = weakness != null
                ? "is " + weakness
                : waits.call("hostKeyVerifier", origin, () -> check.refusal(session, shown, handshake.certificate));
        if (refusal != null) {
            throw new IOException(failed + "its host key, " + KeyUtils.getKeyType(key) + " "
                    + KeyUtils.getFingerPrint(key) + ", " + refusal);
        }
        Audit.handshake(count(origin, session), false, Duration.ofNanos(System.nanoTime() - start));
        return session;
    }

    /** Holds the key exchange that has just finished to the policy, and gives it to the inventory. */
    private Traffic count(Origin origin, Session session) throws NotPostQuantumException {
        String agreed = session.getNegotiatedKexParameter(KexProposalOption.ALGORITHMS);
        policy.checkKeyExchange(origin, agreed, PROTOCOL, KeyExchanges.isPostQuantum(agreed));
        Traffic traffic = policy.admitted(origin, PROTOCOL, agreed, KeyExchanges.isPostQuantum(agreed))
                .withHandshake(
                        session.getNegotiatedKexParameter(KexProposalOption.C2SENC),
                        session.getNegotiatedKexParameter(KexProposalOption.SERVERKEYS));
        Audit.countBeforeSending(traffic);
        return traffic;
    }

    private void countLater(Origin origin, Session session) {
        try {
            count(origin, session);
        } catch (NotPostQuantumException refused) {
            session.exceptionCaught(refused);
        }
    }

    private IOException explain(Origin origin, String failed, SshHandshake handshake, ExecutionException failure) {
        SshHandshake.Mismatch mismatch = handshake.mismatch;
        if (mismatch == null) {
            Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
            return new IOException(failed + Text.escape("" + cause.getMessage()), failure);
        }
        String offer = "It offers " + Text.escape(mismatch.serverOffer().toString());
        String advice = algorithms.adviceOn(mismatch.serverOffer());
        if (mismatch.kind() != KexProposalOption.ALGORITHMS) {
            boolean lacksEd25519 =
                    mismatch.serverOffer().contains("ssh-ed25519") && !SecurityUtils.isEDDSACurveSupported();
            return new IOException(
                    failed + "it has none of our " + mismatch.kind().getDescription() + ". " + offer
                            + (lacksEd25519 ? ". " + Identities.NEEDS_ED25519 : advice),
                    failure);
        }
        boolean kyber = !SshKeyExchanges.kyberAmong(mismatch.serverOffer()).isEmpty();
        if (policy.requires(origin)) {
            String reason = "it has no post-quantum key exchange of ours. " + offer;
            return policy.refuse(origin, PROTOCOL, null, kyber ? reason + OnlyKyberException.ADVICE : reason);
        }
        String reason = failed + "it has none of our key exchanges. No credential was sent. " + offer;
        return kyber ? new OnlyKyberException(reason, failure) : new IOException(reason + advice, failure);
    }

    @Override
    public void close() {
        dialer.stop();
        waits.close();
    }
}
