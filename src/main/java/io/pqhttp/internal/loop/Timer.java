package io.pqhttp.internal.loop;

import io.pqhttp.internal.base.Clock;

/**
 * Runs a task on a loop no later than the earliest time asked for since it last ran. The task works out what is due and
 * asks again, so a deadline that moves away, as one does at every request, costs a single read. Safe for any thread.
 */
public final class Timer {
    final Runnable task;
    final long serial;
    /** Written under the lock of the loop's timers. */
    volatile long due = Clock.NEVER;

    private final EventLoop loop;

    Timer(EventLoop loop, long serial, Runnable task) {
        this.loop = loop;
        this.serial = serial;
        this.task = task;
    }

    public void fireBy(long deadline) {
        if (deadline < due) {
            loop.advance(this, deadline);
        }
    }

    public void cancel() {
        loop.cancel(this);
    }
}
