package io.pqhttp;

import io.pqhttp.internal.client.Preload;
import io.pqhttp.internal.config.Options;
import io.pqhttp.internal.config.Setting;
import io.pqhttp.internal.config.SettingsResolver;
import io.pqhttp.internal.settings.Settings;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import pqhttp.sdk.InterceptorListing;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.TlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsTrustManagersProvider;

/**
 * The settings that both clients have. Null returns a setting to its default. {@code build()} throws
 * {@link IllegalArgumentException} for one that is impossible or contradicts another, and {@link IllegalStateException}
 * if the engine cannot be loaded, or the JVM's policy cannot be enforced. A builder is for one thread.
 *
 * <p>Clients run on the native engine where the jar has a library for the platform, and elsewhere on the portable
 * engine, which needs bctls. {@code build()} refuses a setting that the engine lacks.
 *
 * <p>{@code -Dpqhttp.requirePostQuantum} and {@code -Dpqhttp.requireFips} are a floor. A builder can be stricter, and
 * neither its switches nor its exemptions can loosen them.
 *
 * @param <B> the builder's own type
 */
public abstract sealed class PqClientBuilder<B extends PqClientBuilder<B>>
        permits PqAsyncHttpClient.Builder, PqHttpClient.Builder {
    final Options options = new Options();

    PqClientBuilder() {
        Preload.start();
    }

    abstract B self();

    static Settings resolve(Options options) {
        Settings settings = SettingsResolver.resolve(options);
        InterceptorListing.check();
        return settings;
    }

    final <T> B set(Setting<T> setting, @Nullable T value) {
        options.set(setting, value);
        return self();
    }

    /**
     * What handshakes offer. Default: {@code -Dpqhttp.tlsCipherPreference}, or
     * {@link TlsCipherPreference#TLS_CIPHER_PQ_DEFAULT}.
     */
    public final B tlsCipherPreference(@Nullable TlsCipherPreference value) {
        return set(Setting.TLS_CIPHER_PREFERENCE, value);
    }

    /** Pins one key exchange, in place of a {@link #tlsCipherPreference}. Any other outcome fails the handshake. */
    public final B keyExchange(@Nullable KeyExchange value) {
        return set(Setting.KEY_EXCHANGE, value);
    }

    /** False offers classical key exchanges only. Default: true. */
    public final B postQuantumTlsEnabled(@Nullable Boolean value) {
        return set(Setting.POST_QUANTUM_TLS_ENABLED, value);
    }

    /**
     * True sends no request byte over a connection that is not post-quantum, plain http included: the request fails
     * with an {@code SSLException}. Default: false. False does not undo {@code -Dpqhttp.requirePostQuantum=true}.
     */
    public final B requirePostQuantum(@Nullable Boolean value) {
        return set(Setting.REQUIRE_POST_QUANTUM, value);
    }

    /**
     * True fails {@code build()} unless this client's TLS would run on AWS-LC's FIPS module, which only the jar with
     * the classifier {@code fips} has. Default: false. False does not undo {@code -Dpqhttp.requireFips=true}.
     */
    public final B requireFips(@Nullable Boolean value) {
        return set(Setting.REQUIRE_FIPS, value);
    }

    /**
     * True logs a warning, once, for each origin that is not post-quantum. Default: false. False does not undo
     * {@code -Dpqhttp.requirePostQuantum=warn}.
     */
    public final B warnIfNotPostQuantum(@Nullable Boolean value) {
        return set(Setting.WARN_IF_NOT_POST_QUANTUM, value);
    }

    /**
     * Hosts that are neither refused nor warned of, such as {@code localhost}, {@code *.internal} or
     * {@code 10.0.0.0/8}. Default: {@code -Dpqhttp.postQuantumExemptHosts}, split at commas. Only that property exempts
     * a host from {@code -Dpqhttp.requirePostQuantum}.
     */
    public final B postQuantumExemptHosts(@Nullable Collection<String> value) {
        return set(Setting.POST_QUANTUM_EXEMPT_HOSTS, value == null ? null : List.copyOf(value));
    }

    /** The oldest version to offer. Default: TLS 1.2. */
    public final B minTlsVersion(@Nullable TlsVersion value) {
        return set(Setting.MIN_TLS_VERSION, value);
    }

    /**
     * Whether sessions may be resumed, from tickets kept in memory. The portable engine, the legacy one and HTTP/3
     * never resume. A resumed TLS 1.3 session still has a fresh key exchange. Default: true.
     */
    public final B sessionResumptionEnabled(@Nullable Boolean value) {
        return set(Setting.SESSION_RESUMPTION_ENABLED, value);
    }

    /** Hears of each handshake. Default: none. */
    public final B connectionListener(@Nullable ConnectionListener value) {
        return set(Setting.CONNECTION_LISTENER, value);
    }

    /** A PEM bundle to trust in place of the JVM's trust store. It is read when the client is built. */
    public final B trustedCertificates(@Nullable Path value) {
        return set(Setting.TRUSTED_CERTIFICATES, value);
    }

    /**
     * True has each new connection use the PEM bundle, trust store and key store that are on disk then. A file that
     * cannot be read leaves the old one in use. Default: whether {@code -Dpqhttp.reloadCertificates} is {@code true}.
     */
    public final B reloadCertificates(@Nullable Boolean value) {
        return set(Setting.RELOAD_CERTIFICATES, value);
    }

    /** False ignores {@code javax.net.ssl.trustStore} and trusts the JVM's {@code cacerts}. Default: true. */
    public final B useTrustStoreSystemProperties(@Nullable Boolean value) {
        return set(Setting.USE_TRUST_STORE_SYSTEM_PROPERTIES, value);
    }

    /** Judges servers' chains in place of the trust store, on a worker thread. The host name is checked in any case. */
    public final B tlsTrustManagersProvider(@Nullable TlsTrustManagersProvider value) {
        return set(Setting.TLS_TRUST_MANAGERS_PROVIDER, value);
    }

    /** Gives the client certificate, on a worker thread. Default: the {@code javax.net.ssl.keyStore} properties. */
    public final B tlsKeyManagersProvider(@Nullable TlsKeyManagersProvider value) {
        return set(Setting.TLS_KEY_MANAGERS_PROVIDER, value);
    }

    /** The most requests in flight to one origin: connections in HTTP/1.1, and streams in HTTP/2. Default: 50. */
    public final B maxConcurrency(@Nullable Integer value) {
        return set(Setting.MAX_CONCURRENCY, value);
    }

    /** How many more requests may wait for one origin. Past that they fail at once. Default: 10,000. */
    public final B maxPendingConnectionAcquires(@Nullable Integer value) {
        return set(Setting.MAX_PENDING_CONNECTION_ACQUIRES, value);
    }

    /** How many connections to keep open to each origin, from its first request or warm-up. Default: 0. */
    public final B minConnections(@Nullable Integer value) {
        return set(Setting.MIN_CONNECTIONS, value);
    }

    /** How long a request waits for a connection to come free, and for a DNS lookup. Default: 10 s. */
    public final B connectionAcquisitionTimeout(@Nullable Duration value) {
        return set(Setting.CONNECTION_ACQUISITION_TIMEOUT, value);
    }

    /** How long an unused connection stays open. Default: 60 s. Zero is no limit. */
    public final B connectionMaxIdleTime(@Nullable Duration value) {
        return set(Setting.CONNECTION_MAX_IDLE_TIME, value);
    }

    /** False turns {@link #connectionMaxIdleTime} off. Default: true. */
    public final B useIdleConnectionReaper(@Nullable Boolean value) {
        return set(Setting.USE_IDLE_CONNECTION_REAPER, value);
    }

    /** The age after which a connection takes no new request. Default: zero, which is no limit. */
    public final B connectionTimeToLive(@Nullable Duration value) {
        return set(Setting.CONNECTION_TIME_TO_LIVE, value);
    }

    /** How long to wait for a TCP connection to one address. Default: 2 s. Zero is no limit. */
    public final B connectionTimeout(@Nullable Duration value) {
        return set(Setting.CONNECTION_TIMEOUT, value);
    }

    /**
     * How long to wait for a handshake, and likewise for a proxy's tunnel and for HTTP/2's first frame. Default: 5 s.
     */
    public final B tlsNegotiationTimeout(@Nullable Duration value) {
        return set(Setting.TLS_NEGOTIATION_TIMEOUT, value);
    }

    /**
     * How long the server may be silent while a response is due and its reader has room. Default: 30 s. Zero is no
     * limit.
     */
    public final B readTimeout(@Nullable Duration value) {
        return set(Setting.READ_TIMEOUT, value);
    }

    /** How long an upload may stand still. Default: 30 s. Zero is no limit. */
    public final B writeTimeout(@Nullable Duration value) {
        return set(Setting.WRITE_TIMEOUT, value);
    }

    /** A least throughput for each request. Default: none. */
    public final B connectionHealthConfiguration(@Nullable ConnectionHealthConfiguration value) {
        return set(Setting.CONNECTION_HEALTH_CONFIGURATION, value);
    }

    /** As {@link #connectionHealthConfiguration(ConnectionHealthConfiguration)}, through its builder. */
    public final B connectionHealthConfiguration(Consumer<ConnectionHealthConfiguration.Builder> configure) {
        ConnectionHealthConfiguration.Builder builder = ConnectionHealthConfiguration.builder();
        configure.accept(builder);
        return connectionHealthConfiguration(builder.build());
    }

    /** Whether to turn on TCP keep-alive, with the system's timing. Default: false. */
    public final B tcpKeepAlive(@Nullable Boolean value) {
        return set(Setting.TCP_KEEP_ALIVE, value);
    }

    /** Turns on TCP keep-alive, with this timing. */
    public final B tcpKeepAliveConfiguration(@Nullable TcpKeepAliveConfiguration value) {
        return set(Setting.TCP_KEEP_ALIVE_CONFIGURATION, value);
    }

    /** As {@link #tcpKeepAliveConfiguration(TcpKeepAliveConfiguration)}, through its builder. */
    public final B tcpKeepAliveConfiguration(Consumer<TcpKeepAliveConfiguration.Builder> configure) {
        TcpKeepAliveConfiguration.Builder builder = TcpKeepAliveConfiguration.builder();
        configure.accept(builder);
        return tcpKeepAliveConfiguration(builder.build());
    }

    /** The proxy. Default: that of the system properties or the environment, if any. */
    public final B proxyConfiguration(@Nullable ProxyConfiguration value) {
        return set(Setting.PROXY_CONFIGURATION, value);
    }

    /** As {@link #proxyConfiguration(ProxyConfiguration)}, through its builder. */
    public final B proxyConfiguration(Consumer<ProxyConfiguration.Builder> configure) {
        ProxyConfiguration.Builder builder = ProxyConfiguration.builder();
        configure.accept(builder);
        return proxyConfiguration(builder.build());
    }

    /** Looks up host names, on a worker thread, for each new connection. Default: the JVM's resolver and its cache. */
    public final B dnsResolver(@Nullable DnsResolver value) {
        return set(Setting.DNS_RESOLVER, value);
    }

    /** The address to connect from. Default: the system's choice. */
    public final B localAddress(@Nullable InetAddress value) {
        return set(Setting.LOCAL_ADDRESS, value);
    }

    /**
     * The most bytes of one response held ahead of its reader. Default: 1 MiB, of which HTTP/1.1 uses at most 128 KiB.
     * That default grows in HTTP/2, by up to 32 MiB, for a reader that keeps up with a distant server.
     */
    public final B readBufferSizeInBytes(@Nullable Long value) {
        return set(Setting.READ_BUFFER_SIZE_IN_BYTES, value);
    }

    /** The most event loop threads. Default: half the processors, from 1 to 8. */
    public final B numEventLoopThreads(@Nullable Integer value) {
        return set(Setting.NUM_EVENT_LOOP_THREADS, value);
    }

    /** The version of HTTP. Default: the service's choice, or HTTP/1.1. Only the async client has HTTP/2. */
    public final B protocol(@Nullable Protocol value) {
        return set(Setting.PROTOCOL, value);
    }

    /** Sets a socket option, or with null unsets it. It wins over any other setting for the same thing. */
    public final B putChannelOption(ChannelOption<?> option, @Nullable Object value) {
        Map<ChannelOption<?>, Object> all =
                new HashMap<>(Objects.requireNonNullElse(options.given(Setting.CHANNEL_OPTIONS), Map.of()));
        all.compute(Objects.requireNonNull(option, "option"), (key, earlier) -> value);
        return set(Setting.CHANNEL_OPTIONS, all.isEmpty() ? null : all);
    }
}
