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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;

/** What a builder has been told, unchecked. Null is "not set". It belongs to the builder's thread. */
public final class Options {
    /** The settings that the SDK also has a key, and so service defaults, for. */
    public final Map<SdkHttpConfigurationOption<?>, Object> standard = new HashMap<>();

    public final Map<ChannelOption<?>, Object> channelOptions = new HashMap<>();

    public @Nullable TlsCipherPreference tlsCipherPreference;
    public @Nullable KeyExchange keyExchange;
    public @Nullable Boolean postQuantumTlsEnabled;
    public @Nullable Boolean requirePostQuantum;
    public @Nullable Boolean warnIfNotPostQuantum;
    public @Nullable List<String> postQuantumExemptHosts;
    public @Nullable TlsVersion minTlsVersion;
    public @Nullable Boolean sessionResumptionEnabled;
    public @Nullable Boolean useTrustStoreSystemProperties;
    public @Nullable Path trustedCertificates;
    public @Nullable ConnectionListener connectionListener;

    public @Nullable Integer minConnections;
    public @Nullable Integer numEventLoopThreads;
    public @Nullable Long readBufferSizeInBytes;
    public @Nullable ProxyConfiguration proxyConfiguration;
    public @Nullable DnsResolver dnsResolver;
    public @Nullable InetAddress localAddress;
    public @Nullable TcpKeepAliveConfiguration tcpKeepAliveConfiguration;
    public @Nullable ConnectionHealthConfiguration connectionHealthConfiguration;
    public @Nullable Http2Configuration http2Configuration;
    public @Nullable Integer maxHttp2Streams;
    public boolean expectContinue;
    public @Nullable Http3Mode http3;
    /** No builder sets this. The probe does, with commas between, for connections that carry no request. */
    public @Nullable String alpn;

    public boolean usesHttp3() {
        return http3 != null && http3 != Http3Mode.DISABLED;
    }

    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(SdkHttpConfigurationOption<T> key) {
        return (T) standard.get(key);
    }

    public <T> void set(SdkHttpConfigurationOption<T> key, @Nullable T value) {
        if (value == null) {
            standard.remove(key);
        } else {
            standard.put(key, value);
        }
    }
}
