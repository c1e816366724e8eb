package io.pqhttp.agent.sdk;

import io.pqhttp.ConnectionHealthConfiguration;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.TcpKeepAliveConfiguration;
import io.pqhttp.TlsVersion;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.utils.AttributeMap;

/** The settings of the CRT's clients. */
final class CrtSettings {
    private static final Duration HANDSHAKE = Duration.ofSeconds(10);

    private CrtSettings() {}

    static void take(Given given, PqClientBuilder<?> ours, AttributeMap options) throws IllegalAccessException {
        ours.readBufferSizeInBytes(given.take("readBufferSize", Long.class));
        ours.postQuantumTlsEnabled(given.take("postQuantumTlsEnabled", Boolean.class));
        ours.numEventLoopThreads(given.take("numEventLoopThreads", Integer.class));
        Object version = given.take("minTlsVersion", Object.class);
        if (version != null && !version.toString().equals("SYSTEM_DEFAULT")) {
            ours.minTlsVersion(TlsVersion.valueOf(version.toString()));
        }
        Given probes = given.takeNested("tcpKeepAliveConfiguration");
        if (probes != null) {
            ours.tcpKeepAliveConfiguration(TcpKeepAliveConfiguration.builder()
                    .keepAliveInterval(probes.take("keepAliveInterval", Duration.class))
                    .keepAliveTimeout(probes.take("keepAliveTimeout", Duration.class))
                    .keepAliveProbes(probes.take("keepAliveProbes", Integer.class))
                    .build());
            probes.finish();
        }
        takeHealth(given.takeNested("connectionHealthConfiguration"), ours);
        behaveLikeCrt(ours, options, given.take("useTrustStoreSystemProperties", Boolean.class));
    }

    static void takeHealth(@Nullable Given health, PqClientBuilder<?> ours) {
        if (health != null) {
            ours.connectionHealthConfiguration(ConnectionHealthConfiguration.builder()
                    .minimumThroughputInBps(health.take("minimumThroughputInBps", Long.class))
                    .minimumThroughputTimeout(health.take("minimumThroughputTimeout", Duration.class))
                    .build());
            health.finish();
        }
    }

    /** Where the CRT's defaults differ from ours, and a program may rest on them. */
    static void behaveLikeCrt(PqClientBuilder<?> ours, AttributeMap options, @Nullable Boolean useTrustStore) {
        Duration silence = silenceLimit(options);
        ours.readTimeout(silence).writeTimeout(silence).maxPendingConnectionAcquires(Integer.MAX_VALUE);
        ours.tlsNegotiationTimeout(
                Objects.requireNonNullElse(options.get(SdkHttpConfigurationOption.TLS_NEGOTIATION_TIMEOUT), HANDSHAKE));
        // The CRT sends no client certificate, whatever javax.net.ssl.keyStore says.
        ours.tlsKeyManagersProvider(() -> null);
        if (!Boolean.TRUE.equals(options.get(SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES))) {
            CrtTrust.apply(ours, useTrustStore);
        }
    }

    /** The CRT has no read timeout, so a Lambda may take its 15 minutes. Later SDKs give each service a limit. */
    private static Duration silenceLimit(AttributeMap options) {
        try {
            return Objects.requireNonNullElse(
                    options.get(SdkHttpConfigurationOption.SDK_INTERNAL_FALLBACK_READ_WRITE_TIMEOUT), Duration.ZERO);
        } catch (NoSuchFieldError olderSdk) {
            return Duration.ZERO;
        }
    }
}
