package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.Plot;
import io.pqhttp.jmh.shared.Table;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** pqhttp beside the SDK's clients. They take turns in short slices, so that noise on the machine affects all alike. */
public final class PeersBenchmark {
    private static final String SLICE_MILLIS = "300";

    /** Fewer would put less than ten operations above the 99th percentile. */
    private static final int SAMPLES_FOR_TAIL = 1000;

    /** In microseconds. {@code cost} is CPU for each operation, or the median of its wall time. */
    private record Result(Contender contender, double cost, double median, double tail, double samples) {}

    private final Lab lab;
    private final boolean tails;
    private final Map<Contender, Child> processes = new EnumMap<>(Contender.class);
    /** The peers whose JVM has crashed in this row, which goes on without them. */
    private final Set<Contender> crashed = EnumSet.noneOf(Contender.class);

    private final Table memory = new Table("Work", "Client", "Resident after the first reply");
    private boolean processesSeeCluster;

    /** With {@code tails}, a row of CPU goes on until each client has enough samples for its 99th percentile. */
    public PeersBenchmark(Lab lab, boolean tails) {
        this.lab = lab;
        this.tails = tails;
    }

    public void run(List<Work> works) throws IOException, InterruptedException {
        Table cpu = new Table("Work", "Ours", "Best peer", "Other peers", "Ratio");
        Table wall = new Table("Work", "Ours", "Best peer", "Other peers", "Ratio");
        Table latencies = new Table("Work", "Median", "Best peer's", "99th percentile", "Best peer's", "Ratio");
        List<@Nullable Double> ratios = new ArrayList<>();
        for (Work work : works) {
            Lab.progress("[%d/%d] %s", works.indexOf(work) + 1, works.size(), work.title);
            URI local = lab.goServer(work.serverFlags(lab.quick()));
            URI server = work.usesCluster() ? Cluster.uriOf(local) : local;
            crashed.clear();
            List<Result> results = work.isStart() ? startUp(work, server) : steady(work, server);
            Result ours = results.get(0);
            List<Result> peers = results.stream()
                    .skip(1)
                    .sorted(Comparator.comparingDouble(Result::cost))
                    .toList();
            double ratio = ours.cost() / peers.get(0).cost();
            ratios.add(ratio);
            Lab.progress(
                    "      %s, which is %s of %s",
                    time(ours.cost()), Table.number(ratio), named(peers.get(0), Result::cost));
            (work.isWallTime() ? wall : cpu)
                    .add(
                            work.title,
                            time(ours.cost()),
                            named(peers.get(0), Result::cost),
                            Stream.concat(
                                            peers.stream().skip(1).map(peer -> named(peer, Result::cost)),
                                            crashed.stream().map(peer -> peer.label + " crashed"))
                                    .collect(Collectors.joining(", ")),
                            Table.number(ratio));
            if (!work.isWallTime()) {
                addLatencies(latencies, work, ours, peers);
            }
        }
        System.out.println("\nClient CPU for each operation, its latency, and wall times. " + Lab.machine());
        cpu.publish(lab, "peers");
        latencies.publish(lab, "latency");
        wall.publish(lab, "wall");
        if (works.stream().anyMatch(Work::isStart)) {
            memory.publish(lab, "resident");
        }
        List<Work> plotted = works.stream()
                .filter(work -> !work.isWallTime() && !work.contenders().contains(Contender.PORTABLE))
                .filter(work -> work != Work.AGENT_REQUEST)
                .toList();
        if (!plotted.isEmpty()) {
            Plot.bars(
                    lab.result("peers.svg"),
                    "Client CPU for each operation. Lower is better.",
                    "best peer = 1",
                    plotted.stream()
                            .map(work -> work.name().toLowerCase(Locale.ROOT).replace('_', ' '))
                            .toList(),
                    Map.of(
                            "pqhttp",
                            plotted.stream()
                                    .<@Nullable Double>map(work -> ratios.get(works.indexOf(work)))
                                    .toList()));
        }
    }

    private static void addLatencies(Table table, Work work, Result ours, List<Result> peers) {
        Result byMedian = Collections.min(peers, Comparator.comparingDouble(Result::median));
        Result byTail = Collections.min(peers, Comparator.comparingDouble(Result::tail));
        boolean enough = Math.min(ours.samples(), byTail.samples()) >= SAMPLES_FOR_TAIL;
        table.add(
                work.title,
                time(ours.median()),
                named(byMedian, Result::median),
                enough ? time(ours.tail()) : "too few samples",
                enough ? named(byTail, Result::tail) : "",
                enough ? Table.number(ours.tail() / byTail.tail()) : "");
    }

