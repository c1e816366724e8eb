package io.pqhttp.internal.config;

import io.pqhttp.ChannelOption;
import io.pqhttp.ConnectionHealthConfiguration;
import io.pqhttp.Http2Configuration;
import io.pqhttp.Http3Mode;
import io.pqhttp.ProxyConfiguration;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.policy.Requirement;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Http3Settings;
import io.pqhttp.internal.settings.PoolLimits;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.Timeouts;
import io.pqhttp.internal.settings.TlsSettings;
import io.pqhttp.internal.settings.WindowBudget;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;

/**
 * Turns a builder's {@link Options} into a client's {@link Settings}. A value that is out of range, or contradicts
 * another, is refused by name.
 */
public final class SettingsResolver {
    private static final long DEFAULT_READ_BUFFER = 1024 * 1024;
    private static final long MAX_STREAMS = 0xffffffffL;
    private static final Duration DEFAULT_PING_PERIOD = Duration.ofSeconds(5);
    private static final int MAX_DEFAULT_LOOPS = 8;

    private static final AtomicBoolean WARNED_OF_HTTPS_PROXY = new AtomicBoolean();

    private final Options options;
    private final Engine engine = Engines.loadForClient();

    private SettingsResolver(Options options) {
        this.options = options;
    }

    /** The result holds no native memory, descriptor or thread, so a build that fails has nothing to free. */
    public static Settings resolve(Options options) {
        return new SettingsResolver(options).settings(Requirement.ofJvm(), null);
    }

    /**
     * For a client that sends no request. So it takes a classical handshake whatever the JVM requires, and can offer
     * any protocols by ALPN, with commas between.
     */
    public static Settings resolveForHandshakes(Options options, String alpn) {
        return new SettingsResolver(options).settings(Requirement.NONE, alpn);
    }

    private Settings settings(Requirement jvm, @Nullable String alpn) {
        PoolLimits limits = limits();
        Map<String, Integer> socket = SocketResolver.resolve(options);
        Timeouts timeouts = timeouts(socket.get(ChannelOption.CONNECT_TIMEOUT_MILLIS.toString()));
        long readAhead = Checks.inRange(
                "readBufferSizeInBytes",
                options.get(Setting.READ_BUFFER_SIZE_IN_BYTES, DEFAULT_READ_BUFFER),
                1,
                Long.MAX_VALUE);
        Http2Settings streams = streams((int) Math.min(readAhead, Integer.MAX_VALUE));
        boolean http2 = options.get(Setting.PROTOCOL) == Protocol.HTTP2;
        Checks.notBoth(
                !http2 && options.get(Setting.REQUIRE_ALPN, false), "protocolNegotiation(ALPN)", "protocol(HTTP1_1)");
        if (http2) {
            engine.require(Feature.HTTP2, "protocol(HTTP2)");
        }
        Proxy proxy = proxy();
        Http3Mode mode = options.get(Setting.HTTP3, Http3Mode.DISABLED);
        String http3Setting = "http3(" + mode + ")";
        boolean quic =
                mode == Http3Mode.REQUIRED || (mode == Http3Mode.PREFERRED && engine.lacks(Feature.QUIC) == null);
        Http3Settings http3 = quic ? http3(http3Setting, mode == Http3Mode.REQUIRED, streams, proxy) : null;
        int loops = loops();
        // Last, so that a cheaper check can fail before files are read and libraries loaded.
        TlsSettings tls = new TlsResolver(options, engine).resolve(jvm, alpn, quic ? http3Setting : null);
        return new Settings(
                engine,
                limits,
                timeouts,
                tls,
                http2 ? streams : null,
                http3,
                proxy,
                options.given(Setting.DNS_RESOLVER),
                options.given(Setting.LOCAL_ADDRESS),
                socket,
                (int) Math.min(readAhead, Scratch.SIZE),
                loops);
    }

    private PoolLimits limits() {
        int max = Checks.atLeast("maxConcurrency", options.get(Setting.MAX_CONCURRENCY), 1);
        int min = Checks.atLeast("minConnections", options.get(Setting.MIN_CONNECTIONS, 0), 0);
        Checks.notBoth(min > max, "minConnections(" + min + ")", "maxConcurrency(" + max + ")");
        long maxIdle = timeout(Setting.CONNECTION_MAX_IDLE_TIME);
        return new PoolLimits(
                max,
                Checks.atLeast("maxPendingConnectionAcquires", options.get(Setting.MAX_PENDING_CONNECTION_ACQUIRES), 0),
                min,
                positiveTimeout(Setting.CONNECTION_ACQUISITION_TIMEOUT),
                options.get(Setting.USE_IDLE_CONNECTION_REAPER) ? maxIdle : Clock.NEVER,
                timeout(Setting.CONNECTION_TIME_TO_LIVE));
    }

