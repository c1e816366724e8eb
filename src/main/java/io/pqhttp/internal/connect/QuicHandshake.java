package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.engine.Handshake;
import io.pqhttp.internal.engine.JvmLimits;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.jni.QuicSession;
import io.pqhttp.internal.net.AddressRace;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.origin.Origin;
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
    /** Null until the JVM's limits are known. */
    private @Nullable Offer allowed;

    private @Nullable CompletableFuture<VerifiedChain> verdict;
    private @Nullable TlsInfo info;

    QuicHandshake(Opening opening, Origin origin) {
        this.opening = opening;
        this.origin = origin;
        dial = new Dial<>(opening, origin.host(), origin + " over QUIC", opening.factory.quicAddresses, this);
        wanted = opening.settings.tls().offer().atLeast(13);
        limits = opening.signalOn(opening.factory.admission.jvmLimits());
        limitsDeadline = opening.loop().now() + Admission.LIMITS_WAIT;
    }

    @Override
    public QuicAttempt dial(InetAddress address, long now) throws IOException {
        // Where UDP is blocked it is blocked for every address, of which there may be many.
        if (!attempts.isEmpty()
                && now > attempts.get(0).startedAt + AddressRace.HEAD_START * 3 / 2
                && !Objects.requireNonNull(opening.settings.http3()).required()) {
            throw new ConnectException("not tried");
        }
        QuicAttempt attempt = new QuicAttempt(opening, origin, Objects.requireNonNull(allowed), address, now);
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
            allowed = allowed == null ? Admission.allowed(wanted, limits, origin) : allowed;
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

    @Nullable
    TlsInfo info() {
        return info;
    }

    @Override
    public long deadline() {
        if (allowed == null) {
            return limitsDeadline;
        }
        return verdict == null ? dial.deadline() : timeout().deadline();
    }

    @Override
    public void abandon() {
        dial.abandon();
        if (verdict != null) {
            verdict.cancel(false);
        }
    }
}
