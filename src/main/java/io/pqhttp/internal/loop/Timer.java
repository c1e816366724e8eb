package io.pqhttp.internal.loop;

import io.pqhttp.internal.base.Clock;

/**
 * Signals its target, on a loop, no later than the earliest time asked for since it last did. The target works out what
 * is due and asks again, so a deadline that moves away, as one does at every request, costs a single read. Safe for any
 * thread.
 */
public final class Timer implements Comparable<Timer> {
    final Signalable target;
    /** Written under the loop's lock. */
    volatile long due = Clock.NEVER;

    private final EventLoop loop;
    private final long serial;

    Timer(EventLoop loop, long serial, Signalable target) {
        this.loop = loop;
        this.serial = serial;
        this.target = target;
    }

    public void fireBy(long deadline) {
        if (deadline < due) {
            loop.setTimer(this, deadline);
        }
    }

    public void cancel() {
        loop.cancelTimer(this);
    }

    @Override
    public int compareTo(Timer other) {
        return due != other.due ? Long.compare(due, other.due) : Long.compare(serial, other.serial);
    }
}
