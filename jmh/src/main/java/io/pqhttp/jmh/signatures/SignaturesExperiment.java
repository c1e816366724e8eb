package io.pqhttp.jmh.signatures;

import io.pqhttp.jmh.shared.Experiment;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Network;
import io.pqhttp.jmh.shared.Plot;
import io.pqhttp.jmh.shared.Row;
import io.pqhttp.jmh.shared.Sample;
import io.pqhttp.jmh.shared.Series;
import io.pqhttp.jmh.shared.Table;
import io.pqhttp.jmh.shared.Tally;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
        name = "signatures",
        description =
                "ML-DSA and SLH-DSA beside RSA and ECDSA, at several round-trip times and initial congestion windows. The windows need root and iproute2.")
public final class SignaturesExperiment extends Experiment {
    private final Table table = new Table(
            "Chain", "Round trip ms", "Initial window", "Connections", "Bytes", "Bytes in", "Median ms", "95th ms");
    private final Series series = new Series();
    private @Nullable Network network;

    @Override
    protected double usualRtt() {
        return scale(40, 20);
    }

    @Override
    public void run() throws Exception {
        network = Network.open(lab());
        List<String> prefix = network == null ? List.of() : network.inClient();
        Cases cases = new Cases(lab(), network, clientUnder(prefix), clientUnder(prefix));
        Map<String, Row> all = cases.rows(0, 1);
        if (!lab().quick()) {
            Lab.progress("Warming up");
            for (Row row : all.values()) {
                row.warmUp(2000);
            }
        }
        for (int window :
                network == null ? List.of(Network.USUAL_WINDOW) : scale(List.of(5, 10, 15, 20, 30, 40), List.of(20))) {
            String name = network == null ? "no window" : "initial window " + window;
            measure(cases, rtt(), window)
                    .forEach(row -> series.add(name, row.sample().median()));
        }
        if (rtt == null && !lab().quick()) {
            measure(cases, 10, Network.USUAL_WINDOW);
            measure(cases, 80, Network.USUAL_WINDOW);
        }
        publish(table, "signatures");
        Plot.bars(
                lab().result("signatures.svg"),
                "A connection and one request, at a round trip of " + Table.count(rtt()) + " ms",
                "median ms",
                List.copyOf(all.keySet()),
                series.all());
    }

    private List<Row> measure(Cases cases, double trip, int window) throws Exception {
        Lab.progress("Round trip %.0f ms%s", trip, network == null ? "" : ", initial window " + window);
        if (network != null) {
            network.shape(trip, window);
        }
        double relayed = network == null ? trip : 0;
        // The first packets over a new link also pay for ARP.
        cases.rows(relayed, 1).values().iterator().next().warmUp(1);
        Map<String, Row> rows = cases.rows(relayed, scale(15, 1));
        for (Map.Entry<String, Row> row : rows.entrySet()) {
            row.getValue().measure(1);
            Sample sample = row.getValue().oneConnectionEach();
            Tally seen = sample.seen();
            table.add(
                    row.getKey(),
                    Table.count(trip),
                    network == null ? "" : "" + window,
                    Table.count(seen.connections()),
                    Table.count(seen.bytesEach()),
                    Table.count(seen.bytesOut() / seen.connections()),
                    Table.number(sample.median()),
                    Table.number(sample.percentile(95)));
        }
        return List.copyOf(rows.values());
    }

    @Override
    protected String conditions() {
        return Network.describe(network);
    }
}