    private Timeouts timeouts(@Nullable Integer connectMillis) {
        ConnectionHealthConfiguration health = options.given(Setting.CONNECTION_HEALTH_CONFIGURATION);
        return new Timeouts(
                connectMillis == null
                        ? timeout(Setting.CONNECTION_TIMEOUT)
                        : Clock.timeout(Duration.ofMillis(connectMillis)),
                positiveTimeout(Setting.TLS_NEGOTIATION_TIMEOUT),
                timeout(Setting.READ_TIMEOUT),
                timeout(Setting.WRITE_TIMEOUT),
                health == null
                        ? Clock.NEVER
                        : Checks.positive("minimumThroughputTimeout", health.minimumThroughputTimeout()),
                health == null
                        ? 0
                        : Checks.inRange("minimumThroughputInBps", health.minimumThroughputInBps(), 0, Long.MAX_VALUE));
    }

    private long timeout(Setting<Duration> setting) {
        return Checks.timeout(setting.name(), options.get(setting));
    }

    private long positiveTimeout(Setting<Duration> setting) {
        return Checks.positive(setting.name(), options.get(setting));
    }

    private @Nullable Proxy proxy() {
        ProxyConfiguration given = options.given(Setting.PROXY_CONFIGURATION);
        ProxyConfiguration configuration;
        Proxy proxy;
        try {
            configuration = given != null ? given : ProxyConfiguration.builder().build();
            proxy = Proxy.of(configuration);
        } catch (IllegalArgumentException e) {
            if (given != null) {
                throw e;
            }
            return Proxy.unusable(e);
        }
        // Most tools take these for the proxy of https origins, and the SDK for a proxy that is reached by TLS.
        if (proxy == null && hasHttpsProxy(configuration) && !WARNED_OF_HTTPS_PROXY.getAndSet(true)) {
            Log.warn("HTTPS_PROXY or https.proxyHost is set, but no proxy is used. As in the SDK's clients, they are"
                    + " read only with proxyConfiguration(p -> p.scheme(\"https\")). Set that, or else HTTP_PROXY or"
                    + " http.proxyHost, which serve https origins too");
        }
        return proxy;
    }

    private static boolean hasHttpsProxy(ProxyConfiguration configuration) {
        try {
            return configuration.toBuilder().scheme("https").build().host() != null;
        } catch (IllegalArgumentException setButMalformed) {
            return true;
        }
    }

    private boolean serviceAsksForAlpn() {
        try {
            return options.serviceDefaults.get(SdkHttpConfigurationOption.PROTOCOL_NEGOTIATION)
                    == ProtocolNegotiation.ALPN;
        } catch (NoSuchFieldError olderSdk) {
            return false;
        }
    }

    private Http3Settings http3(String name, boolean required, Http2Settings streams, @Nullable Proxy proxy) {
        Checks.notBoth(
                proxy != null && options.given(Setting.PROXY_CONFIGURATION) != null,
                name,
                "proxyConfiguration, since QUIC cannot use a proxy");
        Checks.notBoth(
                required && options.given(Setting.TCP_KEEP_ALIVE_CONFIGURATION) != null,
                name,
                "tcpKeepAliveConfiguration");
        return new Http3Settings(required, streams);
    }

    private Http2Settings streams(int defaultWindow) {
        Http2Configuration given = options.get(
                Setting.HTTP2_CONFIGURATION, Http2Configuration.builder().build());
        Integer maxHttp2Streams = options.given(Setting.MAX_HTTP2_STREAMS);
        long streams = maxHttp2Streams == null ? MAX_STREAMS : Checks.atLeast("maxHttp2Streams", maxHttp2Streams, 1);
        return new Http2Settings(
                options.get(Setting.REQUIRE_ALPN, serviceAsksForAlpn()),
                Checks.inRange("maxStreams", Objects.requireNonNullElse(given.maxStreams(), streams), 1, MAX_STREAMS),
                Checks.atLeast(
                        "initialWindowSize", Objects.requireNonNullElse(given.initialWindowSize(), defaultWindow), 1),
                given.initialWindowSize() == null && options.given(Setting.READ_BUFFER_SIZE_IN_BYTES) == null
                        ? WindowBudget.forClient()
                        : new WindowBudget(0),
                Checks.timeout(
                        "healthCheckPingPeriod",
                        Objects.requireNonNullElse(given.healthCheckPingPeriod(), DEFAULT_PING_PERIOD)));
    }

    /** Half the cores, since each request also costs the SDK more on its own threads than it costs here. */
    private int loops() {
        int byCores =
                Math.max(1, Math.min(MAX_DEFAULT_LOOPS, Runtime.getRuntime().availableProcessors() / 2));
        return Checks.atLeast("numEventLoopThreads", options.get(Setting.NUM_EVENT_LOOP_THREADS, byCores), 1);
    }
}
