package io.pqhttp.jmh.shared;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of one JMH run in a {@link TrialProcess}, which reads them through {@link #current}. Immutable. */
public final class Trial {
    private static volatile Trial current = new Trial(Map.of());

    private final Map<String, String> values;

    private Trial(Map<String, String> values) {
        this.values = values;
    }

    public static Trial of(Class<?> benchmark) {
        return new Trial(Map.of("benchmark", benchmark.getName()));
    }

    public static Trial current() {
        return current;
    }

    /** Takes what {@link #toString} gave in another process. */
    static void makeCurrent(String line) {
        current = new Trial(Stream.of(line.split("\t"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    }

    public Trial with(String name, @Nullable Object value) {
        Map<String, String> more = new HashMap<>(values);
        more.compute(name, (key, earlier) -> value == null ? null : value.toString());
        return new Trial(more);
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public String text(String name) {
        return Objects.requireNonNull(values.get(name), name);
    }

    public long number(String name, long otherwise) {
        return has(name) ? Long.parseLong(text(name)) : otherwise;
    }

    public URI uri() {
        return URI.create(text("uri"));
    }

    @Override
    public String toString() {
        return values.entrySet().stream().map(Object::toString).collect(Collectors.joining("\t"));
    }
}
