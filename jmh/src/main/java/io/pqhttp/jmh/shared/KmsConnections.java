package io.pqhttp.jmh.shared;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;

/** A new connection, and then so many KMS calls on it, one after another. */
@BenchmarkMode(Mode.SampleTime)
public class KmsConnections {
    @Benchmark
    public void connectAndCall(KmsState kms) {
        for (long left = Trial.current().number("calls", 1); left > 0; left--) {
            kms.call(left == 1).join();
        }
    }
}
