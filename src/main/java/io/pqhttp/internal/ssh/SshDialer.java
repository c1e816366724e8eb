package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.net.AddressRace;
import io.pqhttp.internal.net.Addresses;
import io.pqhttp.internal.net.Socks;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.origin.Origin;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntry;
import org.apache.sshd.client.future.ConnectFuture;
import org.apache.sshd.client.keyverifier.RejectAllServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.kex.extension.DefaultClientKexExtensionHandler;
import org.apache.sshd.common.kex.extension.parser.HostBoundPubkeyAuthentication;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.core.CoreModuleProperties;

/** MINA's client, made to race a host's addresses. Safe for any thread. */
final class SshDialer extends SshClient {
    private static final AttributeRepository.AttributeKey<SshHandshake> HANDSHAKE =
            new AttributeRepository.AttributeKey<>();

    private final Waits waits;
    /** Only orders them. */
    private final Addresses addresses = new Addresses(null, Runnable::run);

    private SshDialer(Waits waits) {
        this.waits = waits;
    }

    /** Returns it started. */
    static SshDialer create(Duration timeout, Waits waits) {
        SshDialer client = (SshDialer)
                ClientBuilder.builder().factory(() -> new SshDialer(waits)).build();
        // Nothing under ~/.ssh changes who it logs in as, or whom it trusts.
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setServerKeyVerifier(RejectAllServerKeyVerifier.INSTANCE);
        client.setKexExtensionHandler(new WithoutHostBinding());
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        // These keep an idle connection open, and ask for no answer, which could wait long behind a transfer's data.
        client.setSessionHeartbeat(HeartbeatType.IGNORE, timeout);
        // On a slow link a full socket stays full for long. SftpChannel is the judge of whether a transfer moves.
        CoreModuleProperties.NIO2_MIN_WRITE_TIMEOUT.set(client, Duration.ZERO);
        client.addSessionListener(new SessionListener() {
            @Override
            public void sessionCreated(Session session) {
                ClientSession created = (ClientSession) session;
                created.getConnectionContext().getAttribute(HANDSHAKE).attach(created);
            }
        });
        client.start();
        return client;
    }

    /** Returns the first attempt whose TCP connection is made. Its handshake has then begun. */
    Attempt dial(Origin origin, Duration timeout, Supplier<SshHandshake> handshakes)
            throws IOException, InterruptedException {
        Semaphore attemptEnded = new Semaphore(0);
        // MINA's channels cannot use a proxy, and would go direct.
        if (waits.call("The ProxySelector", origin, () -> Socks.select(origin)).applies()) {
            throw new IOException("socksProxyHost or " + Socks.SELECTOR + " sends " + origin.hostAndPort()
                    + " through a SOCKS proxy, which SFTP cannot use. To connect directly, add the host to"
                    + " -DsocksNonProxyHosts");
        }
        InetAddress[] found = waits.call("The lookup", origin, () -> InetAddress.getAllByName(origin.host()));
        List<InetAddress> ordered = addresses.order(found, Clock.SYSTEM.now());
        AddressRace<Attempt> race = new AddressRace<>(origin.hostAndPort(), addresses, ordered, (address, now) -> {
            SshHandshake handshake = handshakes.get();
            // MINA's public methods would look the name up again, and always take its first address.
            ConnectFuture connection = doConnect(
                    "", // The user is named only at the login, to a host that has been checked.
                    new InetSocketAddress(named(origin.host(), address), origin.port()),
                    AttributeRepository.ofKeyValuePair(HANDSHAKE, handshake),
                    null,
                    KeyIdentityProvider.EMPTY_KEYS_PROVIDER,
                    new HostConfigEntry());
            connection.addListener(ended -> attemptEnded.release());
            return new Attempt(connection, handshake, timeout, now + timeout.toNanos());
        });
        try {
            while (!race.advance(Clock.SYSTEM.now())) {
                attemptEnded.tryAcquire(race.deadline() - Clock.SYSTEM.now(), TimeUnit.NANOSECONDS);
            }
            return race.winner().step();
        } catch (InterruptedException | RuntimeException e) {
            race.abandon();
            throw e;
        }
    }

    /** With the name as the user gave it, which MINA checks a host certificate against. */
    private static InetAddress named(String host, InetAddress address) throws UnknownHostException {
        return address instanceof Inet6Address scoped && scoped.getScopeId() != 0
                ? Inet6Address.getByAddress(host, address.getAddress(), scoped.getScopeId())
                : InetAddress.getByAddress(host, address.getAddress());
    }

    /**
     * Ignores OpenSSH's offer of host-bound logins, which serve only agents. Having set an invalid certificate aside,
     * MINA would bind the login to the bare key, and the server would disconnect.
     */
    private static final class WithoutHostBinding extends DefaultClientKexExtensionHandler {
        @Override
        public boolean handleKexExtensionRequest(Session session, int index, int count, String name, byte[] data)
                throws IOException {
            return name.equals(HostBoundPubkeyAuthentication.NAME)
                    || super.handleKexExtensionRequest(session, index, count, name, data);
        }
    }

    /** The TCP connection to one address. */
    record Attempt(ConnectFuture connection, SshHandshake handshake, Duration timeout, long deadline) implements Step {
        @Override
        public boolean advance(long now) throws IOException {
            Throwable failure = connection.getException();
            if (failure != null) {
                Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
                throw new IOException(cause.getMessage(), cause);
            }
            if (connection.isConnected()) {
                return true;
            }
            if (now >= deadline) {
                throw new SocketTimeoutException(Waits.noAnswer(timeout));
            }
            return false;
        }

        @Override
        public void abandon() {
            connection.cancel();
            if (connection.isConnected()) {
                connection.getSession().close(true);
            }
        }
    }
}
