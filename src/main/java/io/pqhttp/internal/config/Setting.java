package io.pqhttp.internal.config;

import io.pqhttp.ChannelOption;
import io.pqhttp.ConnectionHealthConfiguration;
import io.pqhttp.ConnectionListener;
import io.pqhttp.DnsResolver;
import io.pqhttp.Http2Configuration;
import io.pqhttp.Http3Mode;
import io.pqhttp.KeyExchange;
import io.pqhttp.ProxyConfiguration;
import io.pqhttp.TcpKeepAliveConfiguration;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsVersion;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.TlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsTrustManagersProvider;

/**
 * One setting of the builders, named as its setter is.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
    public static final Setting<Boolean> REQUIRE_POST_QUANTUM = new Setting<>("requirePostQuantum");
    public static final Setting<Boolean> WARN_IF_NOT_POST_QUANTUM = new Setting<>("warnIfNotPostQuantum");
    public static final Setting<List<String>> POST_QUANTUM_EXEMPT_HOSTS = new Setting<>("postQuantumExemptHosts");
    public static final Setting<Boolean> REQUIRE_FIPS = new Setting<>("requireFips");
    public static final Setting<TlsCipherPreference> TLS_CIPHER_PREFERENCE = new Setting<>("tlsCipherPreference");
    public static final Setting<KeyExchange> KEY_EXCHANGE = new Setting<>("keyExchange");
    public static final Setting<Boolean> POST_QUANTUM_TLS_ENABLED = new Setting<>("postQuantumTlsEnabled");
    public static final Setting<TlsVersion> MIN_TLS_VERSION = new Setting<>("minTlsVersion");
    public static final Setting<Boolean> SESSION_RESUMPTION_ENABLED = new Setting<>("sessionResumptionEnabled");
    public static final Setting<ConnectionListener> CONNECTION_LISTENER = new Setting<>("connectionListener");

    public static final Setting<Path> TRUSTED_CERTIFICATES = new Setting<>("trustedCertificates");
    public static final Setting<Boolean> RELOAD_CERTIFICATES = new Setting<>("reloadCertificates");
    public static final Setting<Boolean> USE_TRUST_STORE_SYSTEM_PROPERTIES =
            new Setting<>("useTrustStoreSystemProperties");
    public static final Setting<TlsTrustManagersProvider> TLS_TRUST_MANAGERS_PROVIDER =
            new Setting<>("tlsTrustManagersProvider", SdkHttpConfigurationOption.TLS_TRUST_MANAGERS_PROVIDER);
    public static final Setting<TlsKeyManagersProvider> TLS_KEY_MANAGERS_PROVIDER =
            new Setting<>("tlsKeyManagersProvider", SdkHttpConfigurationOption.TLS_KEY_MANAGERS_PROVIDER);

    public static final Setting<Integer> MAX_CONCURRENCY =
            new Setting<>("maxConcurrency", SdkHttpConfigurationOption.MAX_CONNECTIONS);
    public static final Setting<Integer> MAX_PENDING_CONNECTION_ACQUIRES =
            new Setting<>("maxPendingConnectionAcquires", SdkHttpConfigurationOption.MAX_PENDING_CONNECTION_ACQUIRES);
    public static final Setting<Integer> MIN_CONNECTIONS = new Setting<>("minConnections");
    public static final Setting<Duration> CONNECTION_MAX_IDLE_TIME =
            new Setting<>("connectionMaxIdleTime", SdkHttpConfigurationOption.CONNECTION_MAX_IDLE_TIMEOUT);
    public static final Setting<Boolean> USE_IDLE_CONNECTION_REAPER =
            new Setting<>("useIdleConnectionReaper", SdkHttpConfigurationOption.REAP_IDLE_CONNECTIONS);
    public static final Setting<Duration> CONNECTION_TIME_TO_LIVE =
            new Setting<>("connectionTimeToLive", SdkHttpConfigurationOption.CONNECTION_TIME_TO_LIVE);

    public static final Setting<Duration> CONNECTION_ACQUISITION_TIMEOUT =
            new Setting<>("connectionAcquisitionTimeout", SdkHttpConfigurationOption.CONNECTION_ACQUIRE_TIMEOUT);
    public static final Setting<Duration> CONNECTION_TIMEOUT =
            new Setting<>("connectionTimeout", SdkHttpConfigurationOption.CONNECTION_TIMEOUT);
    public static final Setting<Duration> TLS_NEGOTIATION_TIMEOUT =
            new Setting<>("tlsNegotiationTimeout", SdkHttpConfigurationOption.TLS_NEGOTIATION_TIMEOUT);
    public static final Setting<Duration> READ_TIMEOUT =
            new Setting<>("readTimeout", SdkHttpConfigurationOption.READ_TIMEOUT);
    public static final Setting<Duration> WRITE_TIMEOUT =
            new Setting<>("writeTimeout", SdkHttpConfigurationOption.WRITE_TIMEOUT);
    public static final Setting<ConnectionHealthConfiguration> CONNECTION_HEALTH_CONFIGURATION =
            new Setting<>("connectionHealthConfiguration");

    public static final Setting<Protocol> PROTOCOL = new Setting<>("protocol", SdkHttpConfigurationOption.PROTOCOL);
    public static final Setting<Http3Mode> HTTP3 = new Setting<>("http3");
    public static final Setting<Integer> MAX_HTTP2_STREAMS = new Setting<>("maxHttp2Streams");
    public static final Setting<Http2Configuration> HTTP2_CONFIGURATION = new Setting<>("http2Configuration");
    public static final Setting<Long> READ_BUFFER_SIZE_IN_BYTES = new Setting<>("readBufferSizeInBytes");
    public static final Setting<Boolean> EXPECT_CONTINUE_ENABLED = new Setting<>("expectContinueEnabled");

    public static final Setting<ProxyConfiguration> PROXY_CONFIGURATION = new Setting<>("proxyConfiguration");
    public static final Setting<DnsResolver> DNS_RESOLVER = new Setting<>("dnsResolver");
    public static final Setting<InetAddress> LOCAL_ADDRESS = new Setting<>("localAddress");
    public static final Setting<Boolean> TCP_KEEP_ALIVE =
            new Setting<>("tcpKeepAlive", SdkHttpConfigurationOption.TCP_KEEPALIVE);
    public static final Setting<TcpKeepAliveConfiguration> TCP_KEEP_ALIVE_CONFIGURATION =
            new Setting<>("tcpKeepAliveConfiguration");
    public static final Setting<Integer> NUM_EVENT_LOOP_THREADS = new Setting<>("numEventLoopThreads");
    public static final Setting<Map<ChannelOption<?>, Object>> CHANNEL_OPTIONS = new Setting<>("putChannelOption");

    /** Whether {@code protocolNegotiation} is {@code ALPN}. It is a boolean, since older SDKs lack that enum. */
    public static final Setting<Boolean> REQUIRE_ALPN = new Setting<>("protocolNegotiation");

    /** The key under which a service or the SDK may give a default. */
    final @Nullable SdkHttpConfigurationOption<T> sdkOption;

    private final String name;

    private Setting(String name) {
        this(name, null);
    }

    private Setting(String name, @Nullable SdkHttpConfigurationOption<T> sdkOption) {
        this.name = name;
        this.sdkOption = sdkOption;
    }

    public String name() {
        return name;
    }
}
