package io.pqhttp.internal.http2;

import io.pqhttp.internal.exchange.Origin;
import io.pqhttp.internal.jni.Http2Session;
import io.pqhttp.internal.loop.Clock;
import java.io.IOException;
import java.net.SocketTimeoutException;

/**
 * Finds a dead connection. It pings after one period of silence, and gives up after a second one. An idle connection is
 * left alone, and is pinged along with its next request. It belongs to the connection's owner.
 */
final class Pinger {
    private final Http2Session session;
    private final Origin origin;
    private final long period;
    private long quietSince;
    private boolean awaitingReply;

    Pinger(Http2Session session, Origin origin, long period) {
        this.session = session;
        this.origin = origin;
        this.period = period;
    }

    /** Anything from the peer shows that it is alive, as does its taking bytes that had backed up. */
    void onSignOfLife(long now) {
        quietSince = now;
        awaitingReply = false;
    }

    /** Throws if the connection is dead, and otherwise returns when to come back. */
    long check(long now) throws IOException {
        if (now >= Clock.after(quietSince, period)) {
            if (awaitingReply) {
                throw new SocketTimeoutException("The connection to " + origin + " is dead: it did not answer a ping"
                        + " within " + Clock.describe(period) + " (healthCheckPingPeriod)");
            }
            session.ping();
            quietSince = now;
            awaitingReply = true;
        }
        return Clock.after(quietSince, period);
    }

    boolean isAwaitingReply() {
        return awaitingReply;
    }
}
