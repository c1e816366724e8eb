package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.http3.Http3Connection;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.QuicSession;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.pool.Slots;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.tls.Negotiated;
import io.pqhttp.internal.tls.Peer;
import io.pqhttp.internal.tls.Trust;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/3 connection on its way to the pool: the lookup, the handshake, and then the verdicts that a TCP connection
 * gets. No stream is opened before those. Its loop is its owner.
 */
final class QuicOpening extends Actor {
    /** H3_NO_ERROR. */
    private static final int CLOSE_CODE = 0x100;

    private final QuicConnector connector;
    private final TcpConnector shared;
    private final Settings settings;
    private final Origin origin;
    private final Slots slots;
    private final Lookup lookup;
    private final Timer timer;

    private volatile @Nullable IOException aborted;

    private @Nullable QuicDial dial;
    private @Nullable CompletableFuture<Peer> verdict;
    private boolean ended;

    QuicOpening(
            QuicConnector connector,
            TcpConnector shared,
            Settings settings,
            Origin origin,
            Slots slots,
            EventLoop loop) {
        super(loop);
        this.connector = connector;
        this.shared = shared;
        this.settings = settings;
        this.origin = origin;
        this.slots = slots;
        timer = loop.newTimer(this::signal);
        lookup = new Lookup(this, origin.host(), settings, shared.addresses());
    }

    void begin() {
        slots.attach(cause -> {
            aborted = cause;
            signal();
        });
        loop.execute(this);
    }

    @Override
    protected boolean step(int signals) {
        try {
            if (!ended) {
                proceed(Clock.SYSTEM.now());
            }
        } catch (Throwable e) {
            end();
            if (dial != null) {
                dial.abandon();
                if (verdict != null) {
                    discard(dial.winner().session());
                }
            }
            slots.failed(e);
        }
        return true;
    }

    private void proceed(long now) throws IOException {
        IOException stop = aborted;
        if (stop != null) {
            throw stop;
        }
        if (dial == null) {
            Iterator<InetAddress> addresses = lookup.poll(now);
            if (addresses == null) {
                timer.fireBy(lookup.deadline());
                return;
            }
            dial = new QuicDial(this, origin, settings, addresses);
        }
        if (verdict == null && shakeHands(dial, now)) {
            verdict = new CompletableFuture<>();
            judge(dial.handshake(), verdict);
        }
        if (verdict != null) {
            awaitVerdict(dial, verdict, now);
        }
    }

    private boolean shakeHands(QuicDial current, long now) {
        try {
            if (current.advance(now)) {
                return true;
            }
            timer.fireBy(current.deadline());
        } catch (IOException e) {
            end();
            connector.unreachable(origin, slots, e);
        }
        return false;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void judge(QuicSession.Handshake handshake, CompletableFuture<Peer> result) {
        Trust trust = settings.tls().trust();
        Runnable task = () -> {
            try {
                result.complete(trust.verify(handshake.chain(), origin, handshake.agreement()));
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        };
        signalOn(result);
        shared.workers().execute(task);
    }

    private void awaitVerdict(QuicDial done, CompletableFuture<Peer> result, long now) throws IOException {
        if (result.isDone()) {
            try {
                handOver(done.winner(), done.handshake(), result.join());
                return;
            } catch (CompletionException e) {
                Throwable cause = e.getCause() == null ? e : e.getCause();
                throw Route.handshakeFailure(origin, cause.getMessage(), cause);
            }
        }
        long timeout = settings.timeouts().tlsNegotiation();
        long deadline = Clock.after(done.winner().startedAt(), timeout);
        if (now >= deadline) {
            String reason = "the trust manager took more than " + Clock.describe(timeout) + " (tlsNegotiationTimeout)";
            throw Route.handshakeFailure(origin, reason, new SocketTimeoutException(reason));
        }
        timer.fireBy(deadline);
    }

    private void handOver(QuicDial.Attempt attempt, QuicSession.Handshake handshake, Peer peer) throws IOException {
        Agreement agreement = handshake.agreement();
        if (!agreement.alpn().equals("h3")) {
            throw new ProtocolException(origin + " does not support HTTP/3: it did not choose h3 by ALPN");
        }
        TlsInfo info = new Negotiated(
                origin,
                agreement,
                agreement.keyExchange(),
                peer,
                handshake.bytesSent(),
                handshake.bytesReceived(),
                Clock.SYSTEM.now() - attempt.startedAt());
        shared.admit(origin, info);
        shared.announce(info);
        Route route = new Route(origin, info, false, null);
        Http3Connection connection =
                new Http3Connection(attempt.session(), handshake.maxStreams(), loop, route, slots, settings);
        end();
        connection.begin();
    }

    private void end() {
        ended = true;
        timer.cancel();
    }

    void watch(QuicSession session) throws NativeException {
        loop.watchInput(session.fd(), this);
    }

    void discard(QuicSession session) {
        loop.route(session.fd(), null);
        session.close(CLOSE_CODE);
    }
}
