package io.pqhttp.internal.settings;

import io.pqhttp.DnsResolver;
import io.pqhttp.internal.net.Proxy;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * A client's settings, checked and with every default filled in.
 *
 * @param http2 null for HTTP/1.1
 * @param http3 null for TCP alone
 * @param readSize the most that is read ahead of a response's reader
 */
public record Settings(
        PoolLimits limits,
        Timeouts timeouts,
        TlsSettings tls,
        @Nullable Http2Settings http2,
        @Nullable Http3Settings http3,
        @Nullable Proxy proxy,
        @Nullable DnsResolver resolver,
        @Nullable InetAddress localAddress,
        SocketOptions socketOptions,
        int readSize,
        int loops) {}
