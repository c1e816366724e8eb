package io.pqhttp.internal.connect;

import io.pqhttp.NotPostQuantumException;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.loop.Threads;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.TlsSettings;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.ProtocolException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The one gate between a connection and its first request, over TCP or QUIC. It is the only maker of a {@link Route},
 * so a new rule for connections goes in {@link #admit}. Safe for any thread.
 */
public final class Admission {
    private final Settings settings;
    private final TlsSettings tls;
    final Announcer announcer;

    Admission(Settings settings, Threads threads) {
        this.settings = settings;
        tls = settings.tls();
        announcer = new Announcer(tls.listener(), threads.workers());
    }

    /** Refuses what can be refused before any connection is made. It runs for each request, on the caller's thread. */
    public void checkOrigin(Origin origin) throws SSLException {
        try {
            tls.postQuantum().checkScheme(origin);
        } catch (NotPostQuantumException e) {
            announcer.failed(origin, e);
            throw e;
        }
    }

    /**
     * Throws unless the connection meets every rule, and only then logs it. It runs on a loop.
     *
     * @param info a finished handshake with a verified chain, or null on plain http
     */
    Route admit(Origin origin, @Nullable TlsInfo info, boolean overQuic, @Nullable Proxy forwardingProxy)
            throws IOException {
        Traffic traffic = info == null
                ? tls.postQuantum().admitted(origin, null, null, false)
                : tls.postQuantum().admitted(origin, info.protocol(), info.keyExchange(), info.postQuantum());
        if (info != null && Audit.hasInventory()) {
            traffic = traffic.withHandshake(info.cipherSuite(), certificateSignature(info));
        }
        Route route = new Route(origin, info, forwardingProxy, traffic);
        if (info != null) {
            checkKeyExchange(origin, info);
            checkAlpn(route, info.applicationProtocol().orElse(null), overQuic);
            announcer.admitted(info, traffic);
        }
        return route;
    }

    private static @Nullable String certificateSignature(TlsInfo info) {
        try {
            List<X509Certificate> chain = info.peerCertificates();
            return chain.isEmpty() ? null : Traffic.signatureOf(chain.get(0));
        } catch (IllegalStateException unparsable) {
            // A client that trusts all certificates takes such a one, with an inventory as without.
            return null;
        }
    }

    private void checkKeyExchange(Origin origin, TlsInfo info) throws SSLException {
        String pinned = tls.offer().keyExchange();
        try {
            if (pinned != null && !pinned.equals(info.keyExchange())) {
                throw new SSLException(
                        "keyExchange is pinned to " + pinned + ", but it negotiated " + info.keyExchange());
            }
            tls.postQuantum().checkKeyExchange(origin, info.keyExchange(), info.protocol(), info.postQuantum());
        } catch (NotPostQuantumException e) {
            String message = "" + Failures.handshake(origin, e.getMessage(), e).getMessage();
            SSLException refusal =
                    new NotPostQuantumException(message, e.origin(), info.protocol(), info.keyExchange());
            refusal.initCause(e);
            throw refusal;
        } catch (SSLException e) {
            throw Failures.handshake(origin, e.getMessage(), e);
        }
    }

    private void checkAlpn(Route route, @Nullable String alpn, boolean overQuic) throws ProtocolException {
        Http2Settings http2 = settings.http2();
        if (overQuic && !"h3".equals(alpn)) {
            throw new ProtocolException(route.origin() + " does not support HTTP/3: it did not choose h3 by ALPN");
        }
        if (!overQuic && http2 != null && !"h2".equals(alpn) && (http2.requireAlpn() || alpn != null)) {
            throw route.lacksHttp2("it did not choose h2 by ALPN");
        }
    }
}
