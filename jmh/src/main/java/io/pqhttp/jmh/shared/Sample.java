package io.pqhttp.jmh.shared;

import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.util.ListStatistics;

/**
 * What a client measured.
 *
 * @param millis the latency of each operation
 * @param seen the connections, by the server's count where there is one
 */
public record Sample(List<Double> millis, double clientCpuNanos, Tally seen) {
    static final Sample NONE = new Sample(List.of(), 0, Tally.NONE);

    public Sample plus(Sample other) {
        return new Sample(
                Stream.concat(millis.stream(), other.millis.stream()).toList(),
                clientCpuNanos + other.clientCpuNanos,
                seen.plus(other.seen));
    }

    public double median() {
        return percentile(50);
    }

    public double percentile(double rank) {
        return new ListStatistics(
                        millis.stream().mapToDouble(Double::doubleValue).toArray())
                .getPercentile(rank);
    }

    /** Of operations that ran one after another. */
    double perSecond() {
        return millis.isEmpty()
                ? Double.NaN
                : 1000
                        * millis.size()
                        / millis.stream().mapToDouble(Double::doubleValue).sum();
    }

    public double clientCpuMillisEach() {
        return clientCpuNanos / millis.size() / 1e6;
    }
}
