package io.pqhttp.cli;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.policy.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.cyclonedx.exception.GeneratorException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        sortOptions = false,
        description = "Merges the files that -Dpqhttp.inventory writes.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:The report was written, and with --require-pq it passed.",
            "1:--require-pq was given, and the report did not pass.",
            "2:The report could not be made or written, or the usage is wrong."
        })
final class ReportCommand implements Callable<Integer> {
    enum Format {
        table,
        json,
        cbom,
        html
    }

    enum Allowed {
        exempt,
        refused
    }

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "An inventory, or - for standard input.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table (the default), json, cbom (CycloneDX 1.6) or html (one page).")
    @Nullable
    Format format;

    @Option(names = "--json", description = "The same as --format json.")
    boolean json;

    @Option(names = "--logs", description = "The files are exported logs, with an inventory's lines among others.")
    boolean logs;

    @Option(
            names = "--require-pq",
            description = "Exit with 1 unless there were calls, all were post-quantum, nothing voided their secrecy,"
                    + " the agent's hooks took, and each expected application left evidence.")
    boolean requirePostQuantum;

    @Option(
            names = "--allow",
            split = ",",
            paramLabel = "OUTCOME",
            description = "Let --require-pq pass these too: exempt, refused or both.")
    List<Allowed> allowed = new ArrayList<>();

    @Option(
            names = "--expect",
            paramLabel = "FILE",
            description = "The applications that must have left evidence, one a line.")
    List<String> expectFiles = new ArrayList<>();

    @Override
    public Integer call() throws IOException, GeneratorException {
        if (json && format != null && format != Format.json) {
            throw new IllegalArgumentException("--json contradicts --format " + format);
        }
        List<String> expected = expected();
        InventoryReader inventory = new InventoryReader();
        for (String file : new LinkedHashSet<>(files)) {
            inventory.read(file, logs);
        }
        if (!inventory.tornOutcomes.isEmpty()) {
            System.err.println("The outcomes in lines that are cut short: " + inventory.tornOutcomes);
        }
        Set<Outcome> passing = EnumSet.of(Outcome.POST_QUANTUM);
        allowed.forEach(name -> passing.add(InventoryReader.outcome(name.name())));
        Report report = new Report(inventory, expected, passing);

        String text = switch (json ? Format.json : Objects.requireNonNullElse(format, Format.table)) {
            case table -> ReportTable.of(report);
            case json -> json(report);
            case cbom -> ReportCbom.of(report);
            case html -> ReportPage.of(report);
        };
        System.out.writeBytes(text.getBytes(StandardCharsets.UTF_8));
        System.out.println();

        List<String> objections = requirePostQuantum ? report.objections() : List.of();
        objections.forEach(reason -> System.err.println("--require-pq fails: " + Text.escape(reason)));
        return objections.isEmpty() ? 0 : 1;
    }

    private List<String> expected() throws IOException {
        List<String> names = new ArrayList<>();
        for (String file : expectFiles) {
            List<String> listed = TargetList.read("--expect", file);
            if (listed.isEmpty()) {
                throw new IOException("--expect: " + file + " names no application");
            }
            names.addAll(listed);
        }
        return names;
    }

    /** An array of rows has no place for what concerns the whole report, so that goes to standard error. */
    private static String json(Report report) throws IOException {
        System.err.println(ReportTable.notes(report).strip());
        Map<String, String> blindSpots = new HashMap<>();
        report.applications.forEach((name, application) -> blindSpots.put(
                name,
                application.watches().stream().map(watch -> watch.blindSpot).collect(Collectors.joining(" "))));
        List<Map<String, Object>> lines = new ArrayList<>();
        for (Row row : report.rows) {
            Map<String, Object> line = row.withCounts();
            if (line.containsKey("application")) {
                line.put("blindSpots", blindSpots.getOrDefault(row.application(), ""));
            }
            lines.add(line);
        }
        return JsonOutput.of(lines);
    }
}
