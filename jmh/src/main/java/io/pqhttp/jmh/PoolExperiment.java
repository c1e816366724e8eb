package io.pqhttp.jmh;

import io.pqhttp.KeyExchange;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "pool", description = "200 KMS calls a second, for several values of maxConcurrency. Default --rtt: 5.")
final class PoolExperiment extends ClientExperiment {
    private static final List<Integer> SIZES = List.of(1, 2, 5, 10, 50);

    @Override
    double usualRtt() {
        return IN_A_REGION;
    }

    @Override
    void run() throws Exception {
        List<KeyExchange> taken =
                available(List.of(KeyExchange.X25519, KeyExchange.X25519_MLKEM768, KeyExchange.TLS12_SIKE_P434_R3));
        Lab.progress("Warming up");
        Child client = warmed(client(), KmsConnections.class, 15_000);
        Table table = new Table("Key exchange", "maxConcurrency", "Calls", "Handshakes", "Median ms", "95th ms");
        Series series = new Series();
        for (KeyExchange only : taken) {
            for (int size : SIZES) {
                Lab.progress("%s, maxConcurrency %d", only, size);
                Trial trial = trial(FixedRate.class, only)
                        .with("maxConcurrency", size)
                        .with("calls", scale(10 * FixedRate.PER_SECOND, 20));
                Row row = new Row(client, site(only, Chain.RSA_2048, false), trial);
                row.measure(1);
                Sample sample = row.sample();
                table.add(
                        "`" + only + "`",
                        "" + size,
                        Table.count(sample.millis().size()),
                        Table.count(sample.seen().connections()),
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
