package io.pqhttp.internal.config;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Settings and their values, unchecked, in the order in which they were set. For one thread. */
public final class Options {
    final Map<Setting<?>, Object> values = new LinkedHashMap<>();

    /** Null unsets it. */
    public <T> Options set(Setting<T> setting, @Nullable T value) {
        values.compute(setting, (key, earlier) -> value);
        return this;
    }

    /** Null if it is not set. */
    @SuppressWarnings("unchecked") // Only set() adds a value.
    public <T> @Nullable T get(Setting<T> setting) {
        return (T) values.get(setting);
    }
}
