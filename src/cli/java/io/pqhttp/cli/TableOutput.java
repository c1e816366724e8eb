package io.pqhttp.cli;

import io.pqhttp.internal.base.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A row for each report, with what does not fit a column on the lines under it. */
final class TableOutput {
    private static final int MAX_COLUMN = 60;
    private static final int WRAP_AT = 110;
    private static final String INDENT = "    ";

    private TableOutput() {}

    static String of(List<ProbeResult> reports) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("TARGET", "POST-QUANTUM", "KEY EXCHANGE", "PROTOCOL", "CIPHER"));
        reports.forEach(report -> rows.add(row(report)));
        List<String> aligned = aligned(rows);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            lines.add(aligned.get(i));
            if (i > 0) {
                details(reports.get(i - 1)).forEach(detail -> wrap(detail, lines));
            }
        }
        if (reports.size() > 1) {
            long reached =
                    reports.stream().filter(report -> report.is("reached")).count();
            long safe = reports.stream()
                    .filter(report -> report.is("reached") && report.is("postQuantum"))
                    .count();
            lines.add(String.format(
                    Locale.ROOT,
                    "%n%d post-quantum, %d not, %d not reached",
                    safe,
                    reached - safe,
                    reports.size() - reached));
        }
        return String.join(System.lineSeparator(), lines);
    }

    /** A line for each row, with the cells in columns. */
    static List<String> aligned(List<List<String>> rows) {
        String format = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .mapToObj(width -> "%-" + Math.min(width, MAX_COLUMN) + "s")
                .collect(Collectors.joining("  "));
        return rows.stream()
                .map(row -> String.format(format, row.toArray()).stripTrailing())
                .toList();
    }

    private static String text(ProbeResult report, String name) {
        Object value = report.facts.getOrDefault(name, "");
        return value instanceof Boolean yes ? (yes ? "yes" : "no") : Text.escape(value.toString());
    }

    private static List<String> row(ProbeResult report) {
        return List.of(
                text(report, "target"),
                report.is("reached") ? text(report, "postQuantum") : "unknown",
                text(report, "keyExchange"),
                text(report, "protocol") + (text(report, "transport").equals("QUIC") ? " in QUIC" : ""),
                text(report, "cipher"));
    }

    private static List<String> details(ProbeResult report) {
        List<String> lines = new ArrayList<>();
        lines.add(phrases(
                report,
                "handshake %s ms",
                "handshakeMillis",
                "%s bytes out",
                "bytesSent",
                "%s in",
                "bytesReceived",
                "ALPN %s",
                "alpn",
                "resumption %s",
                "resumption",
                "signature %s",
                "signature",
                "status %s",
                "status"));
        lines.add(phrases(
                report,
                "certificate %s",
                "certificateSubject",
                "signed with %s",
                "certificateSignature",
                "expires %s",
                "certificateExpires",
                "server %s",
                "server",
                "host key %s",
                "hostKey"));
        if (report.facts.get("keyExchanges") instanceof Map<?, ?> taken) {
            lines.add("accepts: " + names(taken, true));
            lines.add("refuses: " + names(taken, false));
        }
        lines.add(text(report, "note"));
        lines.add(phrases(report, "error: %s", "error"));
        return lines;
    }

    /** Takes formats and the names of their facts in turn, and leaves out those that the report lacks. */
    private static String phrases(ProbeResult report, String... pairs) {
        return IntStream.iterate(0, i -> i < pairs.length, i -> i + 2)
                .filter(i -> report.facts.containsKey(pairs[i + 1]))
                .mapToObj(i -> String.format(pairs[i], text(report, pairs[i + 1])))
                .collect(Collectors.joining(", "));
    }

    private static String names(Map<?, ?> taken, boolean wanted) {
        String names = taken.keySet().stream()
                .filter(name -> Objects.equals(taken.get(name), wanted))
                .map(Object::toString)
                .collect(Collectors.joining(" "));
        return names.isEmpty() ? "none" : names;
    }

    private static void wrap(String detail, List<String> lines) {
        Matcher line = Pattern.compile("\\S.{0," + WRAP_AT + "}(?= |$)|\\S+").matcher(detail);
        for (String indent = INDENT; line.find(); indent = INDENT + "  ") {
            lines.add(indent + line.group());
        }
    }
}
