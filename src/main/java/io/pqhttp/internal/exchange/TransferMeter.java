package io.pqhttp.internal.exchange;

import org.jspecify.annotations.Nullable;

/**
 * Times one exchange's large body. A server may think for as long as it likes: a download is timed from its first byte,
 * and an upload answers only for the time in which the server held it up. It belongs to the connection's owner.
 */
final class TransferMeter {
    /** A smaller body shows the round trip and the buffers, and no rate. */
    private static final int LARGE = 128 * 1024;

    private boolean started;
    private long startedAt;
    private long nanosOnPeer;
    /** What had come when a download's time began, and zero before. */
    private long receivedAtStart;

    /**
     * The exchange has waited that long since the last call: for the server to read if {@code blocked}, or else to
     * write.
     */
    void add(long nanos, boolean blocked, long sent, long received, long now) {
        boolean downloadBegins = receivedAtStart == 0 && received > 0 && sent < LARGE;
        if (started && !downloadBegins) {
            nanosOnPeer += blocked || receivedAtStart > 0 ? nanos : 0;
            return;
        }
        started = true;
        startedAt = now;
        nanosOnPeer = 0;
        receivedAtStart = received;
    }

    /** Null unless exactly one of the two bodies was large. */
    @Nullable
    Transfer result(RequestHead head, long sent, long received, long now) {
        long down = received - receivedAtStart;
        boolean upward = sent >= LARGE;
        return upward == (down >= LARGE)
                ? null
                : new Transfer(upward, head.target().hashCode(), upward ? sent : down, startedAt, now, nanosOnPeer);
    }
}
