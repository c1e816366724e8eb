package io.pqhttp.jmh.pool;

import io.pqhttp.KeyExchange;
import io.pqhttp.jmh.shared.Chain;
import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.ClientExperiment;
import io.pqhttp.jmh.shared.KmsConnections;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Plot;
import io.pqhttp.jmh.shared.Row;
import io.pqhttp.jmh.shared.Sample;
import io.pqhttp.jmh.shared.Series;
import io.pqhttp.jmh.shared.Table;
import io.pqhttp.jmh.shared.Trial;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "pool", description = "200 KMS calls a second, for several values of maxConcurrency. Default --rtt: 5.")
public final class PoolExperiment extends ClientExperiment {
    private static final int RUNS = 2;
    private static final List<Integer> SIZES = List.of(1, 2, 5, 10, 50);

    @Override
    protected double usualRtt() {
        return IN_A_REGION;
    }

    @Override
    public void run() throws Exception {
        List<KeyExchange> taken =
                available(List.of(KeyExchange.X25519, KeyExchange.X25519_MLKEM768, KeyExchange.TLS12_SIKE_P434_R3));
        Lab.progress("Warming up");
        Child client = warmed(client(), KmsConnections.class, 30_000);
        List<Row> rows = new ArrayList<>();
        for (KeyExchange only : taken) {
            for (int size : SIZES) {
                Trial trial = trial(FixedRate.class, only)
                        .with("maxConcurrency", size)
                        .with("calls", scale(5 * FixedRate.PER_SECOND, 10));
                rows.add(new Row(client, site(only, Chain.RSA_2048, false), trial));
            }
        }
        // There and back, since a queue magnifies whatever the JIT still gains from one row to the next.
        List<Row> order = new ArrayList<>(rows);
        for (int run = 1; run <= RUNS; run++) {
            Lab.progress("[%d/%d] %d rows", run, RUNS, rows.size());
            for (Row row : order) {
                row.measure(1);
            }
            Collections.reverse(order);
        }

        Table table =
                new Table("Key exchange", "maxConcurrency", "Calls", "Handshakes in a run", "Median ms", "95th ms");
        Series series = new Series();
        Iterator<Row> next = rows.iterator();
        for (KeyExchange only : taken) {
            for (int size : SIZES) {
                Sample sample = next.next().sample();
                table.add(
                        "`" + only + "`",
                        "" + size,
                        Table.count(sample.millis().size()),
                        Table.count(sample.seen().connections() / RUNS),
                        Table.number(sample.median()),
                        Table.number(sample.percentile(95)));
                series.add(only.name(), sample.median());
                series.add(only + Plot.DASHED + "95th", sample.percentile(95));
            }
        }
        publish(table, "pool");
        Plot.lines(
                lab().result("pool.svg"),
                "200 calls a second, timed from when each was due",
                "maxConcurrency",
                "median ms",
                SIZES,
                series.all());
    }
}
