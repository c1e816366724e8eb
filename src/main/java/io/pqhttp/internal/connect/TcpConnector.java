package io.pqhttp.internal.connect;

import io.pqhttp.ConnectionListener;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.http1.Http1Connection;
import io.pqhttp.internal.http2.Http2Connection;
import io.pqhttp.internal.jni.Offer;
import io.pqhttp.internal.loop.Threads;
import io.pqhttp.internal.net.Addresses;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.pool.Connector;
import io.pqhttp.internal.pool.Slots;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.TlsSettings;
import io.pqhttp.internal.tls.Profile;
import io.pqhttp.internal.transport.Link;
import io.pqhttp.internal.transport.Quarantine;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Opens HTTP/1.1 and HTTP/2 connections over TCP, and holds what its {@link Opening}s share. Safe for any thread. */
public final class TcpConnector implements Connector {
    /** RFC 9113 section 6.5.2 advises servers to allow no fewer. */
    static final int USUAL_STREAMS = 100;

    private final Settings settings;
    private final Threads threads;
    private final Addresses addresses;
    private final Quarantine quarantine = new Quarantine();
    private final EngineMemory engines = new EngineMemory();
    private final Profile preferred;
    private final @Nullable Profile fallback;
    private final Profile forProxy;

    public TcpConnector(Settings settings, Threads threads) {
        this.settings = settings;
        this.threads = threads;
        addresses = new Addresses(settings.resolver(), threads.workers());
        TlsSettings tls = settings.tls();
        Offer offer = tls.offer();
        String alpn = settings.http2() == null ? tls.alpn() : "h2";
        preferred = new Profile(offer, tls.resumption(), alpn);
        Offer other = tls.fallbackOffer();
        fallback = other == null ? null : new Profile(other, tls.resumption(), alpn);
        forProxy = new Profile(tls.proxyOffer(), false, null);
    }

    @Override
    public int expectedStreams() {
        Http2Settings http2 = settings.http2();
        return http2 == null ? 1 : (int) Math.min(USUAL_STREAMS, http2.maxStreams());
    }

    @Override
    public void connect(Origin origin, Slots slots) {
        Opening opening;
        try {
            opening = new Opening(this, settings, origin, slots, threads.nextLoop());
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            slots.failed(e);
            return;
        }
        opening.begin();
    }

    /** Throws unless the handshake meets every policy. */
    void admit(Origin origin, TlsInfo info) throws IOException {
        String pinned = settings.tls().offer().keyExchange();
        try {
            if (pinned != null && !pinned.equals(info.keyExchange())) {
                throw new SSLException(
                        "keyExchange is pinned to " + pinned + ", but it negotiated " + info.keyExchange());
            }
            settings.tls().postQuantum().checkKeyExchange(origin, info.keyExchange(), info.protocol(), info.postQuantum());
        } catch (SSLException e) {
            throw Route.handshakeFailure(origin, e.getMessage(), e);
        }
    }

    /** On the link's loop. The link is the new connection's, unless this throws. */
    void handOver(Link link, Route route, Slots slots) throws IOException {
        TlsInfo info = route.tls();
        Http2Settings http2 = settings.http2();
        if (info != null) {
            announce(info);
            String alpn = info.applicationProtocol().orElse(null);
            if (http2 != null && !"h2".equals(alpn) && (http2.requireAlpn() || alpn != null)) {
                throw Http2Connection.unsupported(route, "it did not choose h2 by ALPN");
            }
        }
        if (http2 == null) {
            Http1Connection.open(link, route, slots, settings);
        } else {
            Http2Connection.open(link, route, slots, settings, http2);
        }
    }

    void announce(TlsInfo info) {
        if (Log.isDebugEnabled()) {
            Log.debug(() -> "Connected to " + info + " in " + info.duration().toMillis() + " ms");
        }
        ConnectionListener listener = settings.tls().listener();
        try {
            if (listener != null) {
                listener.onHandshake(info);
            }
        } catch (RuntimeException e) {
            Log.error("The ConnectionListener threw an exception", e);
        }
    }

    Profile preferred() {
        return preferred;
    }

    /** The current engine's, for a legacy preference that is not pinned. */
    @Nullable
    Profile fallback() {
        return fallback;
    }

    Profile forProxy() {
        return forProxy;
    }

    EngineMemory engines() {
        return engines;
    }

    Addresses addresses() {
        return addresses;
    }

    Quarantine quarantine() {
        return quarantine;
    }

    Executor workers() {
        return threads.workers();
    }

    public void close() {
        quarantine.close();
        preferred.close();
        forProxy.close();
        if (fallback != null) {
            fallback.close();
        }
    }
}
