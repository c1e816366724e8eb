package io.pqhttp.jmh;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "ssh", description = "The time to an SFTP session, by key exchange.")
final class SshExperiment extends Experiment {
    private static final List<String> KEY_EXCHANGES = List.of(
            "curve25519-sha256",
            "mlkem768x25519-sha256",
            "ecdh-sha2-nistp256",
            "mlkem768nistp256-sha256",
            "ecdh-sha2-nistp384",
            "mlkem1024nistp384-sha384",
            "sntrup761x25519-sha512");

    @Override
    void run() throws Exception {
        Child client = client();
        Site site = servers().sftp(rtt());
        List<Row> rows = new ArrayList<>();
        Lab.progress("Warming up");
        for (String name : KEY_EXCHANGES) {
            Row row = new Row(
                    client,
                    site,
                    Trial.of(SshConnections.class)
                            .with("keyExchange", name)
                            .with("roots", servers().roots()));
            row.warmUp(scale(6000, 10));
            rows.add(row);
        }
        Row.takeTurns(rows, scale(8, 1), scale(1000, 10));
        Table table = new Table("Key exchange", "Logins", "Median ms", "95th ms");
        Series series = new Series();
        for (int i = 0; i < rows.size(); i++) {
            Sample sample = rows.get(i).oneConnectionEach();
            table.add(
                    "`" + KEY_EXCHANGES.get(i) + "`",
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
