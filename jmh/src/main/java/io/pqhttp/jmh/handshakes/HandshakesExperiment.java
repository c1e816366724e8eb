package io.pqhttp.jmh.handshakes;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqRuntime;
import io.pqhttp.jmh.shared.Chain;
import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.ClientExperiment;
import io.pqhttp.jmh.shared.Connections;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Plot;
import io.pqhttp.jmh.shared.Row;
import io.pqhttp.jmh.shared.Sample;
import io.pqhttp.jmh.shared.Series;
import io.pqhttp.jmh.shared.Table;
import io.pqhttp.jmh.shared.Tally;
import io.pqhttp.jmh.shared.Trial;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "handshakes",
        description = "CPU on each side, time and bytes for every key exchange, with tuned and with portable code.")
public final class HandshakesExperiment extends ClientExperiment {
    @Override
    public void run() throws Exception {
        List<KeyExchange> all = available(List.of(KeyExchange.values()));
        Lab.progress("Warming up");
        Child tunedClient = warmed(client(), Connections.class, 12_000);
        Child portableClient = warmed(client("-Dpqhttp.cpu=portable"), Connections.class, 12_000);
        List<Row> rows = new ArrayList<>();
        for (KeyExchange only : all) {
            Trial trial = trial(Connections.class, only);
            rows.add(new Row(tunedClient, site(only, Chain.RSA_2048, false), trial));
            rows.add(new Row(portableClient, site(only, Chain.RSA_2048, true), trial));
        }
        Row.takeTurns(rows, scale(10, 1), scale(450, 10));

        Table table = new Table(
                "Key exchange",
                "Connections",
                "Bytes out",
                "Bytes in",
                "Client CPU ms",
                "Plain C client",
                "Server CPU ms",
                "Plain C server",
                "Median ms",
                "95th ms",
                "Plain C median",
                "Plain C 95th");
        Series series = new Series();
        for (int i = 0; i < all.size(); i++) {
            Sample tuned = rows.get(2 * i).oneConnectionEach();
            Sample portable = rows.get(2 * i + 1).oneConnectionEach();
            Tally seen = tuned.seen();
            table.add(
                    "`" + all.get(i) + "`",
                    Table.count(seen.connections()),
                    Table.count(seen.bytesIn() / seen.connections()),
                    Table.count(seen.bytesOut() / seen.connections()),
                    Table.number(tuned.clientCpuMillisEach()),
                    Table.number(portable.clientCpuMillisEach()),
                    Table.number(seen.cpuMillisEach()),
                    Table.number(portable.seen().cpuMillisEach()),
                    Table.number(tuned.median()),
                    Table.number(tuned.percentile(95)),
                    Table.number(portable.median()),
                    Table.number(portable.percentile(95)));
            series.add("client", tuned.clientCpuMillisEach());
            series.add("server", seen.cpuMillisEach());
            series.add("client, portable", portable.clientCpuMillisEach());
            series.add("server, portable", portable.seen().cpuMillisEach());
        }
        publish(table, "handshakes");
        System.out.println("\nTuned code: " + PqRuntime.kemCodePaths());
        Plot.dots(
                lab().result("handshakes.svg"),
                "CPU for one connection",
                "ms",
                all.stream().map(Enum::name).toList(),
                series.all());
    }
}
