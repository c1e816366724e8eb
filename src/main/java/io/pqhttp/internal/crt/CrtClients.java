package io.pqhttp.internal.crt;

import io.pqhttp.TlsVersion;
import io.pqhttp.internal.config.ResolvedOptions;
import io.pqhttp.internal.config.ResolvedTls;
import io.pqhttp.internal.config.Setting;
import io.pqhttp.internal.net.Proxy;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.http.crt.ConnectionHealthConfiguration;
import software.amazon.awssdk.http.crt.ProxyConfiguration;
import software.amazon.awssdk.http.crt.TcpKeepAliveConfiguration;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * Builds one of the SDK's CRT clients, from options that {@link CrtHandOver} has passed. It calls setters by name,
 * since each version of the SDK has different ones, and the sync and the async builder share no interface.
 */
final class CrtClients {
    /** The CRT's setter has the same name as ours, and takes the same value. */
    private static final List<Setting<?>> PASSED_AS_THEY_ARE = List.of(
            Setting.MAX_CONCURRENCY,
            Setting.CONNECTION_MAX_IDLE_TIME,
            Setting.CONNECTION_TIMEOUT,
            Setting.CONNECTION_ACQUISITION_TIMEOUT,
            Setting.TLS_NEGOTIATION_TIMEOUT,
            Setting.READ_BUFFER_SIZE_IN_BYTES,
            Setting.NUM_EVENT_LOOP_THREADS);

    private final ResolvedOptions options;
    /** The settings that were asked for, and that this version of the CRT client has no setter for. */
    private final List<String> lacking = new ArrayList<>();

    CrtClients(ResolvedOptions options) {
        this.options = options;
    }

    SdkAsyncHttpClient async() {
        AwsCrtAsyncHttpClient.Builder crt = AwsCrtAsyncHttpClient.builder();
        configure(new Setters(AwsCrtAsyncHttpClient.Builder.class, crt));
        return crt.buildWithDefaults(defaults());
    }

    SdkHttpClient sync() {
        AwsCrtHttpClient.Builder crt = AwsCrtHttpClient.builder();
        configure(new Setters(AwsCrtHttpClient.Builder.class, crt));
        return crt.buildWithDefaults(defaults());
    }

    /** Every version reads the protocol from here, and itself refuses one that it lacks. */
    private AttributeMap defaults() {
        return options.serviceDefaults().toBuilder()
                .put(SdkHttpConfigurationOption.PROTOCOL, options.get(Setting.PROTOCOL))
                .build();
    }

    private void configure(Setters crt) {
        for (Setting<?> setting : PASSED_AS_THEY_ARE) {
            crt.require(setting.name(), options.given(setting));
        }
        ResolvedTls tls = options.tls();
        // Always said, since older versions default to false.
        crt.require("postQuantumTlsEnabled", tls.choice().canBePostQuantum());
        crt.require("minTlsVersion", tls.minVersion() == TlsVersion.TLS_1_3 ? tls.minVersion() : null);
        if (!crt.trySet("useTrustStoreSystemProperties", tls.useTrustStoreProperties())
                && tls.useTrustStoreProperties()
                && !tls.trustAll()
                && !System.getProperty("javax.net.ssl.trustStore", "").isEmpty()) {
            lacking.add("javax.net.ssl.trustStore (useTrustStoreSystemProperties)");
        }
        // Null too, or it would read the properties and the environment again.
        crt.trySet("proxyConfiguration", proxy(options.proxy()));
        crt.require("tcpKeepAliveConfiguration", keepAlive(options.given(Setting.TCP_KEEP_ALIVE_CONFIGURATION)));
        crt.require("connectionHealthConfiguration", health(options.given(Setting.CONNECTION_HEALTH_CONFIGURATION)));
        if (!lacking.isEmpty()) {
            throw new IllegalArgumentException(CrtHandOver.situation() + ", which in this version of the SDK cannot"
                    + " honour " + String.join(", ", lacking) + ". A newer aws-crt-client can");
        }
    }

    private @Nullable ProxyConfiguration proxy(io.pqhttp.ProxyConfiguration ours) {
        Proxy proxy = Proxy.of(ours);
        if (proxy == null) {
            return null;
        }
        ProxyConfiguration.Builder crt = ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .scheme(proxy.address().scheme())
                .host(proxy.address().host())
                .port(proxy.address().port());
        if (proxy.authorization() != null) {
            crt.username(ours.username()).password(Objects.requireNonNullElse(ours.password(), ""));
        }
        Setters newer = new Setters(ProxyConfiguration.Builder.class, crt);
        newer.trySet("useEnvironmentVariableValues", false);
        newer.require("nonProxyHosts", ours.nonProxyHosts().isEmpty() ? null : ours.nonProxyHosts());
        return crt.build();
    }

    private @Nullable TcpKeepAliveConfiguration keepAlive(io.pqhttp.@Nullable TcpKeepAliveConfiguration ours) {
        if (ours == null) {
            return null;
        }
        TcpKeepAliveConfiguration.Builder crt = TcpKeepAliveConfiguration.builder()
                .keepAliveInterval(ours.keepAliveInterval())
                .keepAliveTimeout(ours.keepAliveTimeout());
        new Setters(TcpKeepAliveConfiguration.Builder.class, crt).require("keepAliveProbes", ours.keepAliveProbes());
        return crt.build();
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

    /** The setters of one of the CRT's builders. */
    private final class Setters {
        private final Method[] methods;
        private final Object builder;

        Setters(Class<?> type, Object builder) {
            methods = type.getMethods();
            this.builder = builder;
        }

        /** Sets a value, unless it is null. If there is no such setter, the build will fail. */
        void require(String name, @Nullable Object value) {
            if (value != null && !trySet(name, value)) {
                lacking.add(name);
            }
        }

        /** Returns whether there is such a setter. */
        boolean trySet(String name, @Nullable Object value) {
            for (Method method : methods) {
                if (method.getName().equals(name) && method.getParameterTypes()[0] != Consumer.class) {
                    invoke(method, value);
                    return true;
                }
            }
            return false;
        }

        /** A constant of ours becomes the CRT's of the same name. */
        @SuppressWarnings({"unchecked", "rawtypes"})
        private void invoke(Method setter, @Nullable Object value) {
            try {
                setter.invoke(
                        builder,
                        value instanceof Enum<?> ours
                                ? Enum.valueOf((Class) setter.getParameterTypes()[0], ours.name())
                                : value);
            } catch (InvocationTargetException e) {
                throw e.getCause() instanceof RuntimeException refusal ? refusal : new IllegalStateException(e);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
