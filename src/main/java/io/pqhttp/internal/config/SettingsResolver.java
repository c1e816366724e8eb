package io.pqhttp.internal.config;

import static software.amazon.awssdk.http.SdkHttpConfigurationOption.CONNECTION_ACQUIRE_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.CONNECTION_MAX_IDLE_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.CONNECTION_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.CONNECTION_TIME_TO_LIVE;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.MAX_CONNECTIONS;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.MAX_PENDING_CONNECTION_ACQUIRES;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.PROTOCOL;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.PROTOCOL_NEGOTIATION;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.READ_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.REAP_IDLE_CONNECTIONS;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TCP_KEEPALIVE;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TLS_NEGOTIATION_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.WRITE_TIMEOUT;

import io.pqhttp.ChannelOption;
import io.pqhttp.ConnectionHealthConfiguration;
import io.pqhttp.Http2Configuration;
import io.pqhttp.Http3Mode;
import io.pqhttp.ProxyConfiguration;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.io.Scratch;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Http3Settings;
import io.pqhttp.internal.settings.PoolLimits;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.SocketOptions;
import io.pqhttp.internal.settings.Timeouts;
import io.pqhttp.internal.settings.TlsSettings;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.utils.AttributeMap;

/** From a builder's options to {@link Settings}. Whatever is impossible or contradictory is refused here, by name. */
public final class SettingsResolver {
    private static final int DEFAULT_STREAM_WINDOW = 1024 * 1024;
    private static final long MAX_STREAMS = 0xffffffffL;
    private static final Duration DEFAULT_PING_PERIOD = Duration.ofSeconds(5);
    private static final int MAX_DEFAULT_LOOPS = 8;

    private final Options options;
    private final Layers layers;

    private SettingsResolver(Options options, AttributeMap serviceDefaults) {
        this.options = options;
        layers = new Layers(options, serviceDefaults);
    }

    public static Settings resolve(Options options, AttributeMap serviceDefaults, boolean sync) {
        return new SettingsResolver(options, serviceDefaults).settings(sync);
    }

    private Settings settings(boolean sync) {
        PoolLimits limits = limits();
        Timeouts timeouts = timeouts();
        Long readBuffer = options.readBufferSizeInBytes;
        long readAhead = readBuffer == null
                ? DEFAULT_STREAM_WINDOW
                : Checks.inRange("readBufferSizeInBytes", readBuffer, 1, Long.MAX_VALUE);
        int window = (int) Math.min(readAhead, Integer.MAX_VALUE);
        Http2Settings http2 = http2(sync, window);
        Http3Settings http3 = options.usesHttp3() ? http3(window) : null;
        ProxyConfiguration proxyConfiguration = options.proxyConfiguration;
        Proxy proxy = Proxy.of(
                proxyConfiguration == null ? ProxyConfiguration.builder().build() : proxyConfiguration);
        Checks.notBoth(
                Boolean.FALSE.equals(layers.fromBuilder(TCP_KEEPALIVE)) && options.tcpKeepAliveConfiguration != null,
                "tcpKeepAlive(false)",
                "tcpKeepAliveConfiguration");
        SocketOptions socket =
                new SocketResolver(layers.get(TCP_KEEPALIVE), options.tcpKeepAliveConfiguration, options.channelOptions).resolve();
        int loops = loops();
        // Last, since it holds native memory.
        TlsSettings tls = new TlsResolver(options, layers).resolve();
        int readSize = (int) Math.min(readAhead, Scratch.SIZE);
        return new Settings(
                limits,
                timeouts,
                tls,
                http2,
                http3,
                proxy,
                options.dnsResolver,
                options.localAddress,
                socket,
                readSize,
                loops);
    }

    private PoolLimits limits() {
        int max = Checks.atLeast("maxConcurrency", layers.get(MAX_CONNECTIONS), 1);
        int min = Checks.atLeast("minConnections", Objects.requireNonNullElse(options.minConnections, 0), 0);
        Checks.notBoth(min > max, "minConnections(" + min + ")", "maxConcurrency(" + max + ")");
        long maxIdle = Checks.timeout("connectionMaxIdleTime", layers.get(CONNECTION_MAX_IDLE_TIMEOUT));
        return new PoolLimits(
                max,
                Checks.atLeast("maxPendingConnectionAcquires", layers.get(MAX_PENDING_CONNECTION_ACQUIRES), 0),
                min,
                Checks.positive("connectionAcquisitionTimeout", layers.get(CONNECTION_ACQUIRE_TIMEOUT)),
                layers.get(REAP_IDLE_CONNECTIONS) ? maxIdle : Clock.NEVER,
                Checks.timeout("connectionTimeToLive", layers.get(CONNECTION_TIME_TO_LIVE)));
    }

