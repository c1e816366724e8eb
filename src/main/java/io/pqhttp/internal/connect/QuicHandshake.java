package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.engine.Handshake;
import io.pqhttp.internal.engine.JvmLimits;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.jni.QuicSession;
import io.pqhttp.internal.http3.Http3Connection;
import io.pqhttp.internal.http3.StreamWindows;
import io.pqhttp.internal.net.AddressRace;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.transport.Route;
import io.pqhttp.internal.trust.SentChain;
import io.pqhttp.internal.trust.Trust;
import io.pqhttp.internal.trust.VerifiedChain;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** From a host name to a QUIC session whose chain is verified. No stream is opened before that. */
final class QuicHandshake implements Step, AddressRace.Dialer<QuicAttempt> {
    private final Opening opening;
    private final Origin origin;
    private final Dial<QuicAttempt> dial;
    private final List<QuicAttempt> attempts = new ArrayList<>(2);
    private final Offer wanted;
    private final CompletableFuture<JvmLimits> limits;
    private final long limitsDeadline;
    private final StreamWindows.Window window;
    /** Null until the JVM's limits are known. */
    private KeyShares.@Nullable Hello hello;

    private @Nullable CompletableFuture<VerifiedChain> verdict;
    private @Nullable TlsInfo info;

    QuicHandshake(Opening opening, Origin origin, int waiting) {
        this.opening = opening;
        this.origin = origin;
        dial = new Dial<>(opening, origin.host(), origin + " over QUIC", opening.factory.quicAddresses, this);
        wanted = opening.settings.tls().offer().atLeast(13);
        limits = opening.signalOn(opening.factory.admission.jvmLimits());
        limitsDeadline = opening.loop().now() + Admission.LIMITS_WAIT;
        window = Objects.requireNonNull(opening.factory.streamWindows).forConnection(origin, waiting);
    }

    @Override
    public InetAddress choose(List<InetAddress> addresses) {
        return opening.choose(addresses);
    }

    @Override
    public QuicAttempt dial(InetAddress address, long now) throws IOException {
        // Where UDP is blocked it is blocked for every address, of which there may be many.
        if (!attempts.isEmpty()
                && now > attempts.get(0).startedAt + AddressRace.HEAD_START * 3 / 2
                && !Objects.requireNonNull(opening.settings.http3()).required()) {
            throw new ConnectException("not tried");
        }
        QuicAttempt attempt = new QuicAttempt(opening, origin, hello().sent(), window.size(), address, now);
        try {
            attempts.add(attempt);
        } catch (Throwable e) {
            attempt.abandon();
            throw e;
        }
        return attempt;
    }

    /** Returns true with no {@link #info} if QUIC has not reached the origin, and the client goes on to TCP. */
    @Override
    public boolean advance(long now) throws IOException {
        if (!Admission.hasLimits(limits, limitsDeadline, now, origin)) {
            return false;
        }
        try {
            if (hello == null) {
                hello = opening.factory.keyShares.helloFor(origin, Admission.allowed(wanted, limits, origin), now);
            }
        } catch (IOException forbidden) {
            opening.factory.onQuicUnreachable(origin, forbidden);
            return true;
        }
        if (verdict == null) {
            try {
                if (!dial.advance(now)) {
                    return false;
                }
            } catch (ConnectException e) {
                opening.factory.onQuicUnreachable(origin, explain(e));
                return true;
            }
            QuicSession.Handshake done = winner().handshake();
            SentChain chain = done.summary().chain(done.chain(), origin);
            Trust trust = opening.settings.tls().trust();
            VerifiedChain known = trust.known(chain);
            verdict = known != null
                    ? CompletableFuture.completedFuture(known)
                    : opening.signalOn(
                            opening.factory.workers.submit(Handshake.TRUST_MANAGER, origin, () -> trust.verify(chain)));
        }
        if (verdict.isDone()) {
            VerifiedChain peer = Handshake.resultOf(verdict, origin, Handshake.REFUSED_CERTIFICATE);
            QuicSession.Handshake done = winner().handshake();

            info = new CompletedHandshake(
                    origin, done.summary(), peer, done.bytesSent(), done.bytesReceived(), now - winner().startedAt);
            return true;
        }
        try {
            timeout().check(now, Handshake.TRUST_MANAGER);
        } catch (SocketTimeoutException e) {
            throw Failures.handshake(origin, e.getMessage(), e);
        }
        return false;
    }

    private HandshakeTimeout timeout() {
        return new HandshakeTimeout(
                winner().startedAt, opening.settings.timeouts().tlsNegotiation());
    }

    private IOException explain(ConnectException e) {
        if (attempts.stream().anyMatch(QuicAttempt::wasAnswered)) {
            String reasons = dial.race().failures();
            return Failures.handshake(
                    origin,
                    "over QUIC, " + reasons + Admission.explain(wanted),
                    new IOException(reasons, e.getCause()));
        }
        return (IOException) new ConnectException(
                        e.getMessage() + ". The server may have no HTTP/3, or UDP may be blocked on the path")
                .initCause(e.getCause());
    }

    QuicAttempt winner() {
        return dial.race().winner().step();
    }

    /** The address whose handshake has finished, if one has. */
    @Nullable
    InetAddress reached() {
        return verdict == null ? null : winner().address;
    }

    KeyShares.Hello hello() {
        return Objects.requireNonNull(hello);
    }

    /** The connection takes over the session and the window. */
    Http3Connection connection(Route route, PoolEntry entry) {
        QuicAttempt won = winner();
        return new Http3Connection(
                won.session,
                won.handshake().maxStreams(),
                window,
                won.roundTrip(),
                opening.loop(),
                route,
                entry,
                opening.settings);
    }

    @Nullable
    TlsInfo info() {
        return info;
    }

    @Override
    public long deadline() {
        if (hello == null) {
            return limitsDeadline;
        }
        return verdict == null ? dial.deadline() : timeout().deadline();
    }

    @Override
    public void abandon() {
        window.close();
        dial.abandon();
        if (verdict != null) {
            verdict.cancel(false);
        }
    }
}
