package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.QuicSession;
import io.pqhttp.internal.net.IpLiteral;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.settings.Http3Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.Timeouts;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** From a host's addresses to a finished QUIC handshake. As in {@link Dial}, an address that is slow gets company. */
final class QuicDial implements Step {
    /** With TCP to fall back on: how long to wait for a first packet, which allows for one that is lost. */
    private static final long PREFERRED_SILENCE = 500 * Clock.MILLISECOND;
    /** Likewise for the whole handshake, since some paths pass only small datagrams. */
    private static final long PREFERRED_HANDSHAKE = 2 * Clock.SECOND;

    record Attempt(InetAddress address, QuicSession session, long startedAt) {}

    private final QuicOpening opening;
    private final Origin origin;
    private final Settings settings;
    private final Http3Settings http3;
    private final Iterator<InetAddress> untried;
    private final long silence;
    private final long patience;
    private final long lastStart;
    private final List<Attempt> attempts = new ArrayList<>(2);
    private final List<String> failures = new ArrayList<>();
    private boolean answered;
    private long nextStart;
    private long deadline;
    private @Nullable Attempt winner;
    private QuicSession.@Nullable Handshake handshake;

    QuicDial(QuicOpening opening, Origin origin, Settings settings, Iterator<InetAddress> addresses) {
        this.opening = opening;
        this.origin = origin;
        this.settings = settings;
        http3 = Objects.requireNonNull(settings.http3());
        untried = addresses;
        Timeouts timeouts = settings.timeouts();
        silence = http3.required() ? timeouts.connect() : Math.min(timeouts.connect(), PREFERRED_SILENCE);
        patience =
                http3.required() ? timeouts.tlsNegotiation() : Math.min(timeouts.tlsNegotiation(), PREFERRED_HANDSHAKE);
        // Where UDP is blocked it is blocked for every address, of which there may be many.
        lastStart = http3.required() ? Clock.NEVER : Clock.SYSTEM.now() + Dial.HEAD_START * 3 / 2;
    }

    @Override
    public boolean advance(long now) throws IOException {
        while (true) {
            deadline = Clock.NEVER;
            for (Attempt attempt : new ArrayList<>(attempts)) {
                if (step(attempt, now)) {
                    return true;
                }
            }
            boolean hasNext = untried.hasNext() && nextStart <= lastStart;
            if (!hasNext && attempts.isEmpty()) {
                throw failure();
            }
            if (!hasNext || (!attempts.isEmpty() && now < nextStart)) {
                deadline = Math.min(deadline, hasNext ? nextStart : Clock.NEVER);
                return false;
            }
            start(untried.next(), now);
        }
    }

    private IOException failure() {
        String reasons = String.join("; ", failures);
        return answered
                ? Route.handshakeFailure(origin, "over QUIC, " + reasons, new IOException(reasons))
                : new ConnectException("Could not connect to " + origin + " over QUIC: " + reasons
                        + ". The server may have no HTTP/3, or UDP may be blocked on the path");
    }

    private void start(InetAddress address, long now) {
        QuicSession session = null;
        try {
            session = new QuicSession(new QuicSession.Target(
                    new InetSocketAddress(address, origin.port()),
                    settings.localAddress(),
                    IpLiteral.parse(origin.host()) == null ? origin.certificateName() : "",
                    settings.tls().offer(),
                    http3.streams().streamWindow(),
                    settings.socketOptions().udp()));
            opening.watch(session);
            attempts.add(new Attempt(address, session, now));
            nextStart = now + Dial.HEAD_START;
        } catch (NativeException e) {
            if (session != null) {
                opening.discard(session);
            }
            failures.add(address.getHostAddress() + ": " + e.getMessage());
        }
    }

    /** Returns whether it has won. */
    private boolean step(Attempt attempt, long now) {
        QuicSession session = attempt.session();
        String failure;
        try {
            boolean more = session.receive();
            boolean heard = session.packetsReceived() > 0;
            answered |= heard;
            // The first call starts the handshake. The last flight is held, to leave with the first request.
            handshake = session.handshake();
            if (handshake != null) {
                winner = attempt;
                attempts.remove(attempt);
                abandon();
                return true;
            }
            long due = Clock.after(now, session.transmit());
            long end = Clock.after(attempt.startedAt(), heard ? patience : Math.min(silence, patience));
            deadline = Math.min(deadline, more ? now : Math.min(due, end));
            if (now < end) {
                return false;
            }
            failure = heard || patience < silence
                    ? "the handshake took more than " + Clock.describe(patience) + " (tlsNegotiationTimeout)"
                    : "no answer within " + Clock.describe(silence) + " (connectionTimeout)";
        } catch (NativeException e) {
            failure = e.getMessage();
        }
        failures.add(attempt.address().getHostAddress() + ": " + failure);
        attempts.remove(attempt);
        opening.discard(session);
        nextStart = now;
        return false;
    }

    Attempt winner() {
        return Objects.requireNonNull(winner);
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
        attempts.forEach(attempt -> opening.discard(attempt.session()));
        attempts.clear();
    }
}
