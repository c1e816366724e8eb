package io.pqhttp.internal.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.utils.AttributeMap;

/** A builder's settings, unchecked, over a service's defaults, over the SDK's. For one thread. */
public final class Options {
    private final Map<Setting<?>, Object> values;
    final AttributeMap serviceDefaults;

    public Options() {
        this(new HashMap<>(), AttributeMap.empty());
    }

    private Options(Map<Setting<?>, Object> values, AttributeMap serviceDefaults) {
        this.values = values;
        this.serviceDefaults = serviceDefaults;
    }

    /** A copy, with these defaults. */
    public Options over(AttributeMap defaults) {
        return new Options(new HashMap<>(values), defaults);
    }

    /** Null unsets it. */
    public <T> Options set(Setting<T> setting, @Nullable T value) {
        values.compute(setting, (key, earlier) -> value);
        return this;
    }

    /** The builder's own value. */
    @SuppressWarnings("unchecked") // Only set() adds a value.
    public <T> @Nullable T given(Setting<T> setting) {
        return (T) values.get(setting);
    }

    /** The builder's value, or else the service's. */
    <T> @Nullable T find(Setting<T> setting) {
        T own = given(setting);
        return own != null || setting.sdkOption == null ? own : serviceDefaults.get(setting.sdkOption);
    }

    /** The value in force, of a setting that the SDK has a default for. */
    <T> T get(Setting<T> setting) {
        return get(
                setting,
                Objects.requireNonNull(SdkHttpConfigurationOption.GLOBAL_HTTP_DEFAULTS.get(
                        Objects.requireNonNull(setting.sdkOption))));
    }

    /** The value in force, of a setting whose default is ours. */
    public <T> T get(Setting<T> setting, T defaultValue) {
        return Objects.requireNonNullElse(find(setting), defaultValue);
    }
}
