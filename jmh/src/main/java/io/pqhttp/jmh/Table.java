package io.pqhttp.jmh;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Results, printed as Markdown and saved as that and as CSV. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    Table(String... columns) {
        add(columns);
    }

    void add(String... cells) {
        rows.add(List.of(cells));
    }

    /** With three significant digits, or all that stand before the point. */
    static String number(double value) {
        return String.format(Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }

    void publish(Lab lab, String name) throws IOException {
        List<String> lines = new ArrayList<>(
                rows.stream().map(row -> "| " + String.join(" | ", row) + " |").toList());
        lines.add(1, "|" + " --- |".repeat(rows.get(0).size()));
        System.out.println("\n" + String.join("\n", lines));
        Files.write(lab.result(name + ".md"), lines);
        Files.write(
                lab.result(name + ".csv"),
                rows.stream()
                        .map(row -> "\"" + String.join("\",\"", row) + "\"")
                        .toList());
    }
}
