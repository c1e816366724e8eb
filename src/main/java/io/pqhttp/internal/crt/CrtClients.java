package io.pqhttp.internal.crt;

import static software.amazon.awssdk.http.SdkHttpConfigurationOption.CONNECTION_ACQUIRE_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.CONNECTION_MAX_IDLE_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.CONNECTION_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.MAX_CONNECTIONS;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.PROTOCOL;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TLS_NEGOTIATION_TIMEOUT;

import io.pqhttp.internal.config.Options;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.http.crt.ConnectionHealthConfiguration;
import software.amazon.awssdk.http.crt.ProxyConfiguration;
import software.amazon.awssdk.http.crt.TcpKeepAliveConfiguration;
import software.amazon.awssdk.http.crt.TlsVersion;
import software.amazon.awssdk.utils.AttributeMap;

/** The SDK's CRT clients, from options that {@link Fallback} has passed. Their two builders share no interface. */
public final class CrtClients {
    private CrtClients() {}

    public static SdkAsyncHttpClient async(Options options, AttributeMap serviceDefaults) {
        AwsCrtAsyncHttpClient.Builder crt = AwsCrtAsyncHttpClient.builder();
        ifSet(options.get(PROTOCOL), crt::protocol);
        ifSet(options.get(MAX_CONNECTIONS), crt::maxConcurrency);
        ifSet(options.get(CONNECTION_MAX_IDLE_TIMEOUT), crt::connectionMaxIdleTime);
        ifSet(options.get(CONNECTION_TIMEOUT), crt::connectionTimeout);
        ifSet(options.get(CONNECTION_ACQUIRE_TIMEOUT), crt::connectionAcquisitionTimeout);
        ifSet(options.get(TLS_NEGOTIATION_TIMEOUT), crt::tlsNegotiationTimeout);
        ifSet(options.readBufferSizeInBytes, crt::readBufferSizeInBytes);
        ifSet(options.numEventLoopThreads, crt::numEventLoopThreads);
        return crt.postQuantumTlsEnabled(postQuantum(options))
                .minTlsVersion(minVersion(options))
                .useTrustStoreSystemProperties(usesTrustStore(options))
                .proxyConfiguration(proxy(options.proxyConfiguration))
                .tcpKeepAliveConfiguration(keepAlive(options.tcpKeepAliveConfiguration))
                .connectionHealthConfiguration(health(options.connectionHealthConfiguration))
                .buildWithDefaults(serviceDefaults);
    }

    public static SdkHttpClient sync(Options options, AttributeMap serviceDefaults) {
        if (options.get(PROTOCOL) == Protocol.HTTP2) {
            throw Fallback.lacks("protocol HTTP2 in its sync client");
        }
        AwsCrtHttpClient.Builder crt = AwsCrtHttpClient.builder();
        ifSet(options.get(MAX_CONNECTIONS), crt::maxConcurrency);
        ifSet(options.get(CONNECTION_MAX_IDLE_TIMEOUT), crt::connectionMaxIdleTime);
        ifSet(options.get(CONNECTION_TIMEOUT), crt::connectionTimeout);
        ifSet(options.get(CONNECTION_ACQUIRE_TIMEOUT), crt::connectionAcquisitionTimeout);
        ifSet(options.get(TLS_NEGOTIATION_TIMEOUT), crt::tlsNegotiationTimeout);
        ifSet(options.readBufferSizeInBytes, crt::readBufferSizeInBytes);
        ifSet(options.numEventLoopThreads, crt::numEventLoopThreads);
        return crt.postQuantumTlsEnabled(postQuantum(options))
                .minTlsVersion(minVersion(options))
                .useTrustStoreSystemProperties(usesTrustStore(options))
                .proxyConfiguration(proxy(options.proxyConfiguration))
                .tcpKeepAliveConfiguration(keepAlive(options.tcpKeepAliveConfiguration))
                .connectionHealthConfiguration(health(options.connectionHealthConfiguration))
                .buildWithDefaults(serviceDefaults);
    }

    /** Some of its setters refuse null. */
    private static <T> void ifSet(@Nullable T value, Consumer<T> setter) {
        if (value != null) {
            setter.accept(value);
        }
    }

    private static @Nullable Boolean postQuantum(Options options) {
        return Fallback.preference(options).contains("NON_PQ") ? Boolean.FALSE : options.postQuantumTlsEnabled;
    }

    private static @Nullable TlsVersion minVersion(Options options) {
        return options.minTlsVersion == null ? null : TlsVersion.valueOf(options.minTlsVersion.name());
    }

    /** Our default, which is not the CRT's. */
    private static boolean usesTrustStore(Options options) {
        return !Boolean.FALSE.equals(options.useTrustStoreSystemProperties);
    }

    /** Ours has read the system properties and the environment already. */
    private static @Nullable ProxyConfiguration proxy(io.pqhttp.@Nullable ProxyConfiguration ours) {
        return ours == null
                ? null
                : ProxyConfiguration.builder()
                        .useSystemPropertyValues(false)
                        .useEnvironmentVariableValues(false)
                        .scheme(ours.scheme())
                        .host(ours.host())
                        .port(ours.port())
                        .username(ours.username())
                        .password(ours.password())
                        .nonProxyHosts(ours.nonProxyHosts())
                        .build();
    }

    private static @Nullable TcpKeepAliveConfiguration keepAlive(io.pqhttp.@Nullable TcpKeepAliveConfiguration ours) {
        return ours == null
                ? null
                : TcpKeepAliveConfiguration.builder()
                        .keepAliveInterval(ours.keepAliveInterval())
                        .keepAliveTimeout(ours.keepAliveTimeout())
                        .keepAliveProbes(ours.keepAliveProbes())
                        .build();
    }

    private static @Nullable ConnectionHealthConfiguration health(
            io.pqhttp.@Nullable ConnectionHealthConfiguration ours) {
        return ours == null
                ? null
                : ConnectionHealthConfiguration.builder()
                        .minimumThroughputInBps(ours.minimumThroughputInBps())
                        .minimumThroughputTimeout(ours.minimumThroughputTimeout())
                        .build();
    }
}
