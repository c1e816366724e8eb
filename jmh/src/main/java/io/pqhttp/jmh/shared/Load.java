package io.pqhttp.jmh.shared;

import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps a number of requests in flight from one thread, and adds up what they cost. */
public final class Load {
    private final Caller caller;
    private final Request request;
    private final int inFlight;
    private final long[] latencies = new long[1 << 21];
    private final AtomicInteger done = new AtomicInteger();
    private long cpuNanos;

    public Load(Caller caller, Request request, int inFlight) {
        this.caller = caller;
        this.request = request;
        this.inFlight = inFlight;
    }

    public void reset() {
        done.set(0);
        cpuNanos = 0;
    }

    public void run(long millis) throws InterruptedException {
        Semaphore slots = new Semaphore(inFlight);
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        long cpuBefore = Usage.cpuNanos();
        long end = System.nanoTime() + millis * 1_000_000;
        do {
            slots.acquire();
            long start = System.nanoTime();
            caller.send(request).whenComplete((reply, error) -> {
                latencies[done.getAndIncrement() % latencies.length] = System.nanoTime() - start;
                if (error != null) {
                    failure.set(error);
                }
                slots.release();
            });
        } while (System.nanoTime() < end);
        slots.acquire(inFlight);
        cpuNanos += Usage.cpuNanos() - cpuBefore;
        if (failure.get() != null) {
            throw new IllegalStateException("A request failed", failure.get());
        }
    }

    public int samples() {
        return done.get();
    }

    public double cpuMicros() {
        return cpuNanos / 1000.0 / done.get();
    }

    public double latencyMicros(double quantile) {
        long[] sorted = Arrays.copyOf(latencies, Math.min(done.get(), latencies.length));
        Arrays.sort(sorted);
        return sorted[(int) (quantile * (sorted.length - 1))] / 1000.0;
    }
}
