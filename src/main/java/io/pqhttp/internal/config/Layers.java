package io.pqhttp.internal.config;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.utils.AttributeMap;

/** The SDK's standard options by precedence: the builder, then the service's defaults, then the global ones. */
record Layers(Options options, AttributeMap service) {

    <T> @Nullable T fromBuilder(SdkHttpConfigurationOption<T> key) {
        return options.get(key);
    }

    /** Without the global default. */
    <T> @Nullable T chosen(SdkHttpConfigurationOption<T> key) {
        T own = fromBuilder(key);
        return own != null ? own : service.get(key);
    }

    <T> T get(SdkHttpConfigurationOption<T> key) {
        T chosen = chosen(key);
        return chosen != null
                ? chosen
                : Objects.requireNonNull(SdkHttpConfigurationOption.GLOBAL_HTTP_DEFAULTS.get(key));
    }
}
