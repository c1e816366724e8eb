package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.loop.Threads;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.pool.Connector;
import io.pqhttp.internal.pool.Slots;
import io.pqhttp.internal.settings.Http3Settings;
import io.pqhttp.internal.settings.Settings;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens HTTP/3 connections and, where that is only preferred, goes on to TCP. Safe for any thread. */
public final class QuicConnector implements Connector {
    /** How long an origin that QUIC did not reach goes straight to TCP. */
    private static final long TCP_FOR = 300 * Clock.SECOND;

    private final Settings settings;
    private final Http3Settings http3;
    private final Threads threads;
    private final TcpConnector tcp;
    private final Map<Origin, Long> onTcpUntil = Collections.synchronizedMap(new LruMap<>(1024));

    /** {@code tcp} also has the policies and the addresses that both share. */
    public QuicConnector(Settings settings, Http3Settings http3, Threads threads, TcpConnector tcp) {
        this.settings = settings;
        this.http3 = http3;
        this.threads = threads;
        this.tcp = tcp;
    }

    @Override
    public int expectedStreams() {
        return (int) Math.min(TcpConnector.USUAL_STREAMS, http3.streams().maxStreams());
    }

    @Override
    public void connect(Origin origin, Slots slots) {
        String obstacle = obstacle(origin);
        if (obstacle != null && http3.required()) {
            slots.failed(new ProtocolException("http3(REQUIRED) is set, but " + origin + " " + obstacle));
        } else if (obstacle != null || onTcpUntil.getOrDefault(origin, 0L) > Clock.SYSTEM.now()) {
            tcp.connect(origin, slots);
        } else {
            connectOverQuic(origin, slots);
        }
    }

    private @Nullable String obstacle(Origin origin) {
        if (!origin.secure()) {
            return "is plain http";
        }
        Proxy proxy = settings.proxy();
        return proxy != null && proxy.serves(origin)
                ? "is behind the proxy " + proxy.address().hostAndPort()
                        + " of the system properties or the environment, and QUIC cannot use a proxy"
                : null;
    }

    private void connectOverQuic(Origin origin, Slots slots) {
        QuicOpening opening;
        try {
            opening = new QuicOpening(this, tcp, settings, origin, slots, threads.nextLoop());
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            slots.failed(e);
            return;
        }
        opening.begin();
    }

    /** No QUIC handshake could be finished. No request has been given to it, so none is repeated. */
    void unreachable(Origin origin, Slots slots, IOException cause) {
        if (http3.required()) {
            slots.failed(cause);
            return;
        }
        Log.debug(() -> "Using TCP for " + origin + ": " + cause.getMessage());
        onTcpUntil.put(origin, Clock.SYSTEM.now() + TCP_FOR);
        tcp.connect(origin, slots);
    }
}
