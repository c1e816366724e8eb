package io.pqhttp.internal.exchange;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.exchange.Exchange.ReaderState;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.settings.Timeouts;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The read and write timeouts and the least throughput of one exchange. It belongs to the connection's owner. */
public final class Watchdog {
    /** What the exchange is waiting for. */
    private enum Wait {
        PEER_TO_READ,
        PEER_TO_WRITE,
        REQUEST_BODY,
        SUBSCRIBER,
        /** The user's reader, or anything else that has no timeout of ours. */
        NOTHING
    }

    private final Timeouts timeouts;
    private final Origin origin;
    private final IntSupplier unacknowledged;
    private final TransferMeter meter = new TransferMeter();
    private Wait wait = Wait.NOTHING;
    private long lastProgress;
    private long lastCheck;
    private long moved;
    private int backlog;
    private long windowNanos;
    private long windowBytes;

    /** {@code unacknowledged} tells how many sent bytes are still in the kernel. */
    public Watchdog(Timeouts timeouts, Origin origin, IntSupplier unacknowledged) {
        this.timeouts = timeouts;
        this.origin = origin;
        this.unacknowledged = unacknowledged;
    }

    /**
     * Throws if the exchange has waited too long, and otherwise returns when to come back.
     *
     * @param blocked whether bytes of the upload are waiting for the peer to take them
     */
    public long check(Exchange exchange, Upload upload, boolean blocked, long now) throws IOException {
        upload.checkWithheld(now);
        measure(exchange, upload, now);
        boolean onPeer = (blocked && !upload.isGivenUp()) || upload.awaitsAcknowledgement();
        long deadline = check(waitOf(exchange, upload, onPeer), now);
        return Math.min(deadline, upload.deadline(onPeer, now));
    }

    /** For an exchange that has succeeded: how fast its body moved, or null if it had no large one. */
    public @Nullable Transfer transfer(Exchange exchange, Upload upload, long now) {
        measure(exchange, upload, now);
        return meter.result(exchange.head(), exchange.body().bytesTaken(), upload.bytesReceived(), now);
    }

    private void measure(Exchange exchange, Upload upload, long now) {
        meter.add(
                nanosOnPeer(now), wait == Wait.PEER_TO_READ, exchange.body().bytesTaken(), upload.bytesReceived(), now);
    }

    private long nanosOnPeer(long now) {
        return isWaitingOnPeer() ? now - lastCheck : 0;
    }

    private static Wait waitOf(Exchange exchange, Upload upload, boolean blocked) {
        ReaderState reader = exchange.readerState();
        if (reader != ReaderState.WAITING && !upload.hasResponseEnded()) {
            // A peer that cannot write to us may well stop reading too.
            return reader == ReaderState.ABSENT ? Wait.SUBSCRIBER : Wait.NOTHING;
        }
        if (blocked) {
            return Wait.PEER_TO_READ;
        }
        if (upload.is(Upload.State.AWAITING_CONTINUE)) {
            return Wait.NOTHING;
        }
        boolean mayBeSilent = exchange.isFullDuplex() && !upload.hasResponseEnded();
        return upload.isOpen() && !mayBeSilent ? Wait.REQUEST_BODY : Wait.PEER_TO_WRITE;
    }

    public void moved(int bytes) {
        moved += bytes;
    }

    /** Notes the kernel's backlog. A slow peer can take longer than a timeout over it, with no event to show that. */
    public void sampleBacklog() {
        int before = backlog;
        backlog = unacknowledged.getAsInt();
        // Bytes that were written meanwhile have been counted already.
        moved = moved > 0 ? moved : Math.max(0, before - backlog);
    }

    /** The time from now to the next {@link #check} is the user's. */
    public void pause() {
        wait = Wait.NOTHING;
    }

    private long check(Wait current, long now) throws IOException {
        windowNanos += nanosOnPeer(now);
        if (moved > 0 || current != wait) {
            lastProgress = now;
        }
        windowBytes += moved;
        moved = 0;
        lastCheck = now;
        wait = current;

        long timeout = timeout();
        if (now >= Clock.after(lastProgress, timeout) && !backlogShrank(now)) {
            throw timedOut(Clock.describe(timeout));
        }
        return Math.min(Clock.after(lastProgress, timeout), checkThroughput(now));
    }

    private boolean backlogShrank(long now) {
        if (backlog > 0) {
            sampleBacklog();
        }
        if (moved == 0) {
            return false;
        }
        windowBytes += moved;
        moved = 0;
        lastProgress = now;
        return true;
    }

    private long checkThroughput(long now) throws IOException {
        long window = timeouts.throughputWindow();
        if (window == Clock.NEVER || !isWaitingOnPeer()) {
            return Clock.NEVER;
        }
        if (windowNanos >= window) {
            backlogShrank(now);
            if (windowBytes < (double) timeouts.minBytesPerSecond() * windowNanos / Clock.SECOND) {
                throw new SocketTimeoutException("The transfer with " + origin + " stayed under "
                        + timeouts.minBytesPerSecond() + " bytes a second for " + Clock.describe(window)
                        + " (connectionHealthConfiguration)");
            }
            windowNanos = 0;
            windowBytes = 0;
        }
        return now + window - windowNanos;
    }

    public boolean isWaitingOnPeer() {
        return wait == Wait.PEER_TO_READ || wait == Wait.PEER_TO_WRITE;
    }

    private long timeout() {
        if (wait == Wait.NOTHING) {
            return Clock.NEVER;
        }
        return wait == Wait.PEER_TO_READ || wait == Wait.REQUEST_BODY ? timeouts.write() : timeouts.read();
    }

    private IOException timedOut(String time) {
        return switch (wait) {
            case PEER_TO_READ ->
                new SocketTimeoutException(
                        "Write timed out: " + origin + " took no data for " + time + " (writeTimeout)");
            case REQUEST_BODY ->
                new SocketTimeoutException("Write timed out: the request body for " + origin + " gave no data for "
                        + time + " (writeTimeout)");
            case SUBSCRIBER -> unsubscribed(origin, timeouts);
            default ->
                new SocketTimeoutException(
                        "Read timed out: " + origin + " sent nothing for " + time + " (readTimeout)");
        };
    }

    public static IOException unsubscribed(Origin origin, Timeouts timeouts) {
        return new IOException("Nothing subscribed to the response body from " + origin + " within "
                + Clock.describe(timeouts.read()) + " (readTimeout)");
    }
}
