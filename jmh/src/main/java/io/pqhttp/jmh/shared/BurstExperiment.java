package io.pqhttp.jmh.shared;

import io.pqhttp.KeyExchange;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Ten threads that each call KMS every five seconds for a minute, under several settings. The settings run in the same
 * minute, each in a process of its own and in its own part of those five seconds.
 */
public abstract class BurstExperiment extends ClientExperiment {
    @Override
    protected final double usualRtt() {
        return IN_A_REGION;
    }

    /** {@code --quick} has a shorter period, and this shortens a time to match. */
    protected final long millis(int seconds) {
        return seconds * scale(1000L, 300L);
    }

    protected final void compare(String name, String title, Map<String, UnaryOperator<Trial>> settings)
            throws Exception {
        List<KeyExchange> taken = available(
                scale(List.of(KeyExchange.X25519, KeyExchange.X25519_MLKEM768), List.of(KeyExchange.X25519_MLKEM768)));
        List<Row> rows = new ArrayList<>();
        for (KeyExchange only : taken) {
            for (UnaryOperator<Trial> setting : settings.values()) {
                Lab.progress("[%d/%d] Warming up", rows.size() + 1, taken.size() * settings.size());
                Trial trial = trial(Bursts.class, only)
                        .with("iterations", scale(12, 3))
                        .with("period", millis(5));
                rows.add(new Row(
                        warmed(client(), KmsConnections.class, 8000),
                        site(only, Chain.RSA_2048, false),
                        setting.apply(trial)));
            }
        }
        Lab.progress("Bursts, for %s", scale("a minute", "a few seconds"));
        long start = System.currentTimeMillis() + 2000;
        for (int i = 0; i < rows.size(); i++) {
            long ownStart = start + i * millis(5) / rows.size();
            rows.get(i).begin(trial -> trial.with("start", ownStart));
        }
        Table table = new Table("Key exchange", title, "Calls", "Connections", "Resumed", "Median ms", "95th ms");
        Series series = new Series();
        Iterator<Row> next = rows.iterator();
        for (KeyExchange only : taken) {
            for (String setting : settings.keySet()) {
                Row row = next.next();
                row.finish();
                Sample sample = row.sample();
                table.add(
                        "`" + only + "`",
                        setting,
                        Table.count(sample.millis().size()),
                        Table.count(sample.seen().connections()),
                        Table.count(sample.seen().resumed()),
                        Table.number(sample.median()),
                        Table.number(sample.percentile(95)));
                series.add(only + ", median", sample.median());
                series.add(only + ", 95th", sample.percentile(95));
            }
        }
        publish(table, name);
        Plot.bars(
                lab().result(name + ".svg"),
                "A burst of ten calls every 5 s, by " + title.toLowerCase(Locale.ROOT),
                "ms",
                List.copyOf(settings.keySet()),
                series.all());
    }
}
