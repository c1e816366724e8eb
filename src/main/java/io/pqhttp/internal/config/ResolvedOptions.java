package io.pqhttp.internal.config;

import static software.amazon.awssdk.http.SdkHttpConfigurationOption.GLOBAL_HTTP_DEFAULTS;

import io.pqhttp.Http3Mode;
import io.pqhttp.ProxyConfiguration;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.net.Proxy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * What a client is asked to do, whichever engine will do it. A builder's value wins over a system property and over the
 * service's default, which wins over the SDK's. It opens no file and loads no native code, and lives for one build.
 */
public final class ResolvedOptions {
    private static final AtomicBoolean WARNED_OF_HTTPS_PROXY = new AtomicBoolean();

    private final Options builder;
    private final AttributeMap serviceDefaults;
    private final ResolvedTls tls;
    private final ProxyConfiguration proxy;

    private ResolvedOptions(Options builder, AttributeMap serviceDefaults) {
        this.builder = builder;
        this.serviceDefaults = serviceDefaults;
        Checks.notBoth(
                Boolean.FALSE.equals(builder.get(Setting.TCP_KEEP_ALIVE))
                        && builder.get(Setting.TCP_KEEP_ALIVE_CONFIGURATION) != null,
                "tcpKeepAlive(false)",
                "tcpKeepAliveConfiguration");
        ProxyConfiguration given = builder.get(Setting.PROXY_CONFIGURATION);
        proxy = given != null ? given : ProxyConfiguration.builder().build();
        warnIfHttpsProxyIsIgnored();
        tls = ResolvedTls.of(this);
    }

    public static ResolvedOptions forAsync(Options builder, AttributeMap serviceDefaults) {
        return new ResolvedOptions(builder, serviceDefaults);
    }

    /** The SDK gives a service's default of HTTP/2 to its sync client too, where Apache ignores it. So do we. */
    public static ResolvedOptions forSync(Options builder, AttributeMap serviceDefaults) {
        if (builder.get(Setting.PROTOCOL) == Protocol.HTTP2) {
            throw new UnsupportedOperationException(
                    "protocol HTTP2 is not supported by PqHttpClient, the sync client. Use PqAsyncHttpClient");
        }
        return new ResolvedOptions(
                builder,
                serviceDefaults.toBuilder()
                        .put(SdkHttpConfigurationOption.PROTOCOL, Protocol.HTTP1_1)
                        .build());
    }

    /** The builder's own value. */
    public <T> @Nullable T given(Setting<T> setting) {
        return builder.get(setting);
    }

    /** The builder's value, or else the service's. */
    <T> @Nullable T find(Setting<T> setting) {
        T own = given(setting);
        return own != null || setting.sdkOption == null ? own : serviceDefaults.get(setting.sdkOption);
    }

    /** The value in force, of a setting that the SDK has a default for. */
    public <T> T get(Setting<T> setting) {
        T found = find(setting);
        return found != null
                ? found
                : Objects.requireNonNull(GLOBAL_HTTP_DEFAULTS.get(Objects.requireNonNull(setting.sdkOption)));
    }

    /** The value in force, of a setting whose default is ours. */
    public <T> T get(Setting<T> setting, T defaultValue) {
        return Objects.requireNonNullElse(find(setting), defaultValue);
    }

    public AttributeMap serviceDefaults() {
        return serviceDefaults;
    }

    public ResolvedTls tls() {
        return tls;
    }

    /** Its host is null if there is no proxy. */
    public ProxyConfiguration proxy() {
        return proxy;
    }

    boolean usesHttp3() {
        Http3Mode mode = get(Setting.HTTP3, Http3Mode.DISABLED);
        return mode == Http3Mode.REQUIRED || (mode == Http3Mode.PREFERRED && Engine.selected() != Engine.PORTABLE);
    }

    /**
     * What an engine has to honour: all that the builder was told, and the TLS settings wherever they came from. A
     * service's other defaults are advice, which each of the SDK's clients takes only in part.
     */
    Map<Setting<?>, Object> required() {
        Map<Setting<?>, Object> required = new LinkedHashMap<>(tls.asOptions().values);
        builder.values.forEach(required::putIfAbsent);
        // False asks for nothing.
        required.compute(Setting.REQUIRE_FIPS, (key, own) -> FipsRules.requiredBy((Boolean) own) != null ? true : null);
        if (required.containsKey(Setting.TCP_KEEP_ALIVE_CONFIGURATION)) {
            // The configuration turns it on.
            required.remove(Setting.TCP_KEEP_ALIVE);
        }
        return required;
    }

    /** Most tools take these for the proxy of https origins, and the SDK for a proxy that is reached by TLS. */
    private void warnIfHttpsProxyIsIgnored() {
        if (Proxy.of(proxy) == null && hasHttpsProxy() && WARNED_OF_HTTPS_PROXY.compareAndSet(false, true)) {
            Log.warn("HTTPS_PROXY or https.proxyHost is set, but no proxy is used. As in the SDK's clients, they are"
                    + " read only with proxyConfiguration(p -> p.scheme(\"https\")). Set that, or else HTTP_PROXY or"
                    + " http.proxyHost, which serve https origins too");
        }
    }

    private boolean hasHttpsProxy() {
        try {
            return proxy.toBuilder().scheme("https").build().host() != null;
        } catch (IllegalArgumentException setButMalformed) {
            return true;
        }
    }
}
