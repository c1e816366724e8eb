package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.http3.Http3Connection;
import io.pqhttp.internal.io.TransportException;
import io.pqhttp.internal.jni.QuicSession;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.settings.Http3Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.Timeouts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A QUIC handshake with one address, until it is over. The chain has yet to be verified then. */
final class QuicAttempt implements Step {
    /** With TCP to fall back on: how long to wait for a first packet, which allows for one that is lost. */
    private static final long PREFERRED_SILENCE = 500 * Clock.MILLISECOND;
    /** Likewise for the whole handshake, since some paths pass only small datagrams. */
    private static final long PREFERRED_HANDSHAKE = 2 * Clock.SECOND;

    final QuicSession session;
    final InetAddress address;
    final long startedAt;

    private final EventLoop loop;
    private final long connectTimeout;
    private final long handshakeTimeout;
    private boolean answered;
    private long deadline;
    private QuicSession.@Nullable Handshake handshake;

    QuicAttempt(Opening opening, Origin origin, InetAddress address, long now) throws TransportException {
        Settings settings = opening.settings;
        Http3Settings http3 = Objects.requireNonNull(settings.http3());
        Timeouts timeouts = settings.timeouts();
        connectTimeout = Math.min(timeouts.connect(), http3.required() ? Clock.NEVER : PREFERRED_SILENCE);
        handshakeTimeout = Math.min(timeouts.tlsNegotiation(), http3.required() ? Clock.NEVER : PREFERRED_HANDSHAKE);
        loop = opening.loop();
        this.address = address;
        startedAt = now;
        session = new QuicSession(new QuicSession.Target(
                new InetSocketAddress(address, origin.port()),
                settings.localAddress(),
                Objects.requireNonNullElse(origin.serverName(), ""),
                settings.tls().offer(),
                http3.streams().streamWindow(),
                settings.socketOptions().udp(),
                opening.factory.keyLog));
        try {
            loop.watchInput(session.fd(), opening);
        } catch (Throwable e) {
            abandon();
            throw e;
        }
    }

    @Override
    public boolean advance(long now) throws IOException {
        boolean more = session.receive();
        answered = session.packetsReceived() > 0;
        // The first call starts the handshake. The last flight is held, to leave with the first request.
        handshake = session.handshake();
        if (handshake != null) {
            return true;
        }
        long due = Clock.after(now, session.transmit());
        boolean silent = !answered && connectTimeout <= handshakeTimeout;
        long end = Clock.after(startedAt, silent ? connectTimeout : handshakeTimeout);
        if (now >= end) {
            throw new SocketTimeoutException(
                    silent
                            ? "no answer within " + Clock.describe(connectTimeout) + " (connectionTimeout)"
                            : "the handshake took more than " + Clock.describe(handshakeTimeout)
                                    + " (tlsNegotiationTimeout)");
        }
        deadline = more ? now : Math.min(due, end);
        return false;
    }

    /** Whether any packet has come from the server. */
    boolean wasAnswered() {
        return answered;
    }

    QuicSession.Handshake handshake() {
        return Objects.requireNonNull(handshake);
    }

    @Override
    public long deadline() {
        return deadline;
    }

    @Override
    public void abandon() {
        if (!session.isClosed()) {
            loop.unwatch(session.fd());
            session.close(Http3Connection.NO_ERROR);
        }
    }
}
