package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.net.HostPatterns;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.tls.PostQuantumPolicy.Mode;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.keyverifier.RejectAllServerKeyVerifier;
import org.apache.sshd.client.keyverifier.ServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.kex.KeyExchangeFactory;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;

/** MINA's client, taken as far as a finished key exchange with a host that has been checked. Safe for any thread. */
public final class SshConnector implements AutoCloseable {
    private static final AttributeRepository.AttributeKey<SshHandshake> HANDSHAKE =
            new AttributeRepository.AttributeKey<>();
    static final int SSH_PORT = 22;
    /** A server that leaves this many in a row unanswered is given up. */
    private static final int HEARTBEATS = 3;

    /** Gives the judge of one connection's host key. */
    public interface HostKeys {
        ServerKeyVerifier of(String host, int port) throws IOException;

        static HostKeys listedIn(Path file) {
            return (host, port) -> new KnownHosts(file, host, port);
        }
    }

    /** {@code serverOffer} is every key exchange that the server has. */
    public record Connected(ClientSession session, List<String> serverOffer) {}

    private final SshClient client = SshClient.setUpDefaultClient();
    private final HostKeys hostKeys;
    private final Duration timeout;
    private final Mode mode;
    private final HostPatterns exempt;
    private final Map<String, Boolean> warned = Collections.synchronizedMap(new LruMap<>(4096));

    public SshConnector(HostKeys hostKeys, Duration timeout, Mode mode, HostPatterns exempt) {
        Engine.CURRENT.require();
        this.hostKeys = hostKeys;
        this.timeout = timeout;
        this.mode = mode;
        this.exempt = exempt;
        // Nothing under ~/.ssh changes where this goes or who it logs in as.
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setServerKeyVerifier(RejectAllServerKeyVerifier.INSTANCE);
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, timeout);
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, HEARTBEATS);
        client.addSessionListener(new SessionListener() {
            @Override
            public void sessionCreated(Session session) {
                ClientSession created = (ClientSession) session;
                created.getConnectionContext().getAttribute(HANDSHAKE).attach(created);
            }
        });
        client.start();
    }

    /** Logs nobody in. */
    public Connected connect(String user, String host, int port, List<KeyExchangeFactory> offer) throws IOException {
        // Only for its checks and patterns. To it, -1 would be the port of https.
        Origin origin = Origin.of("https", host, port == -1 ? SSH_PORT : port);
        String name = origin.hostAndPort();
        boolean checked = mode != Mode.ALLOW && !exempt.matches(origin);
        // Offering nothing else also holds each later key exchange to it.
        boolean required = checked && mode == Mode.REQUIRE;
        SshHandshake handshake = new SshHandshake(
                offer.stream()
                        .filter(kex -> !required || SshKeyExchanges.isPostQuantum(kex.getName()))
                        .toList(),
                hostKeys.of(origin.host(), origin.port()),
                agreed -> {
                    if (checked && !SshKeyExchanges.isPostQuantum(agreed) && warned.put(name, true) == null) {
                        Log.warn("sftp://" + name + " is not post-quantum: it negotiated " + agreed);
                    }
                });
        ClientSession session = dial(user, origin, handshake);
        try {
            handshake.established.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new Connected(session, handshake.serverOffer(KexProposalOption.ALGORITHMS));
        } catch (ExecutionException | TimeoutException e) {
            session.close(true);
            throw new IOException("The SSH handshake with " + name + " failed: " + explain(handshake, required, e), e);
        } catch (InterruptedException e) {
            session.close(true);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The SSH handshake with " + name + " was interrupted");
        }
    }

    private ClientSession dial(String user, Origin origin, SshHandshake handshake) throws IOException {
        InetAddress[] addresses = InetAddress.getAllByName(origin.host());
        List<String> failures = new ArrayList<>();
        for (InetAddress address : addresses) {
            try {
                // With the name kept, which a host certificate is checked against.
                InetAddress named = InetAddress.getByAddress(origin.host(), address.getAddress());
                return client.connect(
                                user,
                                new InetSocketAddress(named, origin.port()),
                                AttributeRepository.ofKeyValuePair(HANDSHAKE, handshake),
                                null)
                        .verify(timeout)
                        .getSession();
            } catch (InterruptedIOException e) {
                throw e;
            } catch (IOException e) {
                Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
                failures.add(address.getHostAddress() + ": "
                        + (cause instanceof TimeoutException ? tooLong() : cause.getMessage()));
            }
        }
        throw new ConnectException("Could not connect to " + origin.hostAndPort() + ": " + String.join("; ", failures));
    }

    private String tooLong() {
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
                    + (SecurityUtils.isEDDSACurveSupported() ? "" : ". " + KnownHosts.NEEDS_ED25519);
        }
        return failure.getCause() == null
                ? tooLong()
                : Text.escape("" + failure.getCause().getMessage());
    }

    @Override
    public void close() {
        client.stop();
    }
}
