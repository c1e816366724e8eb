package io.pqhttp.jmh.signatures;

import io.pqhttp.KeyExchange;
import io.pqhttp.jmh.shared.Chain;
import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Connections;
import io.pqhttp.jmh.shared.Experiment;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Network;
import io.pqhttp.jmh.shared.Plot;
import io.pqhttp.jmh.shared.Row;
import io.pqhttp.jmh.shared.Sample;
import io.pqhttp.jmh.shared.Series;
import io.pqhttp.jmh.shared.Servers;
import io.pqhttp.jmh.shared.Table;
import io.pqhttp.jmh.shared.Tally;
import io.pqhttp.jmh.shared.Trial;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "signatures",
        description =
                "ML-DSA chains beside RSA and ECDSA, at several round-trip times and initial congestion windows. The windows need root and iproute2.")
public final class SignaturesExperiment extends Experiment {
    private record Case(Chain chain, KeyExchange keyExchange) {
        @Override
        public String toString() {
            return chain.name().replace('_', '-') + (keyExchange.postQuantum() ? "" : ", X25519");
        }
    }

    private static final List<Case> CASES = Stream.concat(
                    Stream.of(new Case(Chain.RSA_2048, KeyExchange.X25519)),
                    Stream.of(Chain.values()).map(chain -> new Case(chain, KeyExchange.X25519_MLKEM768)))
            .toList();

    private final Table table = new Table(
            "Chain", "Round trip ms", "Initial window", "Connections", "Bytes", "Bytes in", "Median ms", "95th ms");
    private final Series series = new Series();
    private String conditions = "a relay, which has no congestion window";

    @Override
    public void run() throws Exception {
        List<Double> trips = rtt != null ? List.of(rtt) : scale(List.of(10.0, 40.0, 80.0), List.of(20.0));
        Network network = lab().closing(new Network());
        boolean perPacket = open(network);
        Servers servers = perPacket ? new Servers(lab(), network.inServer(), Network.SERVER_ADDRESS) : servers();
        Child client = clientUnder(perPacket ? network.inClient() : List.of());
        if (perPacket) {
            network.shape(0, 10);
        }
        Lab.progress("Warming up");
        for (Row row : rows(client, servers, 0)) {
            row.warmUp(scale(2000, 10));
        }
        for (double trip : trips) {
            for (int window : perPacket ? scale(List.of(5, 10, 20), List.of(10, 20)) : List.of(0)) {
                Lab.progress("Round trip %.0f ms%s", trip, perPacket ? ", initial window " + window : "");
                if (perPacket) {
                    network.shape(trip, window);
                }
                measure(
                        rows(client, servers, perPacket ? 0 : trip),
                        trip,
                        perPacket ? "" + window : "",
                        trip == trips.get(trips.size() - 1));
            }
        }
        publish(table, "signatures");
        Plot.bars(
                lab().result("signatures.svg"),
                "A connection and one request, at a round trip of " + Table.count(trips.get(trips.size() - 1)) + " ms",
                "median ms",
                CASES.stream().map(Case::toString).toList(),
                series.all());
    }

    private boolean open(Network network) throws InterruptedException {
        try {
            network.open();
            conditions = network.describe();
            return true;
        } catch (IOException e) {
            System.out.println(
                    "The congestion window is NOT measured, and a relay gives only the round trip. It needs root, or"
                            + " CAP_NET_ADMIN and CAP_SYS_ADMIN, and iproute2, but " + e.getMessage());
            return false;
        }
    }

    private static List<Row> rows(Child client, Servers servers, double relayed) throws IOException {
        List<Row> rows = new ArrayList<>();
        for (Case each : CASES) {
            Trial trial = Trial.of(Connections.class)
                    .with("keyExchange", each.keyExchange())
                    .with("roots", servers.roots());
            rows.add(new Row(client, servers.https(relayed, each.keyExchange(), each.chain(), false), trial));
        }
        return rows;
    }

    private void measure(List<Row> rows, double trip, String window, boolean plotted) throws Exception {
        // The first packets over a new link also pay for ARP.
        rows.get(0).warmUp(1);
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i).measure(scale(Math.max(1000, Math.round(trip * 70)), 10L));
            Sample sample = rows.get(i).oneConnectionEach();
            Tally seen = sample.seen();
            table.add(
                    CASES.get(i).toString(),
                    Table.count(trip),
                    window,
                    Table.count(seen.connections()),
                    Table.count(seen.bytesEach()),
                    Table.count(seen.bytesOut() / seen.connections()),
                    Table.number(sample.median()),
                    Table.number(sample.percentile(95)));
            if (plotted) {
                series.add(window.isEmpty() ? "no window" : "initial window " + window, sample.median());
            }
        }
    }

    @Override
    protected String conditions() {
        return conditions;
    }
}
