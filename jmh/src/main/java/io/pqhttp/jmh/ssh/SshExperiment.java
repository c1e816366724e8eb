package io.pqhttp.jmh.ssh;

import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Experiment;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Network;
import io.pqhttp.jmh.shared.Plot;
import io.pqhttp.jmh.shared.Sample;
import io.pqhttp.jmh.shared.Series;
import io.pqhttp.jmh.shared.Table;
import io.pqhttp.jmh.shared.Trial;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;

@Command(
        name = "ssh",
        description =
                "The time to an SFTP session by key exchange, and to a login with NTRU-HRSS and SLH-DSA by initial congestion window. The windows need root and iproute2.")
public final class SshExperiment extends Experiment {
    /** Each hybrid follows its curve. */
    private static final List<String> KEY_EXCHANGES = List.of(
            "curve25519-sha256",
            "mlkem768x25519-sha256",
            "x25519-kyber-512r3-sha256-d00@amazon.com",
            "sntrup761x25519-sha512",
            "ecdh-sha2-nistp256",
            "mlkem768nistp256-sha256",
            "ecdh-nistp256-kyber-512r3-sha256-d00@openquantumsafe.org",
            "ecdh-sha2-nistp384",
            "mlkem1024nistp384-sha384",
            "ecdh-nistp384-kyber-768r3-sha384-d00@openquantumsafe.org",
            "ecdh-sha2-nistp521",
            "ecdh-nistp521-kyber-1024r3-sha512-d00@openquantumsafe.org");

    private static final List<Combination> FOUR = List.of(
            Combination.CLASSICAL, Combination.HYBRID, Combination.SLH_DSA_128F, Combination.HYBRID_SLH_DSA_128F);
    private static final Map<Combination, String> PUBLISHED =
            Map.of(Combination.HYBRID, "about +1 ms", Combination.SLH_DSA_128F, "about +30%");

    private static final List<Combination> BY_WINDOW =
            List.of(Combination.CLASSICAL, Combination.SLH_DSA_128F, Combination.SLH_DSA_192F);
    private static final double LOGIN_RTT = 40;

    private String conditions = "";

    @Override
    public void run() throws Exception {
        keyExchanges();

        Network network = Network.open(lab());
        conditions = Network.describe(network);
        LoginPath path = new LoginPath(lab(), network, clientUnder(network == null ? List.of() : network.inClient()));
        double trip = rtt == null ? LOGIN_RTT : rtt;
        combinations(path, trip);
        if (network != null) {
            windows(path, trip);
        }
    }

    private void keyExchanges() throws Exception {
        conditions = super.conditions();
        Child client = client();
        MinaSite site = new MinaSite(() -> servers().sftp(rtt()));
        Trial trial = Trial.of(SshConnections.class).with("roots", servers().roots());
        Map<String, Sample> samples = new LinkedHashMap<>();
        int warmUps = scale(3, 0);
        int rounds = scale(7, 1);
        for (int round = 1; round <= rounds; round++) {
            Lab.progress("[%d/%d] key exchanges%s", round, rounds, round <= warmUps ? ", warming up" : "");
            for (String name : KEY_EXCHANGES) {
                Sample sample = site.turn(client, trial.with("keyExchange", name), scale(1000, 1));
                if (round > warmUps) {
                    samples.merge(name, sample, Sample::plus);
                }
            }
        }
        Table table = new Table("Key exchange", "Logins", "Median ms", "95th ms");
        Series series = new Series();
        samples.forEach((name, sample) -> {
            table.add("`" + name + "`", logins(sample), median(sample), tail(sample));
            series.add("median", sample.median());
            series.add("95th", sample.percentile(95));
        });
        publish(table, "ssh");
        List<String> labels = KEY_EXCHANGES.stream()
                .map(name -> name.replaceAll("ecdh-(sha2-)?|(r3)?-sha\\d{3}.*", ""))
                .toList();
        Plot.bars(lab().result("ssh.svg"), "From nothing to an SFTP session", "ms", labels, series.all());
    }

    /** With no delay, a difference is all CPU. */
    private void combinations(LoginPath path, double trip) throws Exception {
        path.shape(0, Network.USUAL_WINDOW);
        Lab.progress("Warming up the logins");
        path.measure(List.of(Combination.values()), scale(2, 0), 2000);
        Table table = new Table(
                "Key exchange and signature",
                "Round trip ms",
                "Logins",
                "Median ms",
                "95th ms",
                "Against the first",
                "Published");
        Series series = new Series();
        for (double each : trip == 0 || lab().quick() ? List.of(trip) : List.of(0.0, trip)) {
            Lab.progress("Round trip %.0f ms", each);
            path.shape(each, Network.USUAL_WINDOW);
            Map<Combination, Sample> samples = path.measure(FOUR, scale(3, 1), scale(each == 0 ? 1000 : 3000, 1));
            double base =
                    Objects.requireNonNull(samples.get(Combination.CLASSICAL)).median();
            samples.forEach((combination, sample) -> {
                double more = sample.median() - base;
                table.add(
                        combination.label,
                        Table.count(each),
                        logins(sample),
                        median(sample),
                        tail(sample),
                        combination == Combination.CLASSICAL
                                ? ""
                                : String.format(Locale.ROOT, "%+.1f ms, %+.0f%%", more, 100 * more / base),
                        each == trip ? PUBLISHED.getOrDefault(combination, "") : "");
                series.add("median at " + Table.count(each) + " ms", sample.median());
                series.add("95th at " + Table.count(each) + " ms", sample.percentile(95));
            });
        }
        publish(table, "ssh-logins");
        Plot.bars(
                lab().result("ssh-logins.svg"),
                "From nothing to a login by key, by round trip",
                "ms",
                FOUR.stream()
                        .map(combination -> combination.label.replace("ntruhrss701", "NTRU"))
                        .toList(),
                series.all());
    }

    private void windows(LoginPath path, double trip) throws Exception {
        List<Integer> windows = scale(List.of(Network.USUAL_WINDOW, 12, 13, 20, 25, 30, 35), List.of(30));
        Table table = new Table("Key exchange and signature", "Initial window", "Logins", "Median ms", "95th ms");
        Series series = new Series();
        for (int window : windows) {
            Lab.progress("Round trip %.0f ms, initial window %d", trip, window);
            path.shape(trip, window);
            for (Combination combination : BY_WINDOW) {
                // RSA's time hardly varies.
                Sample sample = path.turn(combination, scale(combination == Combination.CLASSICAL ? 1500 : 5000, 1));
                table.add(combination.label, "" + window, logins(sample), median(sample), tail(sample));
                series.add(combination.label, sample.median());
            }
        }
        publish(table, "ssh-windows");
        Plot.bars(
                lab().result("ssh-windows.svg"),
                "From nothing to a login by key, at a round trip of " + Table.count(trip) + " ms",
                "median ms",
                windows.stream().map(window -> "window " + window).toList(),
                series.all());
    }

    private static String logins(Sample sample) {
        return Table.count(sample.seen().connections());
    }

    private static String median(Sample sample) {
        return Table.number(sample.median());
    }

    private static String tail(Sample sample) {
        return Table.number(sample.percentile(95));
    }

    @Override
    protected String conditions() {
        return conditions;
    }
}
