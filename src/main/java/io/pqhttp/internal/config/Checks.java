package io.pqhttp.internal.config;

import io.pqhttp.internal.base.Clock;
import java.time.Duration;

/** Refuses a setting, by name. */
final class Checks {
    private Checks() {}

    static long inRange(String name, long value, long min, long max) {
        if (value < min || value > max) {
            String range = max >= Integer.MAX_VALUE && value < min ? "at least " + min : "from " + min + " to " + max;
            throw new IllegalArgumentException(name + " must be " + range + ", not " + value);
        }
        return value;
    }

    static int atLeast(String name, int value, int min) {
        return (int) inRange(name, value, min, Integer.MAX_VALUE);
    }

    /** Zero turns it off. */
    static long timeout(String name, Duration value) {
        if (value.isNegative()) {
            throw new IllegalArgumentException(name + " must not be negative, but is " + value);
        }
        return Clock.timeout(value);
    }

    static long positive(String name, Duration value) {
        if (value.isNegative() || value.isZero()) {
            throw new IllegalArgumentException(name + " must be positive, but is " + value);
        }
        return Clock.timeout(value);
    }

    static void notBoth(boolean conflict, String one, String other) {
        if (conflict) {
            throw new IllegalArgumentException(one + " contradicts " + other);
        }
    }
}
