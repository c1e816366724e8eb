package io.pqhttp.jmh.shared;

import io.pqhttp.KeyExchange;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Sequential one-byte connections as a rate, for each key exchange against its classical baseline. */
public final class Rates {
    private static final Map<KeyExchange, Double> PUBLISHED = Map.of(
            KeyExchange.X25519_KYBER512_R3,
            0.92,
            KeyExchange.X25519_BIKE_L1_R3,
            0.63,
            KeyExchange.X25519_SIKE_P434_R3,
            0.05);

    private Rates() {}

    /** The rows take turns until each has 10,000 connections. */
    public static void measure(Experiment experiment, Map<KeyExchange, Row> rows) throws Exception {
        int goal = experiment.scale(10_000, 10);
        for (List<Row> open = List.copyOf(rows.values()); !open.isEmpty(); ) {
            for (Row row : open) {
                row.measure(experiment.scale(1000, 100));
            }
            open = open.stream()
                    .filter(row -> row.sample().millis().size() < goal)
                    .toList();
            Lab.progress(
                    "%,d of %,d connections for the slowest",
                    rows.values().stream()
                            .mapToInt(row -> row.sample().millis().size())
                            .min()
                            .orElseThrow(),
                    goal);
        }
    }

    public static void publish(Experiment experiment, String name, String title, Map<KeyExchange, Row> rows)
            throws IOException {
        Table table = new Table(
                "Key exchange",
                "Connections",
                "A second",
                "Against X25519",
                "Published, over QUIC",
                "Median ms",
                "95th ms");
        Series series = new Series();
        rows.forEach((only, row) -> {
            Sample sample = row.oneConnectionEach();
            Row baseline = rows.get(only.legacy() ? KeyExchange.LEGACY_X25519 : KeyExchange.X25519);
            double base = baseline == null ? Double.NaN : baseline.sample().perSecond();
            double published = PUBLISHED.getOrDefault(only, Double.NaN);
            table.add(
                    "`" + only + "`",
                    Table.count(sample.seen().connections()),
                    Table.count(sample.perSecond()),
                    row == baseline ? "" : Table.percent(sample.perSecond() / base),
                    Table.percent(published),
                    Table.number(sample.median()),
                    Table.number(sample.percentile(95)));
            series.add("measured", sample.perSecond());
            series.add("at the published ratio", published * base);
        });
        experiment.publish(table, name);
        Plot.bars(
                experiment.lab().result(name + ".svg"),
                title,
                "connections a second",
                rows.keySet().stream().map(Enum::name).toList(),
                series.all());
    }
}
