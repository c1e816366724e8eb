package io.pqhttp.internal.http2;

import io.pqhttp.internal.exchange.Origin;
import io.pqhttp.internal.jni.Http2Session;
import io.pqhttp.internal.loop.Clock;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.function.IntSupplier;

/**
 * Finds a dead connection. It pings after one period of silence, and gives up after a second one. An idle connection is
 * left alone, and is pinged along with its next request. It belongs to the connection's owner.
 */
final class Pinger {
    private final Http2Session session;
    private final Origin origin;
    private final long period;
    private final IntSupplier unacknowledged;
    private long quietSince;
    private int backlogAtPing;
    private boolean awaitingReply;

    Pinger(Http2Session session, Origin origin, long period, IntSupplier unacknowledged) {
        this.session = session;
        this.origin = origin;
        this.period = period;
        this.unacknowledged = unacknowledged;
    }

    /** Anything from the peer shows that it is alive. */
    void onSignOfLife(long now) {
        quietSince = now;
        awaitingReply = false;
    }

    /** Throws if the connection is dead, and otherwise returns when to come back. */
    long check(long now) throws IOException {
        if (now >= Clock.after(quietSince, period)) {
            // A ping waits behind an upload, so on a slow path a backlog that has moved counts as an answer.
            int backlog = unacknowledged.getAsInt();
            if (awaitingReply && (backlogAtPing == 0 || backlog == backlogAtPing)) {
                throw new SocketTimeoutException("The connection to " + origin + " is dead: it did not answer a ping"
                        + " within " + Clock.describe(period) + " (healthCheckPingPeriod)");
            }
            session.ping();
            backlogAtPing = backlog;
            quietSince = now;
            awaitingReply = true;
        }
        return Clock.after(quietSince, period);
    }
}
