package io.pqhttp.cli;

import io.pqhttp.internal.policy.Fact;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the processes of one application have said of themselves, and its calls. */
final class Application {
    /** Stands for the application of lines that name none, as an older release's do. */
    static final String UNNAMED = "(unnamed)";

    private static final Set<String> OF_ONE_LINE = Set.of("version", "process", "application", "started", "running");

    final String name;
    final Tally tally = new Tally();
    /** Every value that any of its processes has given, by the field's name. */
    final Map<String, Set<String>> facts = new TreeMap<>();
    /** The times at which a process said that it was running. */
    final LongSummaryStatistics running = new LongSummaryStatistics();

    private final Map<Object, Watch> processes = new HashMap<>();
    private boolean hasAnonymousCalls;

    Application(String name) {
        this.name = name;
    }

    void describe(String process, Map<String, Object> fields, long time) {
        running.accept(time);
        Watch watch = Watch.of(items(Row.text(fields, Fact.WATCHING.field, "")));
        processes.merge(process, watch, (one, other) -> one.compareTo(other) > 0 ? one : other);
        fields.forEach((field, value) -> {
            if (!OF_ONE_LINE.contains(field) && !field.equals(Fact.WATCHING.field)) {
                note(field, value.toString());
            }
        });
    }

    void calledFrom(@Nullable Object process) {
        if (process == null) {
            hasAnonymousCalls = true;
        } else {
            processes.putIfAbsent(process, Watch.UNKNOWN);
        }
    }

    void add(Row row) {
        tally.add(row);
        if (row.fields().containsKey(Fact.SECRECY_VOIDED_BY.field)) {
            note(Fact.SECRECY_VOIDED_BY.field, row.text(Fact.SECRECY_VOIDED_BY.field, ""));
        }
    }

    private void note(String field, String list) {
        facts.computeIfAbsent(field, none -> new TreeSet<>()).addAll(items(list));
    }

    private static List<String> items(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    Set<String> values(String field) {
        return facts.getOrDefault(field, Set.of());
    }

    int processCount() {
        return processes.size();
    }

    Set<Watch> watches() {
        Set<Watch> watches = hasAnonymousCalls ? EnumSet.of(Watch.UNKNOWN) : EnumSet.noneOf(Watch.class);
        watches.addAll(processes.values());
        return watches;
    }

    String watchedBy() {
        return String.join(", ", watches().stream().map(Watch::toString).toList());
    }

    /** What the JVMs did about a server that is not post-quantum, and whether a builder asked for more. */
    String policy() {
        Set<String> words = new TreeSet<>();
        for (String value : values(Fact.REQUIRE_POST_QUANTUM.field)) {
            words.add(value.equals("true") ? "require" : value.equals("false") ? "allow" : value);
        }
        boolean byBuilder = facts.containsKey(Fact.BUILDER_REQUIRES.field) && !words.equals(Set.of("require"));
        return (words.isEmpty() ? "unknown" : String.join(", ", words)) + (byBuilder ? "; some clients require" : "");
    }
}
