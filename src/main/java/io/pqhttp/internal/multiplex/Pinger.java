package io.pqhttp.internal.multiplex;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.origin.Origin;
import java.io.IOException;
import java.net.SocketTimeoutException;

/**
 * Finds a dead connection. It pings after one period of silence, and gives up after a second one. An idle connection is
 * left alone, and is pinged along with its next request. It belongs to the connection's owner.
 */
public final class Pinger {
    /** The connection. The positions count bytes from its start; where a ping waits behind nothing, both are zero. */
    public interface Peer {
        /** Queues a ping, and returns the position that it will have at most. */
        long ping() throws IOException;

        /** The position up to which the peer's kernel has acknowledged what we sent. */
        long acknowledged();
    }

    private static final long NO_PING = -1;

    private final Peer peer;
    private final Origin origin;
    private final long period;
    private long quietSince;
    private long pingPosition = NO_PING;
    private long acknowledged;

    public Pinger(Peer peer, Origin origin, long period) {
        this.peer = peer;
        this.origin = origin;
        this.period = period;
    }

    /** Anything from the peer shows that it is alive. */
    public void onReceived(long now) {
        quietSince = now;
        pingPosition = NO_PING;
    }

    /** Throws if the connection is dead, and otherwise returns when to come back. */
    public long check(long now) throws IOException {
        if (now >= Clock.after(quietSince, period)) {
            long before = acknowledged;
            acknowledged = peer.acknowledged();
            // On a slow path a ping waits behind an upload. It gets more time while the peer takes what is before it.
            if (pingPosition == NO_PING) {
                pingPosition = peer.ping();
            } else if (before >= pingPosition || acknowledged == before) {
                throw new SocketTimeoutException("The connection to " + origin + " is dead: it did not answer a ping"
                        + " within " + Clock.describe(period) + " (healthCheckPingPeriod)");
            }
            quietSince = now;
        }
        return Clock.after(quietSince, period);
    }
}
