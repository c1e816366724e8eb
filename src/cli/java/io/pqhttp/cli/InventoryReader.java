package io.pqhttp.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.pqhttp.internal.policy.Count;
import io.pqhttp.internal.policy.InventoryLine;
import io.pqhttp.internal.policy.Outcome;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads inventories, and adds up the lines that differ only in their counts and times. */
final class InventoryReader {
    private static final int MAX_LINE = 1 << 16;
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    /** Splits a line from a torn one that it was appended to. */
    private static final Pattern BEFORE_LINE = Pattern.compile("(?=" + Pattern.quote(InventoryLine.START) + ")");

    /** By all other fields, those included that a later release has added. */
    final Map<Map<String, Object>, Count> totals = new HashMap<>();
    /** Where a line was cut short, as by a crash or a full disk. */
    final List<String> torn = new ArrayList<>();
    /** The outcomes that can still be read in those lines. */
    final Set<Outcome> tornOutcomes = EnumSet.noneOf(Outcome.class);

    /** {@code file} may be a dash, for standard input. */
    void read(String file) throws IOException {
        long number = 0;
        try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
            Reader text = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
            for (number = 1; ; number++) {
                String line = nextLine(text);
                if (line == null) {
                    return;
                }
                for (String part : BEFORE_LINE.split(line, -1)) {
                    add(part.strip(), file + ":" + number);
                }
            }
        } catch (JsonProcessingException e) {
            throw new IOException(file + ":" + number + ": not a line of an inventory: " + e.getOriginalMessage(), e);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new IOException(file + ":" + number + ": " + e.getMessage(), e);
        }
    }

    private static @Nullable String nextLine(Reader text) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = text.read(); c != '\n'; c = text.read()) {
            if (c < 0) {
                return line.isEmpty() ? null : line.toString();
            }
            if (line.length() == MAX_LINE) {
                throw new IllegalArgumentException("not a line of an inventory: it is longer than 64 KiB");
            }
            boolean repeatsNul = c == 0 && !line.isEmpty() && line.charAt(line.length() - 1) == 0;
            if (c != '\ufeff' && !repeatsNul) {
                line.append((char) c);
            }
        }
        return line.toString();
    }

    private void add(String line, String place) throws IOException {
        if (line.isEmpty()) {
            return;
        }
        if (isTorn(line)) {
            torn.add(place);
            Stream.of(Outcome.values())
                    .filter(outcome -> line.contains("\"outcome\":\"" + outcome))
                    .forEach(tornOutcomes::add);
            return;
        }
        Map<String, Object> fields = parse(line);
        long version = field(fields, "version", Long.class);
        if (version == InventoryLine.PROCESS_VERSION && fields.containsKey("process")) {
            return;
        }
        if (version != InventoryLine.VERSION) {
            throw new IllegalArgumentException("the line has format version " + version + ", and this release reads "
                    + InventoryLine.VERSION + ". Use a newer pqhttp-cli.jar");
        }
        field(fields, "origin", String.class);
        field(fields, "client", String.class);
        outcome(field(fields, "outcome", String.class));
        Count count = new Count(field(fields, "calls", Long.class), millis(fields, "first"), millis(fields, "last"));
        if (count.calls() < 1) {
            throw new IllegalArgumentException("calls must be at least 1, not " + count.calls());
        }
        fields.keySet().removeAll(List.of("version", "process", "calls", "first", "last"));
        totals.merge(fields, count, Count::plus);
    }

    /** A power cut can leave a run of NULs in place of what was written last. */
    private static boolean isTorn(String line) {
        int nul = line.indexOf(0);
        String kept = nul < 0 ? line : line.substring(0, nul);
        boolean cut = nul < 0 ? !line.endsWith("}") : nul == line.lastIndexOf(0);
        return cut && (kept.startsWith(InventoryLine.START) || InventoryLine.START.startsWith(kept));
    }

    static Outcome outcome(String name) {
        return Stream.of(Outcome.values())
                .filter(outcome -> outcome.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the outcome must be one of " + List.of(Outcome.values()) + ", not " + name));
    }

    private static Map<String, Object> parse(String line) throws IOException {
        Map<String, Object> fields = new LinkedHashMap<>();
        try (JsonParser json = JSON.createParser(line)) {
            boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
            while (isObject && json.nextToken() == JsonToken.FIELD_NAME) {
                String name = json.currentName();
                switch (json.nextToken()) {
                    case VALUE_STRING -> fields.put(name, json.getText());
                    case VALUE_NUMBER_INT -> fields.put(name, json.getLongValue());
                    case VALUE_TRUE, VALUE_FALSE -> fields.put(name, json.getBooleanValue());
                    case VALUE_NULL -> {}
                    default -> throw new IllegalArgumentException(name + " must be text, a whole number or a boolean");
                }
            }
            if (!isObject || json.nextToken() != null) {
                throw new IllegalArgumentException("not a line of an inventory, which is one JSON object");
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
