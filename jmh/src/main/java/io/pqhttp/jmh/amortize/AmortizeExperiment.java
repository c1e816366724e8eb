package io.pqhttp.jmh.amortize;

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
import io.pqhttp.jmh.shared.Site;
import io.pqhttp.jmh.shared.Table;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "amortize", description = "One handshake and then 1, 2, 10 or 25 KMS calls. Default --rtt: 5.")
public final class AmortizeExperiment extends ClientExperiment {
    private static final List<Integer> CALLS = List.of(1, 2, 10, 25);

    /** {@code published} is in milliseconds for each count of calls, or empty. */
    private record Case(String name, KeyExchange keyExchange, boolean portableServer, double... published) {}

    private static final List<Case> CASES = List.of(
            new Case("ECDHE", KeyExchange.TLS12_SECP256R1, false, 10.8, 15.1, 52.6, 124.2),
            new Case("BIKE1 r2", KeyExchange.TLS12_BIKE1_L1_R2, false, 19.9, 24.4, 61.4, 133.2),
            new Case("SIKE p434, server in C", KeyExchange.TLS12_SIKE_P434_R3, true, 169.6, 180.3, 219.1, 288.1),
            new Case("SIKE p434, in assembly", KeyExchange.TLS12_SIKE_P434_R3, false, 20.1, 24.5, 62.0, 133.3),
            new Case("TLS 1.3 X25519", KeyExchange.X25519, false),
            new Case("TLS 1.3 X25519MLKEM768", KeyExchange.X25519_MLKEM768, false),
            new Case("TLS 1.3 SecP256r1MLKEM768", KeyExchange.SECP256R1_MLKEM768, false),
            new Case("TLS 1.3 SecP384r1MLKEM1024", KeyExchange.SECP384R1_MLKEM1024, false));

    @Override
    protected double usualRtt() {
        return IN_A_REGION;
    }

    @Override
    public void run() throws Exception {
        List<KeyExchange> taken =
                available(CASES.stream().map(Case::keyExchange).toList());
        List<Case> cases = CASES.stream()
                .filter(each -> taken.contains(each.keyExchange()) && !(each.portableServer() && endpoint != null))
                .toList();
        Lab.progress("Warming up");
        Child client = warmed(client(), KmsConnections.class, 15_000);
        List<Row> rows = new ArrayList<>();
        for (Case each : cases) {
            Site site = site(each.keyExchange(), Chain.RSA_2048, each.portableServer());
            for (int calls : CALLS) {
                rows.add(new Row(
                        client,
                        site,
                        trial(KmsConnections.class, each.keyExchange()).with("calls", calls)));
            }
        }
        Row.takeTurns(rows, scale(5, 1), scale(800, 10));

        Table table = new Table("Key exchange", "Calls", "Connections", "Median ms", "95th ms", "Published ms");
        Series series = new Series();
        Iterator<Row> next = rows.iterator();
        for (Case each : cases) {
            for (int i = 0; i < CALLS.size(); i++) {
                Sample sample = next.next().oneConnectionEach();
                boolean published = each.published().length > 0;
                table.add(
                        each.name(),
                        "" + CALLS.get(i),
                        Table.count(sample.seen().connections()),
                        Table.number(sample.median()),
                        Table.number(sample.percentile(95)),
                        published ? "" + each.published()[i] : "");
                series.add(each.name(), sample.median());
                if (published) {
                    series.add(each.name() + Plot.DASHED + "published", each.published()[i]);
                }
            }
        }
        publish(table, "amortize");
        Plot.lines(
                lab().result("amortize.svg"),
                "One handshake, and then some calls",
                "calls",
                "median ms in all",
                CALLS,
                series.all());
    }
}
