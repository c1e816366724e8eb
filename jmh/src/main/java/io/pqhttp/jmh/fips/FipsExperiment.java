package io.pqhttp.jmh.fips;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqRuntime;
import io.pqhttp.jmh.peers.FirstReply;
import io.pqhttp.jmh.shared.Chain;
import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Connections;
import io.pqhttp.jmh.shared.Experiment;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Row;
import io.pqhttp.jmh.shared.Site;
import io.pqhttp.jmh.shared.Table;
import io.pqhttp.jmh.shared.Trial;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "fips", description = "A handshake and a cold start on the FIPS jar, beside the ordinary one.")
public final class FipsExperiment extends Experiment {
    private static final List<KeyExchange> KEY_EXCHANGES = List.of(
            KeyExchange.X25519_MLKEM768,
            KeyExchange.SECP256R1_MLKEM768,
            KeyExchange.SECP384R1_MLKEM1024,
            KeyExchange.SECP256R1);

    @Override
    public void run() throws Exception {
        // The later -cp wins, and requireFips fails the run unless the first jar's library was loaded.
        List<String> fips =
                List.of("-cp", fipsJar() + ":" + System.getProperty("java.class.path"), "-Dpqhttp.requireFips=true");
        Table table = new Table("Work", "Ordinary jar, ms", "FIPS jar, ms", "Ratio");
        addHandshakes(table, fips);
        addColdStart(table, fips);
        publish(table, "fips");
    }

    private Path fipsJar() throws IOException {
        String version = PqRuntime.class.getPackage().getImplementationVersion();
        Path jar = lab().libraryTarget().resolve("pqhttp-" + version + "-fips.jar");
        if (!Files.exists(jar)) {
            throw new IOException("There is no " + jar + ". Build it with: mvn -Pfips package -DskipTests");
        }
        return jar;
    }

    private void addHandshakes(Table table, List<String> fips) throws Exception {
        List<Child> clients = List.of(client(), client(fips.toArray(new String[0])));
        List<Row> rows = new ArrayList<>();
        Lab.progress("Warming up");
        for (KeyExchange only : KEY_EXCHANGES) {
            Site site = servers().https(rtt(), only, Chain.RSA_2048, false);
            Trial trial = Trial.of(Connections.class)
                    .with("keyExchange", only)
                    .with("roots", servers().roots());
            for (Child client : clients) {
                Row row = new Row(client, site, trial);
                row.warmUp(scale(3000, 20));
                rows.add(row);
            }
        }
        Row.takeTurns(rows, scale(10, 1), scale(450, 10));
        for (int i = 0; i < KEY_EXCHANGES.size(); i++) {
            addRow(
                    table,
                    "Client CPU for a handshake, `" + KEY_EXCHANGES.get(i) + "`",
                    rows.get(2 * i).oneConnectionEach().clientCpuMillisEach(),
                    rows.get(2 * i + 1).oneConnectionEach().clientCpuMillisEach());
        }
    }

    private void addColdStart(Table table, List<String> fips) throws Exception {
        URI server = lab().goServer();
        int runs = scale(11, 1);
        double[] ordinary = new double[runs];
        double[] onModule = new double[runs];
        for (int run = 0; run < runs; run++) {
            ordinary[run] = millisToFirstReply(List.of(), server);
            onModule[run] = millisToFirstReply(fips, server);
        }
        Arrays.sort(ordinary);
        Arrays.sort(onModule);
        addRow(table, "Fresh JVM to first reply, median wall time", ordinary[runs / 2], onModule[runs / 2]);
    }

    private double millisToFirstReply(List<String> options, URI server) throws IOException, InterruptedException {
        long start = System.nanoTime();
        try (Child child = lab().start(FirstReply.class, options, "PQHTTP", server + "/")) {
            child.answer();
            return (System.nanoTime() - start) / 1e6;
        }
    }

    private static void addRow(Table table, String work, double ordinary, double fips) {
        table.add(work, Table.number(ordinary), Table.number(fips), Table.number(fips / ordinary));
    }
}
