package io.pqhttp.internal.pool;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.settings.PoolLimits;

/** When a connection has been idle, or alive, for too long. It belongs to the connection's owner. */
public final class Lifespan {
    private final Slots slots;
    private final long maxIdle;
    private final long end;
    private long idleEnd;

    public Lifespan(Slots slots, PoolLimits limits, long now) {
        this.slots = slots;
        maxIdle = limits.maxIdle();
        end = Clock.after(now, limits.timeToLive());
        becameIdle(now);
    }

    public void becameIdle(long now) {
        idleEnd = Clock.after(now, maxIdle);
    }

    public boolean isOver(long now) {
        return now >= end;
    }

    /** Whether a connection that has no exchange is to close now. */
    public boolean endsWhileIdle(long now) {
        if (isOver(now) || (now >= idleEnd && slots.retireIfSpare())) {
            return true;
        }
        if (now >= idleEnd) {
            becameIdle(now);
        }
        return false;
    }

    public long idleDeadline() {
        return Math.min(end, idleEnd);
    }
}
