package io.pqhttp.jmh.shared;

/** What a server has seen, as sums over its connections. NaN is not known. Bytes and CPU are the handshakes'. */
public record Tally(double connections, double resumed, double bytesIn, double bytesOut, double cpuNanos) {
    static final Tally NONE = new Tally(0, 0, 0, 0, 0);

    public static Tally parse(String line) {
        double[] numbers = Child.numbers(line);
        return new Tally(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]);
    }

    public Tally plus(Tally other) {
        return new Tally(
                connections + other.connections,
                resumed + other.resumed,
                bytesIn + other.bytesIn,
                bytesOut + other.bytesOut,
                cpuNanos + other.cpuNanos);
    }

    public double bytesEach() {
        return (bytesIn + bytesOut) / connections;
    }

    public double cpuMillisEach() {
        return cpuNanos / connections / 1e6;
    }

    @Override
    public String toString() {
        return connections + " " + resumed + " " + bytesIn + " " + bytesOut + " " + cpuNanos;
    }
}
