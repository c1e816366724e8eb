package io.pqhttp.internal.http3;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.settings.Http2Settings;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Chooses the receive window of each HTTP/3 connection's streams, which s2n-quic cannot change afterwards.
 *
 * <p>A stream moves one window in each round trip. So an origin that is known to be distant gets one wide connection,
 * whose few streams have large windows out of the client's budget. Its other connections have the usual window and any
 * number of streams. Guarded by its own lock.
 */
public final class StreamWindows {
    /** Each may fill its window while its reader pauses, so the budget pays for all of them. */
    private static final int WIDE_STREAMS = 4;
    /** A wide window is sized for this rate, which is 16 MiB in 50 ms. */
    private static final long BYTES_PER_SECOND = 320 << 20;
    /** From this round trip on, a second handshake is worth making before any response has proved large. */
    private static final long FAR = 30 * Clock.MILLISECOND;

    private final Http2Settings limits;
    /** Of the origins that downloads have come from. */
    private final Map<Origin, Long> roundTrips = new LruMap<>(1024);

    private final Set<Origin> withWideConnection = new HashSet<>();

    public StreamWindows(Http2Settings limits) {
        this.limits = limits;
    }

    /** The caller must close it. A connection that more requests wait for than a wide one takes is a usual one. */
    public synchronized Window forConnection(Origin origin, int waiting) {
        Window window = new Window(origin);
        long growth = waiting > WIDE_STREAMS ? 0 : growthFor(origin);
        if (growth > 0) {
            window.taken = limits.growth().take(growth * WIDE_STREAMS);
        }
        if (window.isWide()) {
            withWideConnection.add(origin);
        }
        return window;
    }

    /** For each stream. Zero unless the window would double, with half of the budget left for other origins. */
    private long growthFor(Origin origin) {
        long wanted = BYTES_PER_SECOND * Math.min(roundTrips.getOrDefault(origin, 0L), Clock.SECOND) / Clock.SECOND;
        long growth = Math.min(wanted - limits.streamWindow(), limits.growth().left() / 2 / WIDE_STREAMS);
        return growth < limits.streamWindow() || withWideConnection.contains(origin) ? 0 : growth;
    }

    /** That of one connection's streams. It belongs to the connection's owner. */
    public final class Window {
        private final Origin origin;
        /** From the client's budget. */
        private long taken;

        private Window(Origin origin) {
            this.origin = origin;
        }

        public int size() {
            return (int) (limits.streamWindow() + taken / WIDE_STREAMS);
        }

        boolean isWide() {
            return taken > 0;
        }

        long maxStreams() {
            return isWide() ? Math.min(WIDE_STREAMS, limits.maxStreams()) : limits.maxStreams();
        }

        /** A download has brought {@code received} bytes so far. Returns whether its origin wants a wide connection. */
        boolean onDownload(long roundTrip, long received) {
            if (received <= size() && roundTrip < FAR) {
                return false;
            }
            synchronized (StreamWindows.this) {
                roundTrips.put(origin, roundTrip);
                return growthFor(origin) > 0;
            }
        }

        /** Safe to repeat. */
        public void close() {
            if (isWide()) {
                synchronized (StreamWindows.this) {
                    withWideConnection.remove(origin);
                    taken += limits.growth().take(-taken);
                }
            }
        }
    }
}
