package io.pqhttp.jmh.shared;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.ThreadParams;

/** Each of ten threads makes one KMS call in each iteration, and the iterations keep to the wall clock. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@Threads(Bursts.THREADS)
public class Bursts {
    public static final int THREADS = 10;

    /** How long before a burst its connections are opened, in a trial that does so. */
    static final long LEAD_MILLIS = 200;

    private int burst;

    @Setup(Level.Iteration)
    public void awaitBurst(KmsState kms, ThreadParams thread) throws InterruptedException {
        Trial trial = Trial.current();
        long due = trial.number("start", 0) + burst * trial.number("period", 0);
        boolean warms = trial.has("warmUpEach") || (trial.has("minConnections") && burst == 0);
        if (warms && thread.getThreadIndex() == 0) {
            sleepUntil(due - LEAD_MILLIS);
            kms.warmUp(THREADS);
        }
        burst++;
        sleepUntil(due);
    }

    private static void sleepUntil(long epochMillis) throws InterruptedException {
        Thread.sleep(Math.max(0, epochMillis - System.currentTimeMillis()));
    }

    @Benchmark
    public void call(KmsState kms) {
        kms.call(false).join();
    }
}
