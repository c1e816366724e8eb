package io.pqhttp.cli;

import io.pqhttp.internal.policy.Count;
import io.pqhttp.internal.policy.Outcome;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/** All the calls of one kind by one application. */
record Row(Map<String, Object> fields, Outcome outcome, Count count) {
    /** Stands for the service of calls that name none. */
    static final String NO_SERVICE = "(not known)";

    static String text(Map<String, Object> fields, String name, String otherwise) {
        Object value = fields.get(name);
        return value == null || value.toString().isBlank() ? otherwise : value.toString();
    }

    String text(String name, String otherwise) {
        return text(fields, name, otherwise);
    }

    String application() {
        return text("application", Application.UNNAMED);
    }

    String service() {
        return text("service", NO_SERVICE);
    }

    String origin() {
        return text("origin", "*");
    }

    String client() {
        return text("client", "*");
    }

    boolean isPlainHttp() {
        return origin().startsWith("http:");
    }

    /** As one line of an inventory would have it. */
    Map<String, Object> withCounts() {
        Map<String, Object> line = new LinkedHashMap<>(fields);
        line.put("calls", count.calls());
        line.put("first", Instant.ofEpochMilli(count.first()).toString());
        line.put("last", Instant.ofEpochMilli(count.last()).toString());
        return line;
    }
}
