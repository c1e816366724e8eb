package io.pqhttp.jmh.pool;

import io.pqhttp.jmh.shared.KmsState;
import io.pqhttp.jmh.shared.Trial;
import io.pqhttp.jmh.shared.TrialProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;

/** KMS calls on a schedule that waits for none of them. Each is timed from when it was due. */
@BenchmarkMode(Mode.SingleShotTime)
public class FixedRate {
    static final int PER_SECOND = 200;

    @Benchmark
    public void keepTheSchedule(KmsState kms) {
        List<CompletableFuture<?>> calls = new ArrayList<>();
        long start = System.nanoTime();
        for (long i = 0; i < Trial.current().number("calls", 1); i++) {
            long due = start + i * TimeUnit.SECONDS.toNanos(1) / PER_SECOND;
            for (long wait; (wait = due - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(wait);
            }
            calls.add(kms.call(false).thenRun(() -> TrialProcess.OWN_MILLIS.add((System.nanoTime() - due) / 1e6)));
        }
        calls.forEach(CompletableFuture::join);
    }
}
