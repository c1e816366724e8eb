package io.pqhttp.internal.connect;

import io.pqhttp.NotPostQuantumException;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.engine.Handshake;
import io.pqhttp.internal.engine.JvmLimits;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.TransportException;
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
import java.net.SocketTimeoutException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The one gate between a connection and its first request, over TCP or QUIC. It is the only maker of a {@link Route},
 * so a new rule for connections goes in {@link #admit}. Safe for any thread.
 */
public final class Admission {
    /** For {@link #jvmLimits}. Loading JSSE can take seconds on a busy machine, and a security provider can hang. */
    static final long LIMITS_WAIT = 60 * Clock.SECOND;

    private final Settings settings;
    private final TlsSettings tls;
    private final Threads threads;
    final Announcer announcer;

    /** Written under the lock. */
    private volatile @Nullable CompletableFuture<JvmLimits> limits;

    Admission(Settings settings, Threads threads) {
        this.settings = settings;
        this.threads = threads;
        tls = settings.tls();
        announcer = new Announcer(tls.listener(), threads.workers());
    }

    /** Refuses what can be refused before any connection is made. It runs for each request, on the caller's thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // The handshake reports a reading that failed.
    public void checkOrigin(Origin origin) throws SSLException {
        try {
            tls.postQuantum().checkScheme(origin);
        } catch (NotPostQuantumException e) {
            announcer.failed(origin, e);
            throw e;
        }
        if (origin.secure() && limits == null) {
            // So that it overlaps the lookup and the dial.
            jvmLimits();
        }
    }

    /** Starts on a worker what the first handshake would otherwise wait for. The handshake reports any failure. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void prepare() {
        jvmLimits().thenRun(() -> threads.onWorker(tls.trust()::prepare));
    }

    /** Every handshake waits for this, and offers only what it leaves. A reading that failed is made again. */
    synchronized CompletableFuture<JvmLimits> jvmLimits() {
        CompletableFuture<JvmLimits> reading = limits;
        if (reading == null || reading.isCompletedExceptionally()) {
            JvmLimits known = JvmLimits.ifKnown();
            reading = (known != null ? CompletableFuture.completedFuture(known) : threads.onWorker(JvmLimits::read))
                    .thenApply(this::warnIfClassical);
            limits = reading;
        }
        return reading;
    }

    private JvmLimits warnIfClassical(JvmLimits jvm) {
        if (jvm.endangersPostQuantum(tls.offer())) {
            Log.warn("This client's connections may not be post-quantum" + jvm.explain(tls.offer()));
        }
        return jvm;
    }

    /**
     * Whether {@code reading} is done. Throws from {@code deadline} on, which is {@link #LIMITS_WAIT} into the wait.
     */
    static boolean hasLimits(CompletableFuture<JvmLimits> reading, long deadline, long now, Origin origin)
            throws SSLException {
        boolean done = reading.isDone();
        if (!done && now >= deadline) {
            String reason = "the JVM's TLS provider, which is asked what its settings allow, gave no answer within "
                    + Clock.describe(LIMITS_WAIT);
            throw Failures.handshake(origin, reason, new SocketTimeoutException(reason));
        }
        return done;
    }

    /** What the JVM leaves of an offer, once {@code reading} is done. Throws if that is nothing. */
    static Offer allowed(Offer offer, CompletableFuture<JvmLimits> reading, Origin origin) throws IOException {
        if (reading.isCompletedExceptionally()) {
            Handshake.resultOf(reading, origin, JvmLimits.settings() + " cannot be read: ");
        }
        Offer allowed = reading.join().narrow(offer);
        if (allowed.suites().isEmpty()) {
            String reason = "there is nothing to offer" + explain(offer);
            throw Failures.handshake(origin, reason, new TransportException(TransportException.Kind.MISMATCH, reason));
        }
        return allowed;
    }

    /** As {@link JvmLimits#explain}, for a handshake that has had its limits. */
    static String explain(Offer offer) {
        return Objects.requireNonNull(JvmLimits.ifKnown()).explain(offer);
    }

    /**
     * Throws unless the connection meets every rule, and only then logs it. It runs on a loop.
     *
     * @param info a finished handshake with a verified chain, or null on plain http
     */
    Route admit(
            Origin origin,
            @Nullable TlsInfo info,
            boolean overQuic,
            @Nullable Proxy forwardingProxy,
            String identityHint)
            throws IOException {
        Traffic traffic = info == null
                ? tls.postQuantum().admitted(origin, null, null, false)
                : tls.postQuantum().admitted(origin, info.protocol(), info.keyExchange(), info.postQuantum());
        if (info != null && Audit.hasInventory()) {
            traffic = traffic.withHandshake(info.cipherSuite(), certificateSignature(info));
        }
        Route route = new Route(origin, info, forwardingProxy, traffic, identityHint);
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
            String message = Failures.handshake(origin, e.getMessage(), e).getMessage() + explain(tls.offer());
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