    private Timeouts timeouts() {
        Duration connect = layers.get(CONNECTION_TIMEOUT);
        if (!options.channelOptions.isEmpty()) {
            int millis = SocketResolver.number(
                    options.channelOptions, ChannelOption.CONNECT_TIMEOUT_MILLIS, 0, Integer.MAX_VALUE);
            connect = millis < 0 ? connect : Duration.ofMillis(millis);
        }
        ConnectionHealthConfiguration health = options.connectionHealthConfiguration;
        return new Timeouts(
                Checks.timeout("connectionTimeout", connect),
                Checks.positive("tlsNegotiationTimeout", layers.get(TLS_NEGOTIATION_TIMEOUT)),
                Checks.timeout("readTimeout", layers.get(READ_TIMEOUT)),
                Checks.timeout("writeTimeout", layers.get(WRITE_TIMEOUT)),
                health == null
                        ? Clock.NEVER
                        : Checks.positive("minimumThroughputTimeout", health.minimumThroughputTimeout()),
                health == null
                        ? 0
                        : Checks.inRange("minimumThroughputInBps", health.minimumThroughputInBps(), 0, Long.MAX_VALUE));
    }

    private @Nullable Http2Settings http2(boolean sync, int defaultWindow) {
        boolean wanted = layers.get(PROTOCOL) == Protocol.HTTP2;
        if (wanted && sync) {
            throw new UnsupportedOperationException(
                    "protocol HTTP2 is not supported by PqHttpClient, the sync client. Use PqAsyncHttpClient");
        }
        Checks.notBoth(
                !wanted && layers.fromBuilder(PROTOCOL_NEGOTIATION) == ProtocolNegotiation.ALPN,
                "protocolNegotiation(ALPN)",
                "protocol(HTTP1_1)");
        if (!wanted && options.http2Configuration == null && options.maxHttp2Streams == null) {
            return null;
        }
        Http2Settings settings = streams(defaultWindow);
        return wanted ? settings : null;
    }

    private Http3Settings http3(int defaultWindow) {
        String mode = "http3(" + options.http3 + ")";
        boolean required = options.http3 == Http3Mode.REQUIRED;
        ProxyConfiguration proxy = options.proxyConfiguration;
        Checks.notBoth(
                proxy != null && Proxy.of(proxy) != null, mode, "proxyConfiguration, since QUIC cannot use a proxy");
        Checks.notBoth(required && options.tcpKeepAliveConfiguration != null, mode, "tcpKeepAliveConfiguration");
        return new Http3Settings(required, streams(defaultWindow));
    }

    private Http2Settings streams(int defaultWindow) {
        Http2Configuration given = options.http2Configuration;
        given = given == null ? Http2Configuration.builder().build() : given;
        long streams = options.maxHttp2Streams == null
                ? MAX_STREAMS
                : Checks.atLeast("maxHttp2Streams", options.maxHttp2Streams, 1);
        return new Http2Settings(
                layers.get(PROTOCOL_NEGOTIATION) == ProtocolNegotiation.ALPN,
                Checks.inRange("maxStreams", Objects.requireNonNullElse(given.maxStreams(), streams), 1, MAX_STREAMS),
                Checks.atLeast(
                        "initialWindowSize", Objects.requireNonNullElse(given.initialWindowSize(), defaultWindow), 1),
                Checks.timeout(
                        "healthCheckPingPeriod",
                        Objects.requireNonNullElse(given.healthCheckPingPeriod(), DEFAULT_PING_PERIOD)));
    }

    /** Half the cores, since each request also costs the SDK more on its own threads than it costs here. */
    private int loops() {
        int byCores =
                Math.max(1, Math.min(MAX_DEFAULT_LOOPS, Runtime.getRuntime().availableProcessors() / 2));
        return Checks.atLeast(
                "numEventLoopThreads", Objects.requireNonNullElse(options.numEventLoopThreads, byCores), 1);
    }
}
