package io.pqhttp.cli;

import io.pqhttp.internal.policy.Count;
import io.pqhttp.internal.policy.Outcome;
import io.pqhttp.internal.probe.Probes;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        sortOptions = false,
        description = "Merges the files that -Dpqhttp.inventory writes.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:Every file was read.",
            "1:--require-pq was given, and a call was not post-quantum or there was none.",
            "2:A file could not be read, or the usage is wrong."
        })
final class ReportCommand implements Callable<Integer> {
    private static final List<String> COLUMNS =
            List.of("origin", "client", "outcome", "keyExchange", "calls", "first", "last");

    enum Allowed {
        exempt,
        refused
    }

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "An inventory, or - for standard input.")
    List<String> files = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON in place of a table.")
    boolean json;

    @Option(names = "--require-pq", description = "Exit with 1 unless there were calls, and all were post-quantum.")
    boolean requirePostQuantum;

    @Option(
            names = "--allow",
            split = ",",
            paramLabel = "OUTCOME",
            description = "Let --require-pq pass these too: exempt, refused or both.")
    List<Allowed> allowed = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        InventoryReader inventory = new InventoryReader();
        for (String file : new LinkedHashSet<>(files)) {
            inventory.read(file);
        }
        inventory.torn.forEach(
                place -> System.err.println(Probes.escape(place) + ": left out a line that is cut short"));

        if (!inventory.tornOutcomes.isEmpty()) {
            System.err.println("The outcomes in lines that are cut short: " + inventory.tornOutcomes);
        }

        List<Map<String, Object>> rows = new ArrayList<>();
        Map<Outcome, Long> calls = new EnumMap<>(Outcome.class);
        inventory.totals.forEach((fields, count) -> {
            rows.add(row(fields, count));
            calls.merge(InventoryReader.outcome("" + fields.get("outcome")), count.calls(), Math::addExact);
        });
        rows.sort(Comparator.comparing(row -> String.join("\n", cells(row))));
        System.out.println(json ? JsonOutput.of(rows) : table(rows) + "\n\n" + summary(calls));

        boolean proven = !calls.isEmpty()
                && Stream.concat(calls.keySet().stream(), inventory.tornOutcomes.stream())
                        .allMatch(this::passes);
        return requirePostQuantum && !proven ? 1 : 0;
    }

    private boolean passes(Outcome outcome) {
        return outcome == Outcome.POST_QUANTUM
                || allowed.stream().anyMatch(name -> name.name().equals(outcome.toString()));
    }

    private static Map<String, Object> row(Map<String, Object> fields, Count count) {
        Map<String, Object> row = new LinkedHashMap<>(fields);
        row.put("calls", count.calls());
        row.put("first", Instant.ofEpochMilli(count.first()).toString());
        row.put("last", Instant.ofEpochMilli(count.last()).toString());
        return row;
    }

    private static String table(List<Map<String, Object>> rows) {
        List<List<String>> cells = new ArrayList<>();
        cells.add(List.of("ORIGIN", "CLIENT", "OUTCOME", "KEY EXCHANGE", "CALLS", "FIRST", "LAST", "DETAILS"));
        rows.forEach(row -> cells.add(cells(row)));
        return String.join("\n", TableOutput.aligned(cells));
    }

    private static List<String> cells(Map<String, Object> row) {
        String details = row.keySet().stream()
                .filter(name -> !COLUMNS.contains(name))
                .sorted()
                .map(name -> name + "=" + row.get(name))
                .collect(Collectors.joining(" "));
        return Stream.concat(COLUMNS.stream().map(name -> "" + row.getOrDefault(name, "-")), Stream.of(details))
                .map(Probes::escape)
                .toList();
    }

    private static String summary(Map<Outcome, Long> calls) {
        return calls.isEmpty()
                ? "No call is recorded"
                : calls.entrySet().stream()
                        .map(total -> total.getValue() + " " + total.getKey())
                        .collect(Collectors.joining(", ", "Calls: ", ""));
    }
}
