package io.pqhttp.internal.probe;

import io.pqhttp.Http3Mode;
import io.pqhttp.KeyExchange;
import io.pqhttp.ProxyConfiguration;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.async.AsyncClient;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.client.Client;
import io.pqhttp.internal.config.Options;
import io.pqhttp.internal.config.Setting;
import io.pqhttp.internal.config.SettingsResolver;
import io.pqhttp.internal.connect.Announcer;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.net.Socks;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * Opens connections as a client does, but offers both h2 and http/1.1 and sends no request. It takes what it gets,
 * whatever {@code -Dpqhttp.requirePostQuantum} says.
 *
 * @param proxy null for that of the system properties or the environment
 */
public record TlsHandshakes(
        @Nullable Path caFile, @Nullable ProxyConfiguration proxy, boolean http3, Duration timeout) {
    /** The least time that a server gets to send a session ticket. */
    private static final long TICKET_WAIT_MILLIS = 50;

    private static final int RESUMPTION_TRIES = 2;

    /** The handshakes of some connections, and the address that the first reached, which may be a proxy's. */
    public static final class Seen implements Announcer.AddressListener {
        public final List<TlsInfo> handshakes = new CopyOnWriteArrayList<>();
        private final List<InetAddress> addresses = new CopyOnWriteArrayList<>();

        @Override
        public void onHandshake(TlsInfo info) {
            handshakes.add(info);
        }

        @Override
        public void onAddress(InetAddress peer) {
            addresses.add(peer);
        }

        public String address() {
            return addresses.get(0).getHostAddress();
        }
    }

    /** Throws as a builder would, if no server could be reached with these settings. */
    public void check() {
        resolve(options());
        proxyInForce();
    }

    /** Whether an HTTP proxy or SOCKS stands in the way. */
    public boolean goesThroughProxy(Origin origin) {
        Proxy inForce = proxyInForce();
        try {
            return (inForce != null && inForce.serves(origin))
                    || Socks.select(origin).applies();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean goesThroughTlsProxy(Origin origin) {
        Proxy inForce = proxyInForce();
        return inForce != null && inForce.serves(origin) && inForce.address().secure();
    }

    /**
     * Returns the first handshake, and then those that tried to resume it. There is none on plain http.
     *
     * @param postQuantum whether to offer the hybrids
     */
    public Seen offerUsual(Origin origin, boolean postQuantum) throws IOException, InterruptedException {
        int tries = http3 || !origin.secure() ? 0 : RESUMPTION_TRIES;
        return connect(
                origin, options().set(Setting.POST_QUANTUM_TLS_ENABLED, postQuantum), AttributeMap.empty(), tries);
    }

    /** One handshake that takes any certificate, to learn the key exchange of a server whose own was refused. */
    public Seen offerUnverified(Origin origin) throws IOException, InterruptedException {
        AttributeMap trustAll = AttributeMap.builder()
                .put(SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES, true)
                .build();
        Options options = options().set(Setting.POST_QUANTUM_TLS_ENABLED, true).set(Setting.TRUSTED_CERTIFICATES, null);
        return connect(origin, options, trustAll, 0);
    }

    /** Returns if the server takes this key exchange, offered alone. */
    public void offerOnly(Origin origin, KeyExchange only) throws IOException, InterruptedException {
        connect(origin, options().set(Setting.KEY_EXCHANGE, only), AttributeMap.empty(), 0);
    }

    /** A client with the same settings, for a request, to which the JVM's policy does apply. The caller closes it. */
    public SdkAsyncHttpClient newClient(boolean postQuantum) {
        return new AsyncClient(SettingsResolver.resolve(options().set(Setting.POST_QUANTUM_TLS_ENABLED, postQuantum)));
    }

    private Seen connect(Origin origin, Options options, AttributeMap defaults, int resumptionTries)
            throws IOException, InterruptedException {
        Seen listener = new Seen();
        List<TlsInfo> seen = listener.handshakes;
        options.set(Setting.CONNECTION_LISTENER, listener).set(Setting.USE_IDLE_CONNECTION_REAPER, false);
        if (!goesThroughProxy(origin)) {
            // A report is about one address, so these connections are not spread.
            options.set(Setting.DNS_RESOLVER, InetAddress::getAllByName);
        }
        Client client = new Client(resolve(options.over(defaults)));
        try {
            client.warmUp(origin, 1).get();
            for (int more = 1; more <= resumptionTries && seen.stream().noneMatch(TlsInfo::resumed); more++) {
                // A TLS 1.3 ticket comes a round trip after the handshake.
                Thread.sleep(more
                        * Math.max(TICKET_WAIT_MILLIS, seen.get(0).duration().toMillis()));
                client.warmUp(origin, 1 + more).get();
            }
        } catch (ExecutionException e) {
            if (seen.isEmpty()) {
                throw Failures.toThrow(Failures.causeOf(e));
            }
        } finally {
            client.close();
        }
        return listener;
    }

    private @Nullable Proxy proxyInForce() {
        return Proxy.of(proxy != null ? proxy : ProxyConfiguration.builder().build());
    }

    private static Settings resolve(Options options) {
        return SettingsResolver.resolveForHandshakes(options, "h2,http/1.1");
    }

    private Options options() {
        return new Options()
                .set(Setting.TRUSTED_CERTIFICATES, caFile)
                .set(Setting.PROXY_CONFIGURATION, proxy)
                .set(Setting.HTTP3, http3 ? Http3Mode.REQUIRED : null)
                .set(Setting.NUM_EVENT_LOOP_THREADS, 1)
                .set(Setting.CONNECTION_ACQUISITION_TIMEOUT, timeout)
                .set(Setting.CONNECTION_TIMEOUT, timeout)
                .set(Setting.TLS_NEGOTIATION_TIMEOUT, timeout)
                .set(Setting.READ_TIMEOUT, timeout);
    }
}
