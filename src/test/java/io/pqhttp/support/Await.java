package io.pqhttp.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Waits for what another thread brings about. The bound only turns a hang into a failure. */
public final class Await {
    private static final Duration BOUND = Duration.ofSeconds(20);

    private Await() {}

    public static void asserted(Runnable assertions) {
        long deadline = System.nanoTime() + BOUND.toNanos();
        while (true) {
            try {
                assertions.run();
                return;
            } catch (AssertionError e) {
                if (System.nanoTime() - deadline > 0) {
                    throw e;
                }
                LockSupport.parkNanos(2_000_000);
            }
        }
    }

    public static void until(BooleanSupplier condition) {
        asserted(() ->
                assertThat(condition.getAsBoolean()).as("the awaited condition").isTrue());
    }

    /** The value of a counter once it has left zero and then stopped, or has passed {@code ceiling}. */
    public static long standstill(LongSupplier counter, long ceiling) throws InterruptedException {
        until(() -> counter.getAsLong() > 0);
        long before;
        do {
            before = counter.getAsLong();
            Thread.sleep(150);
        } while (counter.getAsLong() != before && before <= ceiling);
        return before;
    }
}
