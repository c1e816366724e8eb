package io.pqhttp.cli;

import io.pqhttp.internal.base.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A report for a terminal, in ASCII. */
final class ReportTable {
    private static final List<String> COLUMNS =
            List.of("application", "service", "origin", "client", "outcome", "keyExchange", "calls", "first", "last");

    private ReportTable() {}

    static String of(Report report) {
        List<List<String>> calls = new ArrayList<>();
        calls.add(List.of(
                "APPLICATION",
                "SERVICE",
                "ORIGIN",
                "CLIENT",
                "OUTCOME",
                "KEY EXCHANGE",
                "CALLS",
                "FIRST",
                "LAST",
                "DETAILS"));
        report.rows.forEach(row -> calls.add(cells(row)));

        List<List<String>> applications = new ArrayList<>();
        applications.add(
                List.of("APPLICATION", "SHARE", "PROCESSES", "HOSTS", "WATCHED BY", "POLICY", "JDK", "PQHTTP"));
        report.applications.values().forEach(application -> applications.add(cells(application)));

        return String.join("\n", TableOutput.aligned(calls)) + "\n\n"
                + String.join("\n", TableOutput.aligned(applications)) + "\n\n"
                + section("Exemptions", report.exemptions())
                + notes(report)
                + summary(report.total);
    }

    /** What a list of calls cannot say. */
    static String notes(Report report) {
        return section("Problems", Advice.forProcesses(report)) + section("Blind spots", report.blindSpots());
    }

    private static String section(String title, List<Finding> findings) {
        return findings.isEmpty()
                ? ""
                : findings.stream()
                        .map(finding -> "- " + Text.escape(finding.sentence()) + "\n")
                        .collect(Collectors.joining("", title + ":\n", "\n"));
    }

    static List<String> cells(Row row) {
        Map<String, Object> line = row.withCounts();
        String details = line.keySet().stream()
                .filter(name -> !COLUMNS.contains(name))
                .sorted()
                .map(name -> name + "=" + line.get(name))
                .collect(Collectors.joining(" "));
        return Stream.concat(COLUMNS.stream().map(name -> "" + line.getOrDefault(name, "-")), Stream.of(details))
                .map(Text::escape)
                .toList();
    }

    private static List<String> cells(Application application) {
        return Stream.of(
                        application.name,
                        application.tally.share(),
                        "" + application.processCount(),
                        "" + application.values("host").size(),
                        application.watchedBy(),
                        application.policy(),
                        String.join(", ", application.values("jdk")),
                        String.join(", ", application.values("pqhttp")))
                .map(cell -> cell.isEmpty() || cell.equals("0") ? "-" : Text.escape(cell))
                .toList();
    }

    private static String summary(Tally total) {
        return total.calls.isEmpty()
                ? "No call is recorded"
                : total.calls.entrySet().stream()
                        .map(calls -> calls.getValue() + " " + calls.getKey())
                        .collect(Collectors.joining(", ", "Calls: ", ""));
    }
}
