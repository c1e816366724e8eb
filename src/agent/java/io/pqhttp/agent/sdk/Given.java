package io.pqhttp.agent.sdk;

import io.pqhttp.agent.core.Fields;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings in one of the SDK's builders or configurations, which are its fields that are not null. Each has to be
 * taken or passed over by name, so that one which a later SDK adds is never dropped in silence.
 */
final class Given {
    private final Map<String, Object> left;

    Given(Object holder) throws IllegalAccessException {
        left = Fields.of(holder);
    }

    static IllegalArgumentException cannotHonour(String setting) {
        return new IllegalArgumentException("pqhttp cannot honour its " + setting);
    }

    <T> @Nullable T take(String name, Class<T> type) {
        Object value = left.remove(name);
        if (value != null && !type.isInstance(value)) {
            throw cannotHonour(name);
        }
        return type.cast(value);
    }

    /** For a setting that must be there. */
    <T> T require(String name, Class<T> type) {
        T value = take(name, type);
        if (value == null) {
            throw cannotHonour(name);
        }
        return value;
    }

    @Nullable
    Given takeNested(String name) throws IllegalAccessException {
        Object value = left.remove(name);
        return value == null ? null : new Given(value);
    }

    void passOver(String... names) {
        for (String name : names) {
            left.remove(name);
        }
    }

    /** Throws for a setting that has been neither taken nor passed over. */
    void finish() {
        if (!left.isEmpty()) {
            throw cannotHonour(String.join(", ", left.keySet()));
        }
    }
}
