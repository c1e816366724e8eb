package io.pqhttp.cli;

import io.pqhttp.PqRuntime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one target, under the names that {@code --json} gives it. A value is text, a number, a boolean or a
 * map of such. Text is raw here, and escaped where it is printed.
 */
final class ProbeResult {
    final Map<String, Object> facts = new LinkedHashMap<>();

    ProbeResult(String target) {
        facts.put("target", target);
        facts.put("reached", false);
        facts.put("postQuantum", false);
        put("time", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
        put("pqhttpVersion", PqRuntime.class.getPackage().getImplementationVersion());
    }

    ProbeResult put(String name, @Nullable Object value) {
        if (value != null) {
            facts.put(name, value);
        }
        return this;
    }

    boolean is(String name) {
        return Boolean.TRUE.equals(facts.get(name));
    }

    static double millis(Duration duration) {
        return Math.round(duration.toNanos() / 1e5) / 10.0;
    }
}
