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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** pqhttp beside the SDK's clients. They take turns in short slices, so that noise on the machine affects all alike. */
public final class PeersBenchmark {
    private static final String SLICE_MILLIS = "300";

    /** In microseconds. {@code cost} is CPU for each operation, or the wall time of a fresh JVM. */
    private record Result(Contender contender, double cost, double median, double tail) {}

    private final Lab lab;
    private final Map<Contender, Child> processes = new EnumMap<>(Contender.class);
    private final Table memory = new Table("Client", "Resident after the first reply");

    public PeersBenchmark(Lab lab) {
        this.lab = lab;
    }

    public void run(List<Work> works) throws IOException, InterruptedException {
        Table costs = new Table("Work", "pqhttp", "Best peer", "Other peer", "Ratio", "Goal", "Verdict");
        Table latencies = new Table("Work", "Median", "Best peer's", "99th percentile", "Best peer's", "Verdict");
        Map<String, List<@Nullable Double>> bars = new LinkedHashMap<>();
        for (Work work : works) {
            Lab.progress("[%d/%d] %s", works.indexOf(work) + 1, works.size(), work.title);
            URI server = lab.goServer(work.serverFlags());
            List<Result> results = work == Work.START ? startUp(server) : steady(work, server);
            Result ours = results.get(0);
            List<Result> peers = results.stream()
                    .skip(1)
                    .sorted(Comparator.comparingDouble(Result::cost))
                    .toList();
            double ratio = ours.cost() / peers.get(0).cost();
            String verdict = ratio <= work.goal ? "met" : ratio < 1 ? "goal missed" : "lost";
            costs.add(
                    work.title,
                    time(ours.cost()),
                    named(peers.get(0), Result::cost),
                    named(peers.get(1), Result::cost),
                    Table.number(ratio),
                    Table.number(work.goal),
                    verdict);
            addLatencies(latencies, work, ours, peers);
            for (String label : List.of("pqhttp", "CRT", "Netty", "Apache")) {
                bars.computeIfAbsent(label, key -> new ArrayList<>())
                        .add(results.stream()
                                .filter(result -> result.contender().label.equals(label))
                                .map(result -> result.cost() / peers.get(0).cost())
                                .findFirst()
                                .orElse(null));
            }
        }
        System.out.println("\nClient CPU for each operation. " + Lab.machine());
        costs.publish(lab, "peers");
        latencies.publish(lab, "latency");
        if (works.contains(Work.START)) {
            memory.publish(lab, "resident");
        }
        bars.values().removeIf(values -> values.stream().allMatch(Objects::isNull));
        Plot.bars(
                lab.result("peers.svg"),
                "Client CPU for each operation (fresh JVM: wall time). Lower is better.",
                "best peer = 1",
                works.stream().map(work -> work.shortTitle).toList(),
                bars);
    }

    private static void addLatencies(Table table, Work work, Result ours, List<Result> peers) {
        Result byMedian = Collections.min(peers, Comparator.comparingDouble(Result::median));
        Result byTail = Collections.min(peers, Comparator.comparingDouble(Result::tail));
        boolean median = ours.median() <= byMedian.median();
        boolean tail = ours.tail() <= byTail.tail();
        table.add(
                work.title,
                time(ours.median()),
                named(byMedian, Result::median),
                time(ours.tail()),
                named(byTail, Result::tail),
                median && tail ? "met" : median ? "99th lost" : tail ? "median lost" : "lost");
    }

    private List<Result> steady(Work work, URI server) throws IOException {
        for (Contender contender : work.contenders()) {
            if (!processes.containsKey(contender)) {
                processes.put(contender, lab.start(PeerProcess.class, contender.jvmOptions(), contender.name()));
            }
            String view = processes.get(contender).ask(work + " " + server);
            Lab.progress("      the server sees %s as %s", contender.label, view);
            if ((contender.isPostQuantum() && !view.contains("X25519MLKEM768"))
                    || view.startsWith("HTTP/2") != (work == Work.HTTP2)) {
                throw new IllegalStateException(contender.label + " is not doing the work that is to be measured");
            }
        }
        takeTurns(work, lab.quick() ? 0 : 1, "8000");
        takeTurns(work, lab.quick() ? 0 : 4, SLICE_MILLIS);
        takeTurns(work, 1, "reset");
        takeTurns(work, lab.quick() ? 1 : 16, SLICE_MILLIS);
        List<Result> results = new ArrayList<>();
        for (Contender contender : work.contenders()) {
            double[] report = Child.numbers(processes.get(contender).ask("report"));
            results.add(new Result(contender, report[0], report[1], report[2]));
        }
        return results;
    }

    private void takeTurns(Work work, int rounds, String command) throws IOException {
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : work.contenders()) {
                processes.get(contender).ask(command);
            }
        }
    }

    private List<Result> startUp(URI server) throws IOException, InterruptedException {
        int runs = lab.quick() ? 1 : 11;
        List<Contender> contenders = Work.START.contenders();
        double[][] micros = new double[contenders.size()][runs];
        double[][] resident = new double[contenders.size()][runs];
        for (int run = 0; run < runs; run++) {
            for (int i = 0; i < contenders.size(); i++) {
                long start = System.nanoTime();
                try (Child child = lab.start(
                        FirstReply.class,
                        contenders.get(i).jvmOptions(),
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
            results.add(new Result(contenders.get(i), micros[i][runs / 2], micros[i][runs / 2], micros[i][runs - 1]));
            memory.add(contenders.get(i).label, Table.number(resident[i][runs / 2] / 1024) + " MiB");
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
