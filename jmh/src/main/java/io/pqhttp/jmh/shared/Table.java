package io.pqhttp.jmh.shared;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Results, printed as Markdown and saved as that and as CSV. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... columns) {
        add(columns);
    }

    public void add(String... cells) {
        rows.add(List.of(cells));
    }

    /** A count, or nothing for one that is not known. */
    public static String count(double value) {
        return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%,.0f", value);
    }

    static String percent(double ratio) {
        return Double.isNaN(ratio) ? "" : String.format(Locale.ROOT, "%+.0f%%", 100 * (ratio - 1));
    }

    /** With three significant digits, or all that stand before the point. */
    public static String number(double value) {
        return Double.isNaN(value)
                ? ""
                : String.format(Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }

    public void publish(Lab lab, String name) throws IOException {
        List<String> lines = new ArrayList<>(
                rows.stream().map(row -> "| " + String.join(" | ", row) + " |").toList());
        lines.add(1, "|" + " --- |".repeat(rows.get(0).size()));
        System.out.println("\n" + String.join("\n", lines));
        Files.write(lab.result(name + ".md"), lines);
        Files.write(
                lab.result(name + ".csv"),
                rows.stream()
                        .map(row -> "\"" + row.stream().map(Table::plain).collect(Collectors.joining("\",\"")) + "\"")
                        .toList());
    }

    /** Without what is only for the eye, so that a program reads a number as one. */
    private static String plain(String cell) {
        return cell.matches("[-+]?[0-9,.]+")
                ? cell.replace(",", "")
                : cell.replace("`", "").replace("\"", "\"\"");
    }
}
