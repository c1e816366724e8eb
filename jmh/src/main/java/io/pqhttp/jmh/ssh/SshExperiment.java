package io.pqhttp.jmh.ssh;

import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Experiment;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Plot;
import io.pqhttp.jmh.shared.Row;
import io.pqhttp.jmh.shared.Sample;
import io.pqhttp.jmh.shared.Series;
import io.pqhttp.jmh.shared.Site;
import io.pqhttp.jmh.shared.Table;
import io.pqhttp.jmh.shared.Trial;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(name = "ssh", description = "The time to an SFTP session, by key exchange.")
public final class SshExperiment extends Experiment {
    private static final List<String> KEY_EXCHANGES = List.of(
            "curve25519-sha256",
            "mlkem768x25519-sha256",
            "ecdh-sha2-nistp256",
            "mlkem768nistp256-sha256",
            "ecdh-sha2-nistp384",
            "mlkem1024nistp384-sha384",
            "sntrup761x25519-sha512");

    private static final int MAX_RESTARTS = 20;

    private @Nullable Site site;
    private int restarts;

    @Override
    public void run() throws Exception {
        Child client = client();
        Lab.progress("Warming up");
        for (String name : KEY_EXCHANGES) {
            turn(client, name, scale(5000, 10));
        }
        Map<String, Sample> samples = new LinkedHashMap<>();
        for (int round = 1; round <= scale(8, 1); round++) {
            Lab.progress("[%d/%d]", round, scale(8, 1));
            for (String name : KEY_EXCHANGES) {
                samples.merge(name, turn(client, name, scale(1000, 10)), Sample::plus);
            }
        }
        report(samples);
    }

    /**
     * Once in some thousands of connections, MINA's server stops accepting. That turn is then run again on a new one.
     */
    private Sample turn(Child client, String keyExchange, int millis) throws Exception {
        while (true) {
            site = site != null ? site : servers().sftp(rtt());
            Row row = new Row(
                    client,
                    site,
                    Trial.of(SshConnections.class)
                            .with("keyExchange", keyExchange)
                            .with("roots", servers().roots()));
            try {
                row.measure(millis);
                return row.oneConnectionEach();
            } catch (IOException e) {
                if (!("" + e.getMessage()).contains("no answer within") || ++restarts > MAX_RESTARTS) {
                    throw e;
                }
                Lab.progress("Starting another server: %s", e.getMessage());
                site = null;
            }
        }
    }

    private void report(Map<String, Sample> samples) throws IOException {
        Table table = new Table("Key exchange", "Logins", "Median ms", "95th ms");
        Series series = new Series();
        for (String name : KEY_EXCHANGES) {
            Sample sample = samples.get(name);
            table.add(
                    "`" + name + "`",
                    Table.count(sample.seen().connections()),
                    Table.number(sample.median()),
                    Table.number(sample.percentile(95)));
            series.add("median", sample.median());
            series.add("95th", sample.percentile(95));
        }
        publish(table, "ssh");
        Plot.bars(lab().result("ssh.svg"), "From nothing to an SFTP session", "ms", KEY_EXCHANGES, series.all());
    }
}
