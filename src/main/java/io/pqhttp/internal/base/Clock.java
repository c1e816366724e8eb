package io.pqhttp.internal.base;

import java.time.Duration;

/** Monotonic time in nanoseconds. It starts near zero, so that deadlines compare as plain numbers. */
public interface Clock {
    /** Both a deadline that never comes and a timeout that is off. */
    long NEVER = Long.MAX_VALUE;

    long MILLISECOND = 1_000_000;
    long SECOND = 1_000 * MILLISECOND;

    Clock SYSTEM = new Clock() {
        private final long start = System.nanoTime();

        @Override
        public long now() {
            return System.nanoTime() - start;
        }
    };

    long now();

    static long after(long time, long timeout) {
        return timeout == NEVER ? NEVER : time + timeout;
    }

    /** Zero means no timeout, as everywhere in the SDK. So does a century or more. */
    static long timeout(Duration duration) {
        return duration.isZero() || duration.toDays() >= 36_500 ? NEVER : duration.toNanos();
    }

    /** Rounded up, as poll and epoll take it: -1 for {@link #NEVER}. */
    static int millisUntil(long deadline, long now) {
        if (deadline == NEVER) {
            return -1;
        }
        return (int) Math.min(Integer.MAX_VALUE, Math.max(0, deadline - now + MILLISECOND - 1) / MILLISECOND);
    }

    static String describe(long nanos) {
        return nanos / MILLISECOND + " ms";
    }
}
