package io.pqhttp.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds an inventory's lines in a line of an exported log: bare, after a prefix, or quoted in JSON or CSV. They are
 * ASCII and flat, so the only escapes that an export adds are those of quotes and backslashes, and Unicode's.
 */
final class LogLines {
    /** The group is a quote, as the export has written it. */
    private static final Pattern START =
            Pattern.compile("\\{(\\\\{0,15}\"|\"\")version\\1: ?\\d+, ?\\1(?:origin|process)\\1");

    private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\(?:([\"\\\\/])|u(\\p{XDigit}{4}))");

    /** Every line ends in two times, so one that is cut short cannot borrow the end of the log's own record. */
    private static final Pattern END =
            Pattern.compile("\"(?:first|started)\": ?\"[-:.TZ0-9]+\", ?\"(?:last|running)\": ?\"[-:.TZ0-9]+\"}");

    private LogLines() {}

    /** Each as it was printed. One that the log has cut short comes without a closing brace. */
    static List<String> in(String logLine) {
        List<String> found = new ArrayList<>();
        Matcher start = START.matcher(logLine);
        for (boolean more = start.find(); more; ) {
            int from = start.start();
            String quote = start.group(1);
            more = start.find();
            String text = logLine.substring(from, more ? start.start() : logLine.length());
            found.add(upToItsEnd(unquote(text, quote)).replaceFirst("^\\{\"version\": ", "{\"version\":"));
        }
        return found;
    }

    private static String unquote(String text, String quote) {
        if (quote.equals("\"\"")) {
            return text.replace("\"\"", "\"");
        }
        String plain = text;
        for (int length = quote.length(); length > 1; length /= 2) {
            plain = JSON_ESCAPE
                    .matcher(plain)
                    .replaceAll(escape -> Matcher.quoteReplacement(
                            escape.group(1) != null
                                    ? escape.group(1)
                                    : Character.toString(Integer.parseInt(escape.group(2), 16))));
        }
        return plain;
    }

    /** Drops what the log has added after the line. */
    private static String upToItsEnd(String text) {
        Matcher end = END.matcher(text);
        return end.find() ? text.substring(0, end.end()) : text + "...";
    }
}
