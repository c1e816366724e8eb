package io.pqhttp.internal.loop;

import java.time.Duration;

/** Monotonic nanoseconds that start near zero, so that deadlines compare as plain numbers. */
public final class Clock {
    /** Both a deadline that never comes and a timeout that is off. */
    public static final long NEVER = Long.MAX_VALUE;

    public static final long MILLISECOND = 1_000_000;
    public static final long SECOND = 1_000 * MILLISECOND;

    private static final long START = System.nanoTime();
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Clock() {}

    public static long now() {
        return System.nanoTime() - START;
    }

    public static long after(long time, long timeout) {
        return timeout == NEVER ? NEVER : time + timeout;
    }

    /** Zero means no timeout, as everywhere in the SDK. */
    public static long timeout(Duration duration) {
        return duration.isZero() || duration.compareTo(LONGEST) > 0 ? NEVER : duration.toNanos();
    }

    /** Rounded up, as poll and epoll take it: -1 for {@link #NEVER}. */
    public static int millisUntil(long deadline, long now) {
        if (deadline == NEVER) {
            return -1;
        }
        return (int) Math.min(Integer.MAX_VALUE, Math.max(0, deadline - now + MILLISECOND - 1) / MILLISECOND);
    }

    public static String describe(long nanos) {
        return nanos / MILLISECOND + " ms";
    }
}
