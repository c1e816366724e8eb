package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.engine.KeyLog;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.TlsContext;
import io.pqhttp.internal.loop.Threads;
import io.pqhttp.internal.net.Addresses;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.pool.Connector;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Http3Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.TlsSettings;
import io.pqhttp.internal.transport.DelayedClose;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Starts a client's {@link Opening}s, and holds what they share. Safe for any thread. */
public final class ConnectionFactory implements Connector {
    /** RFC 9113 section 6.5.2 advises servers to allow no fewer. */
    private static final int USUAL_STREAMS = 100;
    /** How long an origin that QUIC did not reach goes straight to TCP. */
    private static final long TCP_FOR = 300 * Clock.SECOND;

    final Settings settings;
    public final Threads threads;

    final Admission admission;
    final Addresses tcpAddresses;
    /** Apart, since an address that UDP does not reach may be fine for TCP. */
    final Addresses quicAddresses;

    final @Nullable KeyLog keyLog = KeyLog.fromProperty();
    final DelayedClose delayedClose = new DelayedClose();
    final LegacyFallback legacyFallback = new LegacyFallback();
    final TlsContext preferred;
    /** The current engine's, for a legacy preference that is not pinned. */
    final @Nullable TlsContext fallback;

    final TlsContext forProxy;

    private final Map<Origin, Long> onTcpUntil = Collections.synchronizedMap(new LruMap<>(1024));
    /** Guarded by this. */
    private @Nullable CompletableFuture<?> reloading;

    public ConnectionFactory(Settings settings) {
        this.settings = settings;
        Engine engine = settings.engine();
        threads = new Threads(settings.loops(), engine);
        admission = new Admission(settings, threads);
        tcpAddresses = new Addresses(settings.resolver(), threads.workers());
        quicAddresses = new Addresses(settings.resolver(), threads.workers());
        TlsSettings tls = settings.tls();
        String alpn = settings.http2() == null ? tls.alpn() : "h2";
        preferred = engine.newTlsContext(tls.offer(), tls.resumption(), alpn, keyLog);
        Offer other = tls.fallbackOffer();
        fallback = other == null ? null : engine.newTlsContext(other, tls.resumption(), alpn, keyLog);
        forProxy = engine.newTlsContext(tls.proxyOffer(), false, null, keyLog);
    }

    public Admission admission() {
        return admission;
    }

    @Override
    public int expectedStreams() {
        Http3Settings http3 = settings.http3();
        Http2Settings streams = http3 == null ? settings.http2() : http3.streams();
        return streams == null ? 1 : (int) Math.min(USUAL_STREAMS, streams.maxStreams());
    }

    @Override
    public void connect(Origin origin, PoolEntry entry) throws IOException {
        Proxy configured = settings.proxy();
        Proxy proxy = configured != null && configured.serves(origin) ? configured : null;
        new Opening(this, origin, proxy, triesQuic(origin, proxy), entry, threads.nextLoop()).begin();
    }

    /** Connections that start together share one reading, so a disk that hangs holds up only one worker. */
    synchronized CompletableFuture<?> reloadStores() {
        if (reloading == null || reloading.isDone()) {
            TlsSettings tls = settings.tls();
            reloading = CompletableFuture.runAsync(
                    () -> {
                        tls.trust().reload();
                        if (tls.identities() != null) {
                            tls.identities().reload();
                        }
                    },
                    threads.workers());
        }
        return reloading;
    }

    private boolean triesQuic(Origin origin, @Nullable Proxy proxy) throws ProtocolException {
        Http3Settings http3 = settings.http3();
        if (http3 == null) {
            return false;
        }
        if (origin.secure() && proxy == null) {
            return onTcpUntil.getOrDefault(origin, 0L) <= Clock.SYSTEM.now();
        }
        if (http3.required()) {
            throw new ProtocolException("http3(REQUIRED) is set, but " + origin
                    + (origin.secure() && proxy != null
                            ? " is behind the proxy " + proxy.address().hostAndPort()
                                    + " of the system properties or the environment, and QUIC cannot use a proxy"
                            : " is plain http"));
        }
        return false;
    }

    /** No QUIC handshake could be finished. Throws {@code cause} unless the client may go on to TCP. */
    void onQuicUnreachable(Origin origin, IOException cause) throws IOException {
        if (Objects.requireNonNull(settings.http3()).required()) {
            throw cause;
        }
        Log.debug("Using TCP for " + origin + ": " + cause.getMessage());
        onTcpUntil.put(origin, Clock.SYSTEM.now() + TCP_FOR);
    }

    public void close() {
        delayedClose.close();
        preferred.close();
        forProxy.close();
        if (fallback != null) {
            fallback.close();
        }
    }
}
