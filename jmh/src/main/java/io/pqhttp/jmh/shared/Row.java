package io.pqhttp.jmh.shared;

import java.io.IOException;
import java.util.Collection;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/** One line of an experiment: a trial that a client process runs against a site, as often as it is asked to. */
public final class Row {
    private final Child client;
    private final Site site;
    private final Trial trial;
    private Sample sample = Sample.NONE;

    public Row(Child client, Site site, Trial trial) {
        this.client = client;
        this.site = site;
        this.trial = trial.with("uri", site.uri());
    }

    public Sample sample() {
        return sample;
    }

    /** Runs it for the JIT's sake, and keeps nothing. */
    public void warmUp(long millis) throws Exception {
        begin(more -> more.with("millis", millis));
        collect();
    }

    public void measure(long millis) throws Exception {
        begin(more -> more.with("millis", millis));
        finish();
    }

    void begin(UnaryOperator<Trial> adjust) throws IOException {
        client.tell(adjust.apply(trial).toString());
    }

    void finish() throws Exception {
        sample = sample.plus(collect());
    }

    private Sample collect() throws Exception {
        String answer = client.answer();
        if (answer.startsWith("failed")) {
            throw new IOException(trial.text("keyExchange") + " " + answer);
        }
        String[] parts = answer.split(";");
        Callable<Tally> counter = site.counter();
        Tally seen = counter == null ? Tally.parse(parts[1]) : counter.call();
        if (seen.resumed() > 0 && !trial.has("resume")) {
            throw new IllegalStateException(
                    "Resumption is off, but the server resumed " + seen.resumed() + " sessions");
        }
        return new Sample(
                DoubleStream.of(Child.numbers(parts[2])).boxed().toList(), Double.parseDouble(parts[0]), seen);
    }

    /** Throws unless each operation had a connection of its own. */
    public Sample oneConnectionEach() {
        if (sample.seen().connections() != sample.millis().size()) {
            throw new IllegalStateException(
                    sample.millis().size() + " operations took " + sample.seen().connections() + " connections");
        }
        return sample;
    }

    /** The rows take turns, so that a machine whose speed drifts slows them all alike. */
    public static void takeTurns(Collection<Row> rows, int rounds, long millis) throws Exception {
        for (int round = 1; round <= rounds; round++) {
            Lab.progress("[%d/%d] %d rows", round, rounds, rows.size());
            for (Row row : rows) {
                row.measure(millis);
            }
        }
    }
}