    private List<Result> steady(Work work, URI server) throws IOException, InterruptedException {
        if (work.usesCluster() != processesSeeCluster) {
            for (Child process : processes.values()) {
                process.close();
            }
            processes.clear();
            processesSeeCluster = work.usesCluster();
        }
        for (Contender contender : work.contenders()) {
            if (!processes.containsKey(contender)) {
                processes.put(
                        contender,
                        work.usesCluster()
                                ? Cluster.startClient(lab, contender)
                                : lab.start(PeerProcess.class, contender.jvmOptions(lab), contender.name()));
            }
            String view = ask(work, contender, work + " " + server + " " + lab.quick())
                    .orElse(null);
            // The S3 CRT client can make no request but S3's, so that view is of the CRT's HTTP client.
            if (view == null || contender == Contender.S3_CRT) {
                continue;
            }
            Lab.progress("      the server sees %s as %s", contender.label, view);
            if ((contender.isPostQuantum() && !view.contains(work.group()))
                    || !view.startsWith(contender.expectedProtocol(work.protocol()))) {
                throw new IllegalStateException(contender.label + " is not doing the work that is to be measured");
            }
        }
        if (lab.quick()) {
            takeTurns(work, 1, "0");
        } else if (work.isWallTime()) {
            takeTurns(work, 1, work.movesAFile() ? "6000" : "1500");
            takeTurns(work, 1, "reset");
            takeTurns(work, work.movesAFile() && !work.usesCluster() ? 5 : 3, "1000");
        } else {
            takeTurns(work, 1, "6000");
            takeTurns(work, 2, SLICE_MILLIS);
            takeTurns(work, 1, "reset");
            int samples = takeTurns(work, 16, SLICE_MILLIS);
            while (tails && samples < SAMPLES_FOR_TAIL) {
                samples = takeTurns(work, 1, SLICE_MILLIS);
            }
        }
        List<Result> results = new ArrayList<>();
        for (Contender contender : running(work)) {
            ask(work, contender, "report")
                    .map(Child::numbers)
                    .ifPresent(report -> results.add(
                            new Result(contender, report[work.isWallTime() ? 1 : 0], report[1], report[2], report[3])));
        }
        return results;
    }

    /** Returns the fewest samples that a client has. */
    private int takeTurns(Work work, int rounds, String command) throws IOException, InterruptedException {
        int fewest = 0;
        for (int round = 0; round < rounds; round++) {
            fewest = Integer.MAX_VALUE;
            for (Contender contender : running(work)) {
                fewest = Math.min(
                        fewest,
                        ask(work, contender, command).map(Integer::parseInt).orElse(fewest));
            }
        }
        return fewest;
    }

    /** Empty if a peer's JVM has crashed, as the CRT's does in HTTP/2 uploads. The row still needs us and one peer. */
    private Optional<String> ask(Work work, Contender contender, String command)
            throws IOException, InterruptedException {
        try {
            return Optional.of(processes.get(contender).ask(command));
        } catch (IOException e) {
            boolean spare =
                    contender != work.contenders().get(0) && running(work).size() > 2;
            if (!spare || !processes.remove(contender).hasCrashed()) {
                throw e;
            }
            crashed.add(contender);
            return Optional.empty();
        }
    }

    private List<Contender> running(Work work) {
        return work.contenders().stream()
                .filter(each -> !crashed.contains(each))
                .toList();
    }

    private List<Result> startUp(Work work, URI server) throws IOException, InterruptedException {
        int runs = lab.quick() ? 1 : 21;
        List<Contender> contenders = work.contenders();
        double[][] micros = new double[contenders.size()][runs];
        double[][] resident = new double[contenders.size()][runs];
        List<List<String>> options = new ArrayList<>();
        for (Contender contender : contenders) {
            options.add(
                    contender == Contender.CACHED
                            ? ClassCache.train(lab, contender, server)
                            : contender.jvmOptions(lab));
        }
        for (int run = 0; run < runs; run++) {
            for (int i = 0; i < contenders.size(); i++) {
                long start = System.nanoTime();
                try (Child child = lab.start(
                        work == Work.START ? FirstReply.class : FirstKmsReply.class,
                        options.get(i),
                        contenders.get(i).name(),
                        server + "/")) {
                    child.answer();
                    micros[i][run] = (System.nanoTime() - start) / 1000.0;
                    resident[i][run] = Double.parseDouble(child.answer());
                }
            }
        }
        List<Result> results = new ArrayList<>();
        for (int i = 0; i < contenders.size(); i++) {
            Arrays.sort(micros[i]);
            Arrays.sort(resident[i]);
            results.add(
                    new Result(contenders.get(i), micros[i][runs / 2], micros[i][runs / 2], micros[i][runs - 1], runs));
            memory.add(work.title, contenders.get(i).label, Table.number(resident[i][runs / 2] / 1024) + " MiB");
        }
        return results;
    }

    private static String named(Result result, ToDoubleFunction<Result> figure) {
        return result.contender().label + " " + time(figure.applyAsDouble(result));
    }

    private static String time(double micros) {
        return micros >= 10_000 ? Table.number(micros / 1000) + " ms" : Table.number(micros) + " us";
    }
}
