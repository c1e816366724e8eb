package io.pqhttp.internal.http2;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.settings.WindowBudget;
import java.util.function.Consumer;

/**
 * Sizes the receive windows of one connection's streams. A stream can move one window in each round trip, so a window
 * grows to a few times what its reader takes in that time, and shrinks again when the reader slows down. Credit cannot
 * be taken back, so a reader that stops keeps what it had. It belongs to the connection's owner.
 */
final class ReceiveWindows {
    /** Credit is given when the reader has taken half the window, or this much. */
    private static final int LARGEST_STEP = 1024 * 1024;
    /** A window grows by at most this multiple of what its reader has taken. */
    private static final int GROWTH = 4;
    /**
     * A window is this multiple of what its reader takes in a round trip. A full one moves half its size, so it
     * doubles.
     */
    private static final int HEADROOM = 4;

    private final int initialSize;
    private final WindowBudget client;
    /** The least time in which the server has answered anything, which no round trip exceeds. */
    private long roundTrip = Clock.NEVER;
    /** What this connection has taken from the client's budget. */
    private long grown;

    ReceiveWindows(int initialSize, WindowBudget client) {
        this.initialSize = initialSize;
        this.client = client;
    }

    void onAnswerAfter(long nanos) {
        roundTrip = Math.min(roundTrip, nanos);
    }

    /** Gives back what the connection's streams still have. */
    void close() {
        grown += client.take(-grown);
    }

    /** One stream's window. Positions count the bytes of its response's body. */
    final class Window {
        private long size = initialSize;
        /** The position up to which the server may send. */
        private long limit = initialSize;

        private long stepStart;
        private long stepStartedAt;

        /** The response's head has come, {@code waited} after the request. */
        void open(long waited, long now) {
            onAnswerAfter(waited);
            stepStartedAt = now;
        }

        /** Whether the reader has taken enough for a call of {@link #credit}. */
        boolean isDue(long delivered) {
            return delivered - stepStart >= Math.max(1, Math.min(size / 2, LARGEST_STEP));
        }

        /** How many more bytes the server is now to be allowed, which may be none. */
        int credit(long received, long delivered, long now) {
            double perRoundTrip = (double) (delivered - stepStart) * roundTrip / Math.max(1, now - stepStartedAt);
            long wanted =
                    Math.max(initialSize, Math.min((long) (HEADROOM * perRoundTrip), initialSize + GROWTH * delivered));
            // A reader that waits for the server may only seem slow, and one that is behind may only seem fast.
            boolean behind = received - delivered > LARGEST_STEP / 2;
            resize(behind ? Math.min(size, Math.max(wanted, limit - delivered)) : Math.max(size, wanted));
            stepStart = delivered;
            stepStartedAt = now;
            long credit = Math.max(0, delivered + size - limit);
            limit += credit;
            return (int) credit;
        }

        private void resize(long wanted) {
            if (wanted != size) {
                long change = client.take(Math.min(wanted - size, WindowBudget.PER_CONNECTION - grown));
                grown += change;
                size += change;
            }
        }

        /** The growth that {@code unread} bytes still fill stays out of the client's budget until they are dropped. */
        void close(long unread, Consumer<Runnable> whenDropped) {
            long filled = Math.min(size, unread) - initialSize;
            if (filled > 0) {
                whenDropped.accept(() -> client.take(-filled));
                grown -= filled;
                size -= filled;
            }
            resize(initialSize);
        }
    }
}
