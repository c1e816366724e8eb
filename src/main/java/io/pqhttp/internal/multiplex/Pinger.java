package io.pqhttp.internal.multiplex;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.net.Origin;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.function.IntSupplier;

/**
 * Finds a dead connection. It pings after one period of silence, and gives up after a second one. An idle connection is
 * left alone, and is pinged along with its next request. It belongs to the connection's owner.
 */
public final class Pinger {
    /** Queues a ping. */
    public interface Ping {
        void send() throws IOException;
    }

    private final Ping ping;
    private final Origin origin;
    private final long period;
    private final IntSupplier unacknowledged;
    private long quietSince;
    private int backlogAtPing;
    private boolean awaitingReply;

    public Pinger(Ping ping, Origin origin, long period, IntSupplier unacknowledged) {
        this.ping = ping;
        this.origin = origin;
        this.period = period;
        this.unacknowledged = unacknowledged;
    }

    /** Anything from the peer shows that it is alive. */
    public void onSignOfLife(long now) {
        quietSince = now;
        awaitingReply = false;
    }

    /** Throws if the connection is dead, and otherwise returns when to come back. */
    public long check(long now) throws IOException {
        if (now >= Clock.after(quietSince, period)) {
            // A ping waits behind an upload, so on a slow path a backlog that has moved counts as an answer.
            int backlog = unacknowledged.getAsInt();
            if (awaitingReply && (backlogAtPing == 0 || backlog == backlogAtPing)) {
                throw new SocketTimeoutException("The connection to " + origin + " is dead: it did not answer a ping"
                        + " within " + Clock.describe(period) + " (healthCheckPingPeriod)");
            }
            ping.send();
            backlogAtPing = backlog;
            quietSince = now;
            awaitingReply = true;
        }
        return Clock.after(quietSince, period);
    }
}
