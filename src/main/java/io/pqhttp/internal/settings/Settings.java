package io.pqhttp.internal.settings;

import io.pqhttp.DnsResolver;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.net.Proxy;
import java.net.InetAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A client's settings, checked and with every default filled in.
 *
 * @param http2 null for HTTP/1.1
 * @param http3 null for TCP alone
 * @param socketOptions as {@link Engine#connect} takes them
 * @param readSize the most that is read ahead of a response's reader
 */
public record Settings(
        Engine engine,
        PoolLimits limits,
        Timeouts timeouts,
        TlsSettings tls,
        @Nullable Http2Settings http2,
        @Nullable Http3Settings http3,
        @Nullable Proxy proxy,
        @Nullable DnsResolver resolver,
        @Nullable InetAddress localAddress,
        Map<String, Integer> socketOptions,
        int readSize,
        int loops) {}
