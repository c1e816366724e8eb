package io.pqhttp.internal.loop;

import io.pqhttp.internal.base.Clock;
import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A loop's armed timers in order. Guarded by its own lock. */
final class Timers {
    private final TreeSet<Timer> armed = new TreeSet<>(new ByDueTime());
    private volatile long next = Clock.NEVER;

    long next() {
        return next;
    }

    /** Returns whether the timer is now the first. */
    synchronized boolean advance(Timer timer, long deadline) {
        if (deadline >= timer.due) {
            return false;
        }
        armed.remove(timer);
        timer.due = deadline;
        armed.add(timer);
        if (deadline >= next) {
            return false;
        }
        next = deadline;
        return true;
    }

    synchronized void cancel(Timer timer) {
        armed.remove(timer);
        timer.due = Clock.NEVER;
        next = armed.isEmpty() ? Clock.NEVER : armed.first().due;
    }

    synchronized @Nullable Timer takeDue(long now) {
        if (next > now) {
            return null;
        }
        Timer first = armed.first();
        cancel(first);
        return first;
    }

    private static final class ByDueTime implements Comparator<Timer> {
        @Override
        public int compare(Timer a, Timer b) {
            return a.due != b.due ? Long.compare(a.due, b.due) : Long.compare(a.serial, b.serial);
        }
    }
}
