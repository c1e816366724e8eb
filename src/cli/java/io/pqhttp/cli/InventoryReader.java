package io.pqhttp.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.policy.Count;
import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.InventoryLine;
import io.pqhttp.internal.policy.Outcome;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads inventories, and adds up the lines that differ only in their processes, counts and times. */
final class InventoryReader {
    private static final int MAX_LINE_KIB = 64;
    /** Some exports put a whole log on one line. */
    private static final int MAX_LOG_LINE_KIB = 64 << 10;

    private static final JsonFactory JSON = new JsonFactory();
    /** The first letter tells the outcomes apart. */
    private static final Pattern OUTCOME_INITIAL = Pattern.compile("\"outcome\": ?\"([a-z])");

    /** By all other fields, those included that a later release has added. */
    final Map<Map<String, Object>, Count> totals = new HashMap<>();

    final Map<String, Application> applications = new TreeMap<>();
    /** How many lines were cut short, as by a crash or a full disk. */
    long torn;
    /** The outcomes that can still be read in those lines. */
    final Set<Outcome> tornOutcomes = EnumSet.noneOf(Outcome.class);
    /** Whether one of those lines tells of voided secrecy or of a failed hook, or a log has cut off its outcome. */
    boolean tornWarns;

    /**
     * @param file may be a dash, for standard input
     * @param isLog whether to pass over all text that is no line of an inventory
     */
    void read(String file, boolean isLog) throws IOException {
        long number = 1;
        boolean found = false;
        try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
            Lines lines = new Lines(in, isLog ? MAX_LOG_LINE_KIB : MAX_LINE_KIB);
            for (String line = lines.next(); line != null; number++, line = lines.next()) {
                for (String part : isLog ? LogLines.in(line) : split(line)) {
                    add(part.strip(), file, number, isLog);
                    found = true;
                }
            }
        } catch (JsonProcessingException e) {
            throw new IOException(
                    file + ":" + number + ": not a line of an inventory, which is JSON in UTF-8"
                            + (isLog ? "" : " (for a log, use --logs)") + ": " + e.getOriginalMessage(),
                    e);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new IOException(file + ":" + number + ": " + e.getMessage(), e);
        }
        if (isLog && !found) {
            throw new IOException(file + " holds no line of an inventory. A log must be UTF-8, and not compressed");
        }
    }

    /** Splits a line from a torn one that it was appended to. */
    private static List<String> split(String line) {
        List<String> parts = new ArrayList<>(1);
        int from = 0;
        for (int next; (next = line.indexOf(InventoryLine.START, from + 1)) > 0; from = next) {
            parts.add(line.substring(from, next));
        }
        parts.add(line.substring(from));
        return parts;
    }

    private void add(String line, String file, long number, boolean isLog) throws IOException {
        if (line.isEmpty()) {
            return;
        }
        if (isTorn(line)) {
            System.err.println(Text.escape(file) + ":" + number + ": left out a line that is cut short");
            addTorn(line, isLog);
            return;
        }
        Map<String, Object> fields = parse(line);
        long version = field(fields, "version", Long.class);
        if (version == InventoryLine.VERSION) {
            addCalls(fields);
        } else if (version == InventoryLine.PROCESS_VERSION
                && fields.containsKey("process")
                && !fields.containsKey("calls")) {
            applicationOf(fields).describe(field(fields, "process", String.class), fields, millis(fields, "running"));
        } else {
            throw new IllegalArgumentException("the line has format version " + version + ", and this release reads "
                    + InventoryLine.VERSION + " for calls and " + InventoryLine.PROCESS_VERSION
                    + " for processes. Use a newer pqhttp-cli.jar");
        }
    }

    /** A power cut can leave a run of NULs in place of what was written last. */
    private static boolean isTorn(String line) {
        int nul = line.indexOf(0);
        String kept = nul < 0 ? line : line.substring(0, nul);
        boolean cut = nul < 0 ? !line.endsWith("}") : nul == line.lastIndexOf(0);
        return cut && (kept.startsWith(InventoryLine.START) || InventoryLine.START.startsWith(kept));
    }

    private void addTorn(String line, boolean isLog) {
        torn++;
        Matcher shown = OUTCOME_INITIAL.matcher(line);
        if (shown.find()) {
            Stream.of(Outcome.values())
                    .filter(outcome -> outcome.toString().startsWith(shown.group(1)))
                    .forEach(tornOutcomes::add);
        } else {
            // A crash that cuts a call's first line also stops the call. A log that cuts it does not.
            tornWarns |= isLog && line.startsWith(InventoryLine.START + InventoryLine.VERSION);
        }
        tornWarns |=
                line.contains("\"" + Fact.SECRECY_VOIDED_BY.field) || line.contains("\"" + Fact.FAILED_HOOKS.field);
    }

    private void addCalls(Map<String, Object> fields) {
        field(fields, "origin", String.class);
        field(fields, "client", String.class);
        String outcome = field(fields, "outcome", String.class);
        Count count = new Count(field(fields, "calls", Long.class), millis(fields, "first"), millis(fields, "last"));
        if (count.calls() < 1) {
            throw new IllegalArgumentException("calls must be at least 1, not " + count.calls());
        }
        applicationOf(fields).calledFrom(fields.remove("process"));
        fields.keySet().removeAll(List.of("version", "calls", "first", "last"));
        boolean isNewKind = totals.merge(fields, count, Count::plus).equals(count);
        if (isNewKind) {
            outcome(outcome);
        }
    }

    private Application applicationOf(Map<String, Object> fields) {
        return applications.computeIfAbsent(Row.text(fields, "application", Application.UNNAMED), Application::new);
    }

    static Outcome outcome(String name) {
        return Stream.of(Outcome.values())
                .filter(outcome -> outcome.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the outcome must be one of " + List.of(Outcome.values()) + ", not " + name));
    }

    private static Map<String, Object> parse(String line) throws IOException {
        Map<String, Object> fields = new LinkedHashMap<>(32);
        try (JsonParser json = JSON.createParser(line)) {
            boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
            while (isObject && json.nextToken() == JsonToken.FIELD_NAME) {
                String name = json.currentName();
                if (fields.containsKey(name)) {
                    throw new IllegalArgumentException("not a line of an inventory: it has " + name + " twice");
                }
                switch (json.nextToken()) {
                    case VALUE_STRING -> fields.put(name, json.getText());
                    case VALUE_NUMBER_INT -> fields.put(name, json.getLongValue());
                    case VALUE_TRUE, VALUE_FALSE -> fields.put(name, json.getBooleanValue());
                    case VALUE_NULL -> {}
                    default -> throw new IllegalArgumentException(name + " must be text, a whole number or a boolean");
                }
            }
            if (!isObject || json.nextToken() != null) {
                throw new IllegalArgumentException(
                        "not a line of an inventory, which is one JSON object (for a log, use --logs)");
            }
        }
        return fields;
    }

    private static <T> T field(Map<String, Object> fields, String name, Class<T> type) {
        Object value = fields.get(name);
        if (!type.isInstance(value)) {
            throw new IllegalArgumentException("not a line of an inventory: it has no "
                    + (type == Long.class ? "number" : "text") + " for " + name);
        }
        return type.cast(value);
    }

    private static long millis(Map<String, Object> fields, String name) {
        return Instant.parse(field(fields, name, String.class)).toEpochMilli();
    }
}
