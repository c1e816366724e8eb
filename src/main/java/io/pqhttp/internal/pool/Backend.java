package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.IntrusiveList;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** One address of an origin, with its share of the pool. The pool's lock guards it. */
final class Backend extends IntrusiveList.Node<Backend> {
    /** Null for the connections that are not spread, or have no address yet. */
    final @Nullable InetAddress address;

    final Throttle throttle;
    final Breaker breaker;
    /** Its open connections that have a free slot, the most recently used first. */
    final IntrusiveList<PoolEntry> available = new IntrusiveList<>();

    /** With those that are being opened. */
    int connections;
    /** How many of its slots are leased. */
    int busy;
    /** Counts up over the origin's addresses, as each is given a new connection. */
    long lastTurn;

    Backend(@Nullable InetAddress address, Clock clock) {
        this.address = address;
        throttle = new Throttle(clock);
        breaker = new Breaker(clock);
    }

    boolean takesRequest() {
        return busy < limit();
    }

    boolean takesConnection() {
        return connections < limit();
    }

    private int limit() {
        return Math.min(throttle.limit(), breaker.limit());
    }

    /** For when there is no better address. */
    void liftLimits() {
        throttle.lift();
        breaker.close();
    }
}
