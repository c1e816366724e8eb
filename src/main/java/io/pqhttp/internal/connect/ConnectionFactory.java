package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.engine.KeyLog;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.TlsContext;
import io.pqhttp.internal.http3.StreamWindows;
import io.pqhttp.internal.loop.Threads;
import io.pqhttp.internal.loop.Workers;
import io.pqhttp.internal.loop.Workers.Task;
import io.pqhttp.internal.net.Addresses;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.net.Socks;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.pool.Connector;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Http3Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.TlsSettings;
import io.pqhttp.internal.transport.DelayedClose;
import io.pqhttp.internal.trust.Identities;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Starts a client's {@link Opening}s, and holds what they share. Safe for any thread. */
public final class ConnectionFactory implements Connector {
    /** RFC 9113 section 6.5.2 advises servers to allow no fewer. */
    private static final int USUAL_STREAMS = 100;
    /** How long an origin that QUIC did not reach goes straight to TCP. */
    private static final long TCP_FOR = 300 * Clock.SECOND;

    final Settings settings;
    public final Threads threads;

    final Workers workers;
    final Admission admission;
    final Addresses tcpAddresses;
    /** Apart, since an address that UDP does not reach may be fine for TCP. */
    final Addresses quicAddresses;
    /** The JVM names its SOCKS servers, so its own resolver finds them. */
    final Addresses socksAddresses;

    final @Nullable KeyLog keyLog = KeyLog.fromProperty();
    final DelayedClose delayedClose = new DelayedClose();
    final LegacyFallback legacyFallback = new LegacyFallback();
    final KeyShares keyShares = new KeyShares();
    /** Null without HTTP/3. */
    final @Nullable StreamWindows streamWindows;

    final TlsContext preferred;
    /** The current engine's, for a legacy preference that is not pinned. */
    final @Nullable TlsContext fallback;

    final TlsContext forProxy;

    private final Map<Origin, Long> onTcpUntil = Collections.synchronizedMap(new LruMap<>(1024));
    /** The last reading of each store, by subject. Guarded by this. */
    private final Map<String, Task<?>> readings = new HashMap<>();

    public ConnectionFactory(Settings settings) {
        this.settings = settings;
        Engine engine = settings.engine();
        threads = new Threads(settings.loops(), engine);
        workers = threads.workers();
        admission = new Admission(settings, threads);
        tcpAddresses = new Addresses(settings.resolver(), workers);
        quicAddresses = new Addresses(settings.resolver(), workers);
        socksAddresses = new Addresses(null, workers);
        streamWindows = settings.http3() == null
                ? null
                : new StreamWindows(settings.http3().streams());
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
        new Opening(this, origin, proxy, entry, threads.nextLoop()).begin();
    }

    @Override
    public CompletableFuture<List<InetAddress>> lookUp(Origin origin) {
        return tcpAddresses.candidates(origin.host());
    }

    /** Connections that start together share one reading of each store, until it is done or cancelled. */
    synchronized List<Task<?>> reloadStores() {
        TlsSettings tls = settings.tls();
        Task<?> trust = reload("the file of trusted certificates", tls.trust()::reload);
        Identities identities = tls.identities();
        return identities == null ? List.of(trust) : List.of(trust, reload("the key store's file", identities::reload));
    }

    private Task<?> reload(String subject, Runnable reading) {
        Task<?> task = readings.get(subject);
        if (task == null || task.isDone()) {
            task = workers.submit(subject, "reloadCertificates", Executors.callable(reading));
            readings.put(subject, task);
        }
        return task;
    }

    /** As {@link Identities#hint}. */
    String identityHint(@Nullable String unable) {
        Identities identities = settings.tls().identities();
        return identities == null ? "" : identities.hint(unable);
    }

    boolean triesQuic(Origin origin, @Nullable Proxy proxy, Socks socks) throws ProtocolException {
        Http3Settings http3 = settings.http3();
        if (http3 == null) {
            return false;
        }
        if (origin.secure() && proxy == null && !socks.applies()) {
            // Over QUIC a server would not get the JVM's client certificate, and might serve us as a stranger.
            Identities identities = settings.tls().identities();
            boolean needsTcp = !http3.required() && identities != null && identities.mayHaveOne();
            return !needsTcp && onTcpUntil.getOrDefault(origin, 0L) <= Clock.SYSTEM.now();
        }
        if (!http3.required()) {
            return false;
        }
        String refusal = "http3(REQUIRED) is set, but " + origin;
        if (!origin.secure()) {
            throw new ProtocolException(refusal + " is plain http");
        }
        String behind = proxy != null
                ? "the proxy " + proxy.address().hostAndPort() + " of the system properties or the environment"
                : "the JVM's SOCKS proxy " + Socks.describe(socks.servers().get(0));
        throw new ProtocolException(refusal + " is behind " + behind + ", and QUIC cannot use a proxy");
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
