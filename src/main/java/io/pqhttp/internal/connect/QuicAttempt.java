package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.engine.jni.QuicSession;
import io.pqhttp.internal.http3.Http3Connection;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.origin.Origin;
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
    private final HandshakeTimeout timeout;
    /** How long the first packet took to come. */
    private long roundTrip = Clock.NEVER;

    private long deadline;
    private QuicSession.@Nullable Handshake handshake;

    QuicAttempt(Opening opening, Origin origin, Offer offer, int streamWindow, InetAddress address, long now)
            throws TransportException {
        Settings settings = opening.settings;
        Http3Settings http3 = Objects.requireNonNull(settings.http3());
        Timeouts timeouts = settings.timeouts();
        connectTimeout = Math.min(timeouts.connect(), http3.required() ? Clock.NEVER : PREFERRED_SILENCE);
        timeout = new HandshakeTimeout(
                now, Math.min(timeouts.tlsNegotiation(), http3.required() ? Clock.NEVER : PREFERRED_HANDSHAKE));
        loop = opening.loop();
        this.address = address;
        startedAt = now;
        session = new QuicSession(new QuicSession.Target(
                new InetSocketAddress(address, origin.port()),
                settings.localAddress(),
                Objects.requireNonNullElse(origin.serverName(), ""),
                offer,
                streamWindow,
                settings.socketOptions(),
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
        if (!wasAnswered() && session.packetsReceived() > 0) {
            roundTrip = now - startedAt;
        }
        // The first call starts the handshake. The last flight is held, to leave with the first request.
        handshake = session.handshake();
        if (handshake != null) {
            return true;
        }
        long due = Clock.after(now, session.transmit());
        long answerBy = wasAnswered() ? Clock.NEVER : Clock.after(startedAt, connectTimeout);
        if (now >= answerBy && answerBy <= timeout.deadline()) {
            throw new SocketTimeoutException(
                    "no answer within " + Clock.describe(connectTimeout) + " (connectionTimeout)");
        }
        timeout.check(now, "the handshake");
        deadline = more ? now : Math.min(due, Math.min(answerBy, timeout.deadline()));
        return false;
    }

    /** Whether any packet has come from the server. */
    boolean wasAnswered() {
        return roundTrip != Clock.NEVER;
    }

    /** At least the path's, once it was answered. */
    long roundTrip() {
        return roundTrip;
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
